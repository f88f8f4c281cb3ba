// Each tool's answer, against the daemon's own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, it } from "node:test";
import { eventually, plainMap, serveSite } from "./explorer-support.js";

const MARKUP = `<img src=x onerror=alert(1)>'"$(false)`;

describe("the explorer's tools", () => {
  const site = serveSite({
    [`${MARKUP}.json`]: plainMap({
      coords: "cube",
      terrains: { [MARKUP]: { color: "url(x)" } },
      fill: MARKUP,
      markers: { [MARKUP]: { hex: [1, 1, -2] } },
      profiles: { [MARKUP]: {} },
    }),
  });

  it("opens on the demo with a path, which follows the pointer and the pieces", async () => {
    const visit = await site.visit();
    await visit.hasInAddress("map", "demo");
    await visit.shows("#answer", "hexes in reach");

    const move = { from: [20, 24], to: [26, 6] };
    await visit.drag(visit.address.get("from").split(",").map(Number), move.from);
    for (const [piece, name] of [
      ["Friend", "no_stop"],
      ["Enemy", "blocked"],
    ]) {
      for (const hex of visit.address.get(name).split(";"))
        await visit.click(hex.split(",").map(Number));
      await visit.hasInAddress(name, "");
      await visit.press(piece);
    }
    await visit.click([22, 20]);
    await visit.press("Goal");
    await visit.press("cavalry");
    await visit.hover(move.to);
    const detour = await visit.ask("path", { ...move, profile: "cavalry", blocked: [22, 20] });
    await visit.shows("#answer", `Cost ${detour.cost}, in ${detour.hexes.length - 1} steps`);
    await visit.shows("#request", '"blocked": [[22,20]]');

    await visit.click([24, 19]);
    await visit.shows("#answer", "No way there");
    await visit.hasInAddress("to", "24,19");
    const shared = await site.visit(String(visit.address));
    assert.equal(
      await shared.page.textContent("#request"),
      await visit.page.textContent("#request"),
    );
  });

  it("answers with fire, view, flow, range and curve", async () => {
    const visit = await site.visit("tool=fire&from=23,15&to=23,17");
    await visit.shows("#answer", "Clear shot");
    await visit.hover([22, 11]);
    const shot = await visit.ask("line-of-fire", { from: [23, 15], to: [22, 11] });
    await visit.shows("#answer", `Blocked by a barrier at ${shot.blocked_by.hex.join(", ")}`);
    await visit.shows("#answer", `hextor ${shot.hextor} (${shot.direction})`);

    await visit.press("View");
    await visit.hover([17, 12]);
    const view = await visit.ask("view", { from: [17, 12], radius: 14 });
    await visit.shows("#answer", `${view.hexes.length} hexes in sight`);

    await visit.press("Flow");
    await visit.page.getByRole("slider", { name: "Budget" }).fill("9");
    await visit.hover([34, 23]);
    const flow = await visit.ask("flow", { to: [34, 23], budget: 9 });
    await visit.shows("#answer", `${flow.hexes.length} hexes with a way there`);

    await visit.press("Range");
    await visit.press("ring");
    await visit.hover([24, 17]);
    await visit.shows("#answer", "Range 3, to the E18 hexes in the ring");

    await visit.press("Curve");
    await visit.shows("#answer", "Made of an arc");
    const handles = ["from1", "node1", "node2", "from2"];
    await eventually(() => assert.ok(visit.address.has("node1")));
    const points = handles.map((name) => visit.address.get(name).split(",").map(Number));
    const { hexes } = await visit.ask("locate", { points });
    for (const [i, hex] of hexes.entries()) await visit.drag(hex, [14 + 5 * i, 9]);
    await visit.shows("#answer", "5.0 hexes longMade of a straight line");
  });

  it("gives a tool that is slow to open the pointing and clicks made meanwhile", async () => {
    const visit = await site.visit("tool=fire&from=23,15&to=23,17");
    let replies = Promise.resolve();
    await visit.page.route("**/cells", (route) => replies.then(() => route.continue()));
    const whileOpening = async (name, act) => {
      let release;
      replies = new Promise((resolve) => (release = resolve));
      await visit.page.getByRole("button", { name, exact: true }).click();
      await act();
      release();
    };

    await whileOpening("View", () => visit.hover([17, 12]));
    await visit.shows("#answer", "From 17, 12");
    await whileOpening("Flow", () => visit.click([34, 23]));
    await visit.hasInAddress("to", "34,23");
  });

  it("has a working form for every query, and shows what the daemon refuses", async () => {
    const visit = await site.visit("tool=query");
    const { paths } = await site.request("GET", "/openapi.json");
    const menu = visit.page.getByRole("combobox", { name: "Query" });
    const names = await menu.locator("option").allTextContents();
    assert.equal(
      names.length,
      Object.keys(paths).filter((path) => /\}\/(?!export|events)/.test(path)).length,
    );
    for (const name of names) {
      await menu.selectOption(name);
      await visit.shows("#answer b", name);
    }

    await menu.selectOption("range");
    await visit.shows("#answer b", "range");
    await visit.page.getByRole("textbox", { name: "from" }).fill("20,20");
    await visit.page.getByRole("textbox", { name: "to" }).focus();
    await visit.click([27, 20]);
    await visit.shows("#answer", "range: 7");
    await visit.page.getByRole("textbox", { name: "to" }).fill("99,99");
    const problem = await visit.ask("range", { from: [20, 20], to: [99, 99] });
    await visit.shows("#answer", problem.detail);
    await visit.shows("#timing", "400");
  });

  it("fills a form from the map in the form's own terms, and shows every refusal", async () => {
    await site.request(
      "PUT",
      "/v1/maps/tiny",
      plainMap({ shape: { type: "hexagon", radius: 1 }, public: true }),
    );
    const permissions = ["clipboard-read", "clipboard-write"];
    const visit = await site.visit("map=tiny&tool=query", { permissions });
    const { page } = visit;
    const choose = async (query) => {
      await page.getByRole("combobox", { name: "Query" }).selectOption(query);
      await visit.shows("#answer b", query);
    };
    const box = (name) => page.getByRole("textbox", { name, exact: true });
    const holds = (name, text) =>
      eventually(async () => assert.equal(await box(name).inputValue(), text));
    const queries = page.getByRole("combobox", { name: "Query" }).locator("option");
    for (const query of [...(await queries.allTextContents()), "centers"]) {
      await choose(query);
      assert.equal(await page.locator("#answer.bad").count(), 0, query);
    }

    await page.getByRole("combobox", { name: "coords" }).selectOption("cube");
    await visit.click([1, 0]);
    await holds("hexes *", "[[1,0,-1]]");
    await visit.click([0, 1]);
    await holds("hexes *", "[[1,0,-1],[0,1,-1]]");
    await box("layout").focus();
    await page.click("#copy-request", { delay: 50 });
    await visit.shows("#copy-request", "Copied");

    await choose("road-curve");
    await page.getByRole("combobox", { name: "space" }).selectOption("points");
    await visit.click([1, 0]);
    const [center] = (await visit.ask("centers", { hexes: [[1, 0]] })).points;
    await eventually(async () => {
      const [x] = JSON.parse(await box("from1").inputValue());
      assert.ok(Math.abs(x / center[0] - 1) < 0.05);
    });

    await choose("locate");
    await visit.click([1, 0]);
    await visit.shows("#reply", '"hexes": [[1,0]]');

    await choose("batch");
    await box("queries *").fill('[{"query": "cells"}, {"query": "nonsense"}]');
    await visit.shows("#answer", "1 of 2 refusedQuery 2: there is no query");
    await choose("path");
    await box("to").or(box("to *")).fill("99,99");
    await page.waitForSelector("[name=to][aria-invalid=true]");
    const { y, height } = await page.locator("#answer.bad").boundingBox();
    assert.ok(y + height < page.viewportSize().height - 56);
  });

  it("converts a form's example to other coords and space, but not what was typed", async () => {
    const visit = await site.visit("tool=query");
    const choose = (name, value) => visit.page.getByRole("combobox", { name }).selectOption(value);
    const box = (name) => visit.page.locator(`.form [name=${name}]`);
    const valueOf = async (name) => JSON.parse(await box(name).inputValue());

    await choose("Query", "range");
    await visit.shows("#answer b", "range");
    const { hexes } = await visit.ask("convert", { hexes: [await valueOf("from")], into: "cube" });
    await box("to").fill("[9,18,-27]");
    await choose("coords", "cube");
    assert.deepEqual([await valueOf("from"), await valueOf("to")], [hexes[0], [9, 18, -27]]);
    const { range } = await visit.ask("range", {
      coords: "cube",
      from: hexes[0],
      to: [9, 18, -27],
    });
    await visit.shows("#answer", `range: ${range}`);

    await choose("Query", "road-curve");
    await visit.shows("#answer b", "road-curve");
    const hex = await valueOf("node2");
    const [center] = (await visit.ask("centers", { hexes: [hex] })).points;
    await choose("space", "points");
    await choose("coords", "cube");
    const point = await valueOf("node2");
    assert.ok(Math.hypot(point[0] - center[0], point[1] - center[1]) < 0.1, `${point}`);
    await choose("space", "hexes");
    await choose("coords", "");
    assert.deepEqual(await valueOf("node2"), hex);
  });

  it("keeps a map's names as text, and copies commands that work", async () => {
    const address = new URLSearchParams({ map: MARKUP, profile: MARKUP });
    const permissions = ["clipboard-read", "clipboard-write"];
    const visit = await site.visit(String(address), { permissions });
    await visit.shows("#ground", MARKUP);
    await visit.shows("#controls", MARKUP);
    assert.equal(await visit.page.locator("img").count(), 1);

    const copy = async (id) => {
      await visit.page.click(id);
      await visit.shows(id, "Copied");
      return visit.page.evaluate(() => navigator.clipboard.readText());
    };
    const reply = JSON.parse(await copy("#copy-reply"));
    assert.equal(reply.found, true);
    const printed = execFileSync("sh", ["-c", await copy("#copy-request")], { stdio: "pipe" });
    assert.deepEqual(JSON.parse(printed), reply);
    assert.deepEqual(
      await eval(`(async () => { return ${await visit.snippet("fetch")} })()`),
      reply,
    );

    await visit.press("Query");
    await visit.shows("#answer", "hexes: 6 items");
  });
});
