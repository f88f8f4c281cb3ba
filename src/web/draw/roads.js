// Draws a map's roads. A road's curve is fetched when the road is first seen from close by.

import { around, distance, overlap } from "../geometry/grid.js";
import { COLORS } from "./palette.js";

/**
 * @import {Hex} from "../geometry/coords.js"
 * @import {Grid, Point, Rect} from "../geometry/grid.js"
 * @import {MapClient} from "../net/api.js"
 * @import {Pen, Piece} from "./pen.js"
 *
 * @typedef {{hexes: Hex[], join?: Point[], bridge?: boolean}} Road
 * @typedef {Road & {name: string, rect: Rect, pieces?: Piece[]}} PlacedRoad
 */

const ROADS_IN_A_BATCH = 1000;
/** Below this zoom, a road is a plain line. */
const PAVED_ZOOM = 6;

export class Roads {
  /**
   * @param {MapClient} client
   * @param {Grid} grid
   * @param {Record<string, Road>} roads
   */
  constructor(client, grid, roads) {
    this.client = client;
    /** @type {PlacedRoad[]} */
    this.all = Object.entries(roads).map(([name, road]) => {
      const { join, hexes } = road;
      const bulge = join ? 2 * distance(join[1], join[2]) : 0;
      const rect = around(join ?? hexes.map((hex) => grid.center(hex)), bulge + grid.unit);
      return { ...road, name, rect };
    });
  }

  /** @param {Rect} rect */
  #within(rect) {
    return this.all.filter((road) => overlap(road.rect, rect));
  }

  /** @param {Rect} rect */
  async fetchCurves(rect) {
    const missing = this.#within(rect).filter((road) => !road.pieces);
    while (missing.length > 0) {
      const some = missing.splice(0, ROADS_IN_A_BATCH);
      const queries = some.map(({ name }) => ({ query: "road-curve", road: name, steps: 1 }));
      const curves = await this.client.batch(queries);
      some.forEach((road, i) => (road.pieces = curves[i].pieces));
    }
  }

  /**
   * A road whose curve is not known, or does not exist, runs straight from hex to hex.
   * @param {Pen} pen
   */
  draw(pen) {
    const paths = { road: new Path2D(), bridge: new Path2D() };
    for (const { pieces, hexes, bridge } of this.#within(pen.visible)) {
      const path = bridge ? paths.bridge : paths.road;
      if (pieces) pen.curve(pieces, path);
      else pen.line(hexes.map(pen.grid.center, pen.grid), path);
    }
    if (pen.zoom < PAVED_ZOOM) {
      for (const path of Object.values(paths)) pen.stroke(path, `${COLORS.road_edge}b0`, 0.9);
      return;
    }
    const width = 0.17 * pen.zoom;
    pen.stroke(paths.bridge, COLORS.bridge, 2.3 * width);
    pen.stroke(paths.road, `${COLORS.road_edge}a8`, 1.6 * width);
    pen.stroke(paths.road, COLORS.road, width);
    pen.stroke(paths.bridge, COLORS.road, width);
  }
}
