// Draws a map's roads. A road's curve is fetched when the road is first seen from close by.

import { sameHex } from "../geometry/coords.js";
import { around, distance } from "../geometry/grid.js";
import { COLORS, colorOr } from "./palette.js";

/**
 * @import {Hex} from "../geometry/coords.js"
 * @import {Grid, Point, Rect} from "../geometry/grid.js"
 * @import {MapClient} from "../net/api.js"
 * @import {Pen, Piece} from "./pen.js"
 *
 * @typedef {{hexes: Hex[], join?: Point[], bridge?: boolean, color?: string}} Road
 * @typedef {Road & {name: string, points: Point[], rect: Rect, pieces?: Piece[]}} PlacedRoad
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
    this.grid = grid;
    /** @type {PlacedRoad[]} */
    this.all = Object.entries(roads).map(([name, road]) => {
      const { join, hexes } = road;
      const bulge = join ? 2 * distance(join[1], join[2]) : 0;
      const points = grid.unroll(hexes).map(grid.center, grid);
      const color = road.color && colorOr(road.color, COLORS.road);
      return { ...road, name, color, points, rect: around(join ?? points, bulge + grid.unit) };
    });
  }

  /** @param {Rect} rect */
  #within(rect) {
    return this.all.filter((road) => this.grid.shifts(road.rect, rect).length > 0);
  }

  /** @param {Hex} hex */
  namesAt(hex) {
    return this.#within(around([this.grid.center(hex)], 0))
      .filter(({ hexes }) => hexes.some((each) => sameHex(each, hex)))
      .map(({ name }) => name);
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
    const edges = { road: new Path2D(), bridge: new Path2D() };
    /** @type {Map<string | undefined, Path2D>} by the roads' own colours */
    const surfaces = new Map();
    for (const { pieces, points, bridge, color } of this.#within(pen.visible)) {
      const path = pieces ? pen.curve(pieces) : pen.line(points);
      const surface = surfaces.get(color) ?? new Path2D();
      surfaces.set(color, surface);
      surface.addPath(path);
      (bridge ? edges.bridge : edges.road).addPath(path);
    }
    if (pen.zoom < PAVED_ZOOM) {
      for (const [color, path] of surfaces) pen.stroke(path, color ?? `${COLORS.road_edge}b0`, 0.9);
      return;
    }
    const width = 0.17 * pen.zoom;
    pen.stroke(edges.bridge, COLORS.bridge, 2.3 * width);
    pen.stroke(edges.road, `${COLORS.road_edge}a8`, 1.6 * width);
    for (const [color, path] of surfaces) pen.stroke(path, color ?? COLORS.road, width);
  }
}
