// Exploring and painting a file of one's own, on the WebAssembly build.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { RED, dropFile, plainMap, serveSite } from "./explorer-support.js";
import { BUILD } from "./support.js";

const skip = !existsSync(`${BUILD}/wasm/hexmap.wasm`) && "needs js/build";

describe("a file in the explorer", () => {
  const site = serveSite({ "field.json": plainMap() });

  it("is explored, painted and saved with no request about it", { skip }, async () => {
    const visit = await site.visit("map=field&tool=move");
    const expected = await visit.page.textContent("#answer");
    await dropFile(visit.page, "field.json", `\uFEFF${JSON.stringify(plainMap())}`);
    await visit.shows("#status", "In this tab127 hexes");
    await visit.hasInAddress("map", "file/field.json");
    const requests = [];
    visit.page.on("request", (request) => requests.push(request.url()));
    await visit.shows("#answer", expected);
    assert.ok(await visit.page.isVisible("#local-note"));

    await visit.press("Paint");
    await visit.press("red");
    await visit.drag([-1, 0], [1, 0]);
    await visit.hasColor([0, 0], RED);
    await visit.shows("#answer", "Not saved yet");
    assert.ok(await visit.warnsOnLeaving());
    const [download] = await Promise.all([
      visit.page.waitForEvent("download"),
      visit.press("Save as a file"),
    ]);
    assert.ok(!(await visit.warnsOnLeaving()));
    assert.deepEqual(
      requests.filter((url) => url.includes("/v1/maps/")),
      [],
    );

    await site.request("PUT", "/v1/maps/saved", JSON.parse(readFileSync(await download.path())));
    const { terrains } = await site.ask("saved", "cells");
    assert.equal(terrains.filter((each) => each === "red").length, 3);
    await visit.page.reload();
    await visit.shows("#answer", "Open field.json again");
  });

  it("is refused with the field at fault, and the open map stays", { skip }, async () => {
    const visit = await site.visit("map=field");
    const [chooser] = await Promise.all([
      visit.page.waitForEvent("filechooser"),
      visit.press("Open a file"),
    ]);
    const buffer = Buffer.from(JSON.stringify(plainMap({ fill: "blue" })));
    await chooser.setFiles({ name: "bad.json", mimeType: "application/json", buffer });
    await visit.shows("#notice", "bad.json cannot be opened: fill");
    await visit.shows("#status", "Live");
  });

  it("says how to get the WebAssembly, if the daemon lacks it", async () => {
    const visit = await site.visit("map=field");
    if (!skip) await visit.page.route("**/web/wasm/*", (route) => route.fulfill({ status: 404 }));
    await visit.press("Open a file");
    await visit.shows("#notice", "Run js/build");
  });
});
