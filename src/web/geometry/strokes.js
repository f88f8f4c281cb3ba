// Finds the chain of hexes, or of edges, that a drag passes over. An edge is given as its two hexes.

import { HEXTORS, distance, mix, nearest } from "./grid.js";

/**
 * @import {Hex} from "./coords.js"
 * @import {Grid, Point} from "./grid.js"
 *
 * @typedef {(point: Point) => Hex[][]} Stroke extends the stroke to a point, and gives the hexes or edges passed
 */

/** The most hexes or edges that one move of the pointer can pass. */
const MOST_STEPS = 1000;

/**
 * @param {Grid} grid
 * @param {Point} point
 */
export function edgeNear(grid, point) {
  const hex = grid.locate(point);
  const neighbors = HEXTORS.map((hextor) => grid.neighbor(hex, hextor));
  return [hex, nearest(neighbors, (each) => grid.center(each), point) ?? hex];
}

/**
 * @param {Grid} grid
 * @param {Point} start
 * @returns {Stroke}
 */
export function hexStroke(grid, start) {
  let last = start;
  return (point) => {
    const from = last;
    last = point;
    const steps = Math.min(Math.ceil((3 * distance(from, point)) / grid.unit) + 1, MOST_STEPS);
    return Array.from({ length: steps + 1 }, (_, i) => [grid.locate(mix(from, point, i / steps))]);
  };
}

/**
 * Walks from corner to corner, so that a wall has no gaps. A corner is given as its three hexes.
 * @param {Grid} grid
 * @param {Point} start
 * @returns {Stroke}
 */
export function edgeStroke(grid, start) {
  /** @param {Hex[]} hexes */
  const placeOf = (hexes) => {
    const [a, b, c] = hexes.map(grid.center, grid);
    return mix(mix(a, b, 1 / 2), c, 1 / 3);
  };
  /**
   * The corner at the other end of the edge between the first two hexes.
   * @type {(a: Hex, b: Hex, c: Hex) => Hex[]}
   */
  const along = (a, b, c) => {
    const middle = mix(grid.center(a), grid.center(b), 1 / 2);
    return [a, b, grid.locate(mix(grid.center(c), middle, 2))];
  };

  const hex = grid.locate(start);
  const corners = HEXTORS.map((k) => [hex, grid.neighbor(hex, k), grid.neighbor(hex, (k + 1) % 6)]);
  let corner = nearest(corners, placeOf, start) ?? corners[0];
  return (point) => {
    const edges = [];
    while (edges.length < MOST_STEPS) {
      const [a, b, c] = corner;
      const next = nearest(
        [corner, along(a, b, c), along(b, c, a), along(c, a, b)],
        placeOf,
        point,
      );
      if (!next || next === corner) break;
      edges.push(next.slice(0, 2));
      corner = next;
    }
    return edges;
  };
}
