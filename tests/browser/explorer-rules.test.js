// The rules that the tools show, the pieces, and maps that are hard to draw.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { GREEN, RED, eventually, plainMap, serveSite } from "./explorer-support.js";

const BLUE = [0, 0, 220];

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
    "sparse.json": plainMap({
      coords: "odd-r",
      shape: undefined,
      fill: undefined,
      cells: [
        [0, 0],
        [1, 0],
        [1777, 1234],
        [3000, 3000],
      ].map((hex) => ({ hex, terrain: "red" })),
    }),
    "thin.json": plainMap({
      coords: "odd-r",
      shape: { type: "rectangle", width: 20000, height: 1 },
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

  it("shows sparse and thin maps from afar, and keeps an answer over a hole", async () => {
    const visit = await site.visit("map=sparse&from=0,0&to=1,0&blocked=&no_stop=&at=0,0&zoom=40");
    await visit.hover([3, 1]);
    await visit.shows("#ground", "Off the map");
    await visit.page.getByRole("spinbutton", { name: "Budget" }).fill("3");
    await visit.hasInAddress("budget", "3");
    await visit.shows("#answer", "Cost 1, in 1 step");
    for (const [map, hex, color] of [
      ["sparse", [1777, 1234], RED],
      ["thin", [7000, 0], GREEN],
    ]) {
      await visit.page.goto(`${site.url}/#map=${map}&tool=paint`);
      await eventually(() => assert.ok(visit.address.has("zoom")));
      await visit.press("Whole map");
      await eventually(() => assert.ok(visit.address.get("zoom") < 1));
      await visit.hasColor(hex, color);
    }
  });

  it("shows a team's fog", async () => {
    await site.request("PUT", "/v1/maps/team", { fork: "demo", hide: "unknown" });
    const visit = await site.visit("map=team&tool=paint&at=24,15&zoom=10", { isRefused: true });
    await visit.giveToken();
    await visit.hasColor([20, 20], [0x39, 0x40, 0x4f]);
    await visit.hover([20, 20]);
    await visit.shows("#ground", "unknownnot revealed");
  });
});
