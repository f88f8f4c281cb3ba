// The little geometry that the explorer does itself, against the daemon's.

import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { SYSTEMS } from "../../src/web/geometry/coords.js";
import { Grid, HEXTORS, distance } from "../../src/web/geometry/grid.js";
import { edgeStroke } from "../../src/web/geometry/strokes.js";
import { startDaemon } from "./support.js";

const LAYOUTS = ["pointy", "flat"].flatMap((orientation) => [
  { orientation, size: 2, origin: [0, 0] },
  { orientation, width: 7, height: 4, side: 1, origin: [-3, 11] },
]);
const POINTS = Array.from({ length: 200 }, (_, i) => [
  40 * Math.sin(i + 1),
  40 * Math.cos(1.7 * i),
]);

/** JSON has no negative zero. */
const plain = (value) => JSON.parse(JSON.stringify(value));

describe("the explorer's geometry", () => {
  let daemon;
  before(async () => (daemon = await startDaemon("--demo")));
  after(() => daemon.stop());

  async function ask(query, parameters) {
    const body = JSON.stringify(parameters);
    return (await fetch(`${daemon.url}/v1/${query}`, { method: "POST", body })).json();
  }

  it("knows every coordinate system", async () => {
    const { components } = await (await fetch(`${daemon.url}/openapi.json`)).json();
    assert.deepEqual(Object.keys(SYSTEMS).sort(), components.schemas.Coords.enum.sort());
  });

  it("places hexes as the daemon does", async () => {
    for (const coords of Object.keys(SYSTEMS)) {
      for (const layout of LAYOUTS) {
        const grid = new Grid(coords, layout);
        const { hexes } = await ask("locate", { coords, layout, points: POINTS });
        assert.deepEqual(plain(POINTS.map(grid.locate, grid)), hexes);
        const { points } = await ask("centers", { coords, layout, hexes });
        hexes.forEach((hex, i) => assert.ok(distance(grid.center(hex), points[i]) < 1e-9));
      }
    }
  });

  it("puts an edge where both hexes' outlines are", async () => {
    for (const layout of LAYOUTS) {
      const grid = new Grid("axial", layout);
      for (const hextor of HEXTORS) {
        const between = [[2, -1], grid.neighbor([2, -1], hextor)];
        const ends = grid.edge(between);
        assert.ok(distance(...ends) > 0.5);
        for (const hex of between) {
          const [ring] = (await ask("outline", { layout, hexes: [hex] })).rings;
          assert.ok(ends.every((end) => ring.some((corner) => distance(corner, end) < 1e-9)));
        }
      }
    }
  });

  it("draws a wall without gaps, as far as the pointer", () => {
    for (const layout of LAYOUTS) {
      const grid = new Grid("odd-q", layout);
      const stroke = edgeStroke(grid, POINTS[0]);
      const edges = POINTS.slice(1, 20).flatMap(stroke).map(grid.edge, grid);
      assert.ok(edges.length > 100);
      edges.slice(1).forEach((edge, i) => {
        assert.ok(edge.some((end) => edges[i].some((other) => distance(end, other) < 1e-9)));
      });
      assert.ok(distance(edges.at(-1)[0], POINTS[19]) < 2 * grid.extent);
    }
  });
});
