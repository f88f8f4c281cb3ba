// Forking, painting and following.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { GREEN, RED, TOKEN, eventually, plainMap, serveSite } from "./explorer-support.js";

describe("the explorer's live maps", () => {
  const site = serveSite({ "field.json": plainMap() });

  it("paints a fork while a second tab follows, and lets the token out nowhere", async () => {
    const painter = await site.visit("map=field&tool=paint");
    const urls = [];
    painter.page.on("request", (request) => urls.push(request.url()));
    await painter.giveToken();
    await painter.fork("match");
    await painter.hasInAddress("map", "match");
    const link = await painter.page.getByRole("link", { name: "second tab" }).getAttribute("href");
    const watcher = await site.visit(`${link.slice(1)}&tool=fire&from=0,-3&to=0,3`);
    await watcher.shows("#answer", "Clear shot");

    await painter.drag([-4, 1], [4, -1]);
    await painter.press("wall");
    await painter.drag([-3, 1], [3, 0]);
    await watcher.shows("#answer", "Blocked by a barrier");

    await watcher.press("Paint");
    await watcher.hasColor([2, 3], GREEN);
    await painter.press("red");
    await painter.drag([1, 3], [3, 3]);
    await watcher.hasColor([2, 3], RED);
    const { version } = await eventually(async () => {
      assert.deepEqual((await painter.ask("cells", { hexes: [3, 3] })).terrains, ["red"]);
      return site.ask("match");
    });
    await watcher.shows("#status", `v${version}`);
    assert.deepEqual((await site.ask("field", "cells", { hexes: [2, 3] })).terrains, ["green"]);

    const snippets = [await painter.snippet("curl"), await painter.snippet("fetch")];
    assert.match(snippets[0], /-X PATCH[^]*Bearer \$TOKEN/);
    const stored = await painter.page.context().storageState({ indexedDB: true });
    const texts = [...urls, ...snippets, painter.page.url(), await painter.page.content()];
    assert.ok(!JSON.stringify([texts, stored]).includes(TOKEN));

    await site.request("DELETE", "/v1/maps/match");
    await watcher.shows("#banners", "deleted");
  });

  it("follows patches that were stored with nulls", async () => {
    await site.request("PUT", "/v1/maps/old", { fork: "field", public: true });
    const visit = await site.visit("map=old&tool=paint");
    await visit.page.evaluate(() => {
      const { parse } = JSON;
      JSON.parse = (text) =>
        parse(text.replace(/^{"cells":/, '{"edges":null,"roads":null,"cells":'));
    });
    await visit.hasColor([2, 2], GREEN);
    await site.request("PATCH", "/v1/maps/old", { cells: [{ hex: [2, 2], terrain: "red" }] });
    await visit.hasColor([2, 2], RED);
  });

  it("opens a private map by the token, and shows each refusal", async () => {
    await site.request("PUT", "/v1/maps/secret", { fork: "field" });
    const visit = await site.visit("map=secret&tool=paint", { isRefused: true });
    await visit.shows("#answer", "Nothing to show");
    await visit.giveToken();
    await visit.hasColor([2, 2], GREEN);
    await site.request("PATCH", "/v1/maps/secret", { cells: [{ hex: [2, 2], terrain: "red" }] });
    await visit.hasColor([2, 2], RED);
    await visit.page.getByRole("textbox", { name: "Fork as" }).fill("half typed");
    await site.request("PATCH", "/v1/maps/secret", { terrains: { red: { color: "#00f" } } });
    await visit.hasColor([2, 2], [0, 0, 255]);
    assert.equal(
      await visit.page.getByRole("textbox", { name: "Fork as" }).inputValue(),
      "half typed",
    );

    await visit.chooseMap("field");
    await visit.shows("#answer", "Fork it first");
    await visit.fork("secret");
    await visit.shows("#notice", "already a map called secret");
  });

  it("says that a token is wrong, and lets the right one overrule a stale key", async () => {
    await site.request("PUT", "/v1/maps/rekeyed", { fork: "field", ttl: 3600 });
    const visit = await site.visit("map=rekeyed&key=stale&tool=paint", { isRefused: true });
    await visit.giveToken("not-the-right-token");
    await visit.shows("#token-refusal", "That token is wrong");
    await visit.giveToken();
    await visit.shows("#answer", "Ready");
    assert.equal(await visit.page.textContent("#token-refusal"), "");
    await visit.hasInAddress("key", null);

    await visit.press("Make a link to share");
    const link = await visit.page.getByRole("link", { name: "second tab" }).getAttribute("href");
    await (await site.visit(link.slice(1))).shows("#status", "Live");
    const { maps } = await site.request("GET", "/v1/maps?prefix=rekeyed");
    assert.equal(Date.parse(maps[0].expires) - Date.parse(maps[0].modified), 3600000);
  });

  it("makes one fork of a double click, and undoes strokes one by one", async () => {
    const visit = await site.visit("map=field&tool=paint");
    await visit.giveToken();
    await visit.page.getByRole("button", { name: "Fork", exact: true }).dblclick({ delay: 100 });
    await visit.shows("#answer", "Ready");
    await eventually(() => assert.match(visit.address.get("map"), /^field-/));
    assert.equal((await site.request("GET", "/v1/maps?prefix=field-")).maps.length, 1);

    const content = async () => {
      const { cells, grid, edges = [] } = await visit.ask("export");
      return { cells, grid, edges };
    };
    const comesTo = (wanted) => eventually(async () => assert.deepEqual(await content(), wanted));
    const blank = await content();
    await visit.press("red");
    await visit.drag([-2, 0], [2, 0]);
    await visit.hasColor([-2, 0], RED);
    await visit.shows("#answer", "Saved");
    const painted = await content();
    await visit.press("wall");
    await visit.drag([-3, 1], [3, 0]);
    await eventually(async () => assert.ok((await content()).edges.length > 3));
    await visit.press("Undo");
    await comesTo(painted);
    // This click changes nothing, so it is no stroke to undo.
    await visit.press("red");
    await visit.click([0, 0]);
    await visit.shows("#answer", "Saved");
    await visit.page.keyboard.press("Control+z");
    await comesTo(blank);
    assert.equal(await visit.page.inputValue("#token"), TOKEN);
  });
});
