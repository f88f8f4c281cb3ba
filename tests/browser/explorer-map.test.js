// Drawing the map, and getting about on it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, it } from "node:test";
import { GREEN, RED, eventually, plainMap, serveSite } from "./explorer-support.js";
import { BUILD } from "./support.js";

const redCell = (hex) => ({ hex, terrain: "red", elevation: 0 });

function assertDistinct(colors) {
  for (const [i, color] of colors.entries())
    for (const other of colors.slice(0, i))
      assert.ok(Math.hypot(...color.map((each, k) => each - other[k])) >= 36, `${color} ${other}`);
}

describe("the explorer's map", () => {
  const site = serveSite({
    "squashed.json": plainMap({
      coords: "even-q",
      layout: { width: 0.007, height: 0.004, side: 0.003, origin: [900, -40] },
      cells: [redCell([-3, 2])],
    }),
    "huge.json": plainMap({
      coords: "odd-r",
      shape: { type: "rectangle", width: 2048, height: 2048 },
      cells: Array.from({ length: 900 }, (_, i) => redCell([500 + (i % 30), Math.floor(i / 30)])),
    }),
    "sparse.json": plainMap({
      coords: "odd-r",
      shape: { type: "rectangle", width: 400, height: 300 },
      cells: [redCell([1777, 1234]), redCell([3000, 3000])],
    }),
    "thin.json": plainMap({
      coords: "odd-r",
      shape: { type: "rectangle", width: 200000, height: 1 },
    }),
    "slanted.json": plainMap({
      shape: undefined,
      fill: undefined,
      cells: Array.from({ length: 110000 }, (_, r) => ({ hex: [0, r], terrain: "green" })),
    }),
    "twins.json": plainMap({
      terrains: { a: { color: "#008000" }, b: { color: "green" }, c: { color: "#008000" } },
      barriers: { door: { cost: 2 }, fence: { cost: 1 } },
      fill: "a",
    }),
    "empty.json": plainMap({ shape: undefined, fill: undefined, cells: [] }),
  });

  it("gives terrains the colours that hexmap render gives them, from the palette", async () => {
    const names = ["Dark Woods", "deep_sea", "seam", "ice", "office", "lava", "shallow water"];
    names.push("Forest", "SnowForest", "Stone floor", "Stone wall", "Street", "tile 1", "tile 2");
    const terrains = Object.fromEntries(names.map((name) => [name, {}]));
    terrains.lava.cost = null;
    const cells = names.map((terrain, q) => ({ hex: [q, 0], terrain }));
    const map = { format: "hexmap/1", terrains, cells };
    await site.request("PUT", "/v1/maps/looks", map);
    const svg = execFileSync(`${BUILD}/hexmap`, ["render", "-"], { input: JSON.stringify(map) });
    const drawn = [...String(svg).matchAll(/<path fill='(#\w+)' stroke=/g)].map(([, fill]) => fill);

    const { families } = await site.request("GET", "/web/draw/palette.json");
    const of = (word) => families.find((family) => family.names.includes(word)).color;
    assert.deepEqual([drawn[0], drawn[3]], [of("jungle"), of("ice")]);
    assert.equal(drawn.length, names.length);
    const colors = drawn.map((color) => color.match(/\w\w/g).map((digits) => parseInt(digits, 16)));
    assertDistinct(colors);
    assert.match(String(svg), /url\(#hatching\)/);

    const visit = await site.visit("tool=paint");
    await visit.giveToken();
    await visit.page.getByRole("combobox", { name: "Map" }).selectOption("looks");
    for (const [i, name] of names.entries()) {
      const swatch = visit.page.locator(`#legend li:has(b:text-is("${name}")) .swatch`);
      assert.equal(await swatch.evaluate((each) => each.matches(".hatched")), name === "lava");
      assert.equal(
        await swatch.evaluate((each) => each.style.backgroundColor),
        `rgb(${colors[i].join(", ")})`,
      );
    }
  });

  it("tells apart terrains that the map gives one colour, and like barriers", async () => {
    const visit = await site.visit("map=twins");
    const colors = await visit.page
      .locator("#legend .swatch")
      .evaluateAll((all) =>
        all.map(({ style }) => style.backgroundColor.match(/\d+/g).map(Number)),
      );
    assert.deepEqual([colors.length, colors[0]], [5, [0, 128, 0]]);
    assertDistinct(colors);
  });

  it("shows sparse and thin maps from afar, and opens them on their ground", async () => {
    for (const [map, hex, color] of [
      ["sparse", [1777, 1234], RED],
      ["thin", [70000, 0], GREEN],
      ["slanted", [0, 17000], GREEN],
    ]) {
      const visit = await site.visit(`map=${map}&tool=paint`);
      await visit.shows("#ground", "elevation 0");
      await visit.press("Whole map");
      await eventually(() => assert.ok(visit.address.get("zoom") < 1));
      await visit.hasColor(hex, color);
    }
  });

  it("draws each hex where it is, and reads it out in every system", async () => {
    const visit = await site.visit("map=squashed&tool=paint");
    await visit.hasColor([-3, 2], RED);
    await visit.hasColor([-2, 2], GREEN);
    await visit.hover([-3, 2]);
    await visit.shows("#ground", "redelevation 0");
    const systems = await visit.page.locator("#coordinates dt").allTextContents();
    assert.equal(systems.length, 16);
    for (const into of systems) {
      const [hex] = (await visit.ask("convert", { hexes: [-3, 2], into })).hexes;
      await visit.shows("#coordinates", `${into}${hex.join(", ")}`);
    }
  });

  it("fetches only what is in view of a huge map, near and far", async () => {
    const visit = await site.visit("map=huge&tool=paint&at=500,0&zoom=20");
    await visit.hasColor([500, 0], RED);
    await visit.hasColor([499, 0], GREEN);
    await visit.press("Whole map");
    await eventually(() => assert.ok(visit.address.get("zoom") < 1));
    await visit.hasColor([515, 15], RED);
    await visit.hasColor([-900, 900], GREEN);
    const bytes = await visit.page.evaluate(() =>
      performance.getEntriesByType("resource").reduce((sum, each) => sum + each.decodedBodySize, 0),
    );
    // Listing every hex would take over 20 bytes each.
    assert.ok(bytes < 2 * 2048 * 2048, `${bytes} bytes`);
  });

  it("pans and zooms by mouse and keyboard", async () => {
    const visit = await site.visit("tool=range&from=9,9&at=24,15&zoom=30", {
      reducedMotion: "reduce",
    });
    const { mouse, keyboard } = visit.page;
    const held = await visit.pixelOf([30, 20]);
    await mouse.move(...held);
    await mouse.wheel(0, -240);
    await visit.hasInAddress("zoom", "60");
    (await visit.pixelOf([30, 20])).forEach((each, i) => assert.ok(Math.abs(each - held[i]) < 2));

    const [x, y] = visit.address.get("at").split(",").map(Number);
    await mouse.down();
    await mouse.move(held[0] - 120, held[1]);
    await visit.hasInAddress("at", `${(x + 2).toFixed(2)},${y.toFixed(2)}`);
    await mouse.up();

    await keyboard.press("ArrowUp");
    await visit.hasInAddress("at", `${(x + 2).toFixed(2)},${(y - 2).toFixed(2)}`);
    await keyboard.press("-");
    await visit.hasInAddress("zoom", "35.68");
    await keyboard.press("Enter");
    const unit = 32 * Math.sqrt(3);
    const { hexes } = await visit.ask("locate", { points: [(x + 2) * unit, (y - 2) * unit] });
    await visit.hasInAddress("to", hexes[0].join());
  });

  it("fits a dark phone, and takes taps and pinches", async () => {
    const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
    const visit = await site.visit("at=24,15&zoom=20", { ...phone, colorScheme: "dark" });
    const look = await visit.page.evaluate(() => ({
      width: document.documentElement.scrollWidth,
      background: getComputedStyle(document.body).backgroundColor,
    }));
    assert.deepEqual(look, { width: 360, background: "rgb(20, 24, 36)" });

    await visit.page.touchscreen.tap(...(await visit.pixelOf([26, 22])));
    await visit.hasInAddress("to", "26,22");
    const screen = await visit.page.context().newCDPSession(visit.page);
    for (const [type, spread] of [
      ["touchStart", 40],
      ["touchMove", 80],
    ]) {
      const touchPoints = [-1, 1].map((side) => ({ x: 180 + side * spread, y: 140 }));
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await visit.hasInAddress("zoom", "40");
  });

  it("says what is wrong with an address, a map or the connection", async () => {
    const visit = await site.visit("map=absent", { isRefused: true });
    await visit.shows("#answer", "This map is not there");
    await visit.page.getByRole("combobox", { name: "Map" }).selectOption("empty");
    await visit.shows("#reply", "off_map");
    await visit.shows("#answer", "A piece is off the map");
    await visit.page.goto(
      `${site.url}/#map=demo&tool=none&at=x&zoom=-1&from=1e9&budget=&blocked=;,`,
    );
    await visit.shows("#answer", "hexes in reach");
    await eventually(() => assert.ok(visit.address.get("zoom") > 0));
    await visit.page.context().setOffline(true);
    await visit.hover([20, 20]);
    await visit.shows("#answer", "could not be reached");
  });
});
