// The rules that the tools show, and their pieces.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { GREEN, RED, eventually, plainMap, serveSite } from "./explorer-support.js";

const BLUE = [0, 0, 220];
const GOAL = [255, 200, 61];

describe("the explorer's rules and pieces", () => {
  const site = serveSite({
    "globe.json": plainMap({
      coords: "odd-r",
      shape: undefined,
      fill: undefined,
      terrains: { green: { symbol: ".", color: `rgb(${GREEN})` }, red: { color: `rgb(${RED})` } },
      grid: { terrain: Array(8).fill(".".repeat(12)) },
      wrap: { columns: [0, 11] },
      cells: [{ hex: [0, 2], terrain: "red" }],
      barriers: { fence: {} },
      edges: [
        {
          between: [
            [11, 6],
            [0, 6],
          ],
          barrier: "fence",
        },
      ],
      roads: {
        Ring: {
          hexes: [
            [10, 6],
            [11, 6],
            [0, 6],
            [1, 6],
          ],
          cost: 1,
          color: `rgb(${BLUE})`,
        },
      },
      markers: { Port: { hex: [11, 6] }, Pole: { hex: [3, 0], color: `rgb(${BLUE})` } },
      profiles: { 1: {} },
    }),
    "walled.json": plainMap({
      terrains: { green: { color: `rgb(${GREEN})` }, wall: { color: `rgb(${RED})`, cost: null } },
      fill: "wall",
      eye: 3,
      cells: [
        ...[0, 1, 2].map((q) => ({ hex: [q, 0], terrain: "green" })),
        { hex: [0, 2], terrain: null },
      ],
    }),
    "strait.json": plainMap({
      coords: "odd-r",
      shape: { type: "rectangle", width: 400, height: 300 },
      terrains: { green: { color: `rgb(${GREEN})` }, sea: { cost: null } },
      cells: Array.from({ length: 300 }, (_, row) => ({ hex: [100, row - 150], terrain: "sea" })),
    }),
  });

  it("shows turns, facing, attacks, cover, borders and regions on the demo", async () => {
    const move = { from: [22, 18], to: [30, 19] };
    const visit = await site.visit("from=22,18&to=30,19&blocked=&no_stop=&at=26,17&zoom=24");
    await visit.page.getByRole("spinbutton", { name: "Budget" }).fill("7");
    await visit.page.getByRole("checkbox", { name: "Count turns" }).check();
    const slow = await visit.ask("path", { ...move, per_turn: 7 });
    await visit.shows("#answer", `over ${slow.turns.at(-1) + 1} turns`);
    await visit.page.getByRole("spinbutton", { name: "Attack range" }).fill("6");
    const attack = { budget: 7, min_within: 1, within: 6, sight: true };
    const { hexes } = await visit.ask("reach", { ...move, ...attack });
    await visit.shows("#answer", `${hexes.length} hexes to attack from`);
    await visit.press("reach 2");
    await visit.shows("#request", '"within": 6');
    await visit.page.getByRole("spinbutton", { name: "Attack range" }).fill("0");
    await visit.press("wagon");
    await visit.page.getByRole("spinbutton", { name: "Facing" }).fill("3");
    const wagon = await visit.ask("path", { ...move, per_turn: 7, profile: "wagon", facing: 3 });
    await visit.shows("#answer", `Cost ${wagon.cost}, in`);
    await visit.shows("#answer", "rotation");

    await visit.press("Borders");
    await visit.hasInAddress("tool", "borders");
    const from = visit.address
      .get("from")
      .split(";")
      .map((hex) => hex.split(",").map(Number));
    const claimed = await visit.ask("reach", { from, budget: 20 });
    await visit.shows("#answer", `${claimed.hexes.length} hexes claimed`);
    await visit.press("regions");
    await visit.shows("#answer", `${(await visit.ask("regions", {})).sizes.length} regions`);

    await visit.page.goto(`${site.url}/#map=demo&tool=fire&from=27,23&to=31,23`);
    await visit.shows("#answer", "through cover 3");
    await visit.shows("#answer", "Both sides cross marsh × 3");
    await visit.page.getByRole("checkbox", { name: "Limit cover" }).check();
    await visit.shows("#answer", "Blocked by too much cover at 30, 23");
  });

  it("goes round a world that wraps, and names what is on a hex", async () => {
    const visit = await site.visit("map=globe&tool=range&from=11,4&to=1,4&at=120,3&zoom=50");
    await visit.hasInAddress("at", "120.00,3.00");
    await visit.click([121, 4]);
    await visit.hover([119, 6]);
    await visit.shows("#features", "markerPortroadRingbarrierfence");
    await visit.shows("#coordinates", "odd-r11, 6");
    await visit.shows("#answer", "Preview");
    await visit.click([122, 4]);
    await visit.hasInAddress("to", "2,4");
    await visit.shows("#answer", "Range 3");

    await visit.press("Query");
    await visit.hasColor([120, 2], RED);
    await visit.hasColor([120, 6], BLUE);
    await visit.hasColor([123, 0], BLUE);
    await visit.page.getByRole("combobox", { name: "Query" }).selectOption("regions");
    await visit.page.getByRole("textbox", { name: "profile" }).fill("1");
    await visit.shows("#request", '"profile": "1"');

    await visit.page.getByRole("combobox", { name: "Go to" }).fill("pol");
    await visit.page.keyboard.press("Enter");
    await visit.hasInAddress("at", "3.00,0.00");
  });

  it("keeps the user's pieces", async () => {
    const pieces = "from=20,20&to=23,15&blocked=23,15;22,20&no_stop=";
    const visit = await site.visit(`${pieces}&at=24,15&zoom=16`, {
      hasTouch: true,
      isMobile: true,
    });
    await visit.page.touchscreen.tap(...(await visit.pixelOf([23, 15])));
    await visit.hasInAddress("blocked", "22,20");
    await visit.page.touchscreen.tap(...(await visit.pixelOf([23, 20])));
    await visit.hasInAddress("to", "23,20");
    assert.equal(visit.address.get("blocked"), "22,20");
    await visit.page.locator("#map").evaluate((canvas) => {
      for (const key of ["ArrowDown", "Enter"])
        canvas.dispatchEvent(new KeyboardEvent("keydown", { key }));
    });
    await visit.hasInAddress("to", "24,26");

    await visit.press("Range");
    await visit.page.getByRole("combobox", { name: "Go to" }).fill("Northwick");
    await visit.page.keyboard.press("Enter");
    await visit.press("Move");
    await visit.hasInAddress("blocked", "22,20");
    await visit.press("Bring here");
    await eventually(() => assert.match(visit.address.get("blocked"), /^2\d,\d$/));
  });

  it("brings smoke along, and starts View and Fire at the map's eye height", async () => {
    const visit = await site.visit(
      "tool=fire&from=8,22&to=10,22&opaque=9,22;9,23&at=30,15&zoom=40",
    );
    await visit.press("Bring here");
    await eventually(() => assert.match(visit.address.get("opaque"), /^[23]\d,1\d;[23]\d,1\d$/));

    const walled = await site.visit("map=walled&tool=fire");
    for (const tool of ["Fire", "View"]) {
      await walled.press(tool);
      await walled.hasInAddress("tool", tool.toLowerCase());
      await walled.shows("#request", '"eye": 3');
    }
  });

  it("marks a preview, shows the placed piece too, and links to that", async () => {
    const visit = await site.visit("map=walled&from=0,0&to=1,0&blocked=&no_stop=&at=0,0&zoom=60");
    await visit.hover([2, 0]);
    await visit.shows("#answer", "in 2 steps");
    await visit.shows("#answer", "Preview");
    await visit.hasColor([1, 0], GOAL);
    await visit.page.hover("h1");
    const shared = await site.visit(String(visit.address));
    await shared.shows("#answer", "in 1 step");
    const linked = await shared.page.textContent("#answer");
    await eventually(async () => assert.equal(await visit.page.textContent("#answer"), linked));

    await visit.hover([2, 0]);
    await visit.shows("#answer", "Preview");
    await visit.click([2, 0]);
    await visit.hasInAddress("to", "2,0");
    await visit.page.getByText("Preview").waitFor({ state: "detached" });
  });

  it("leaves a hole empty, and keeps Move's answer when it is pointed at or clicked", async () => {
    const visit = await site.visit("map=walled&from=0,0&to=1,0&blocked=&no_stop=&at=0,0&zoom=60");
    await visit.hover([2, 0]);
    await visit.shows("#answer", "in 2 steps");
    await visit.click([0, 2]);
    await visit.shows("#ground", "Off the map");
    await visit.shows("#answer", "in 1 step");
    await visit.page.getByRole("spinbutton", { name: "Budget" }).fill("3");
    await visit.hasInAddress("budget", "3");
    assert.equal(visit.address.get("to"), "1,0");

    await visit.press("Paint");
    await visit.hasColor([0, 2], [0, 0, 0, 0]);
    assert.equal((await visit.colorAt([0, 3]))[3], 255);
  });

  it("paints across the seam of a world that wraps", async () => {
    await site.request("PUT", "/v1/maps/seam", { fork: "globe", public: true });
    const visit = await site.visit("map=seam&tool=paint&at=12,3&zoom=50");
    await visit.giveToken();
    const before = await visit.ask("export");
    await visit.press("red");
    await visit.drag([10, 4], [13, 4]);
    const row = [9, 10, 11, 0, 1, 2].map((column) => [column, 4]);
    await eventually(async () => {
      const { terrains } = await visit.ask("cells", { hexes: row });
      assert.deepEqual(terrains, ["green", "red", "red", "red", "red", "green"]);
    });
    for (const column of [11, 12]) await visit.hasColor([column, 4], RED);

    await visit.press("fence");
    const [west, east] = await Promise.all([11, 12].map((column) => visit.pixelOf([column, 2])));
    await visit.page.mouse.click((west[0] + east[0]) / 2 + 5, west[1]);
    await eventually(async () => {
      const { edges } = await visit.ask("export");
      assert.ok(edges.some(({ between }) => between.map(String).sort().join(" ") === "0,2 11,2"));
    });
    await visit.press("Undo");
    await visit.press("Undo");
    await eventually(async () => assert.deepEqual(await visit.ask("export"), before));
  });

  it("draws the regions that are in view, near and far", async () => {
    const visit = await site.visit("map=strait&tool=borders&show=regions&from=0,0&at=9,9&zoom=30");
    await visit.shows("#answer", "1 region in view");
    await visit.page.getByRole("combobox", { name: "Go to" }).fill("100, 50");
    await visit.page.keyboard.press("Enter");
    await visit.shows("#answer", "2 regions in view");
    await visit.hasColor([97, 50], [128, 180, 30]);
    await visit.hasColor([103, 50], [91, 140, 128]);
    await visit.press("Whole map");
    await visit.shows("#answer", "Zoom in");
    await visit.hasColor([-50, 100], [128, 180, 30]);
    await visit.hasColor([180, -120], [91, 140, 128]);
  });

  it("has a team's fog and a world of continents beside the demo", async () => {
    const visit = await site.visit("map=demo-fog&tool=paint&at=24,15&zoom=10");
    await visit.hasColor([8, 22], [0x39, 0x40, 0x4f]);
    await visit.hover([8, 22]);
    await visit.shows("#ground", "fognot revealed");
    await visit.hover([22, 19]);
    await visit.shows("#ground", "grass");

    await visit.page.goto(`${site.url}/#map=demo-globe&tool=borders&show=regions`);
    const { sizes } = await site.ask("demo-globe", "regions", {});
    assert.ok(sizes.filter((size) => size > 100).length >= 3);
    await visit.shows("#answer", `${sizes.length} regions`);
  });
});
