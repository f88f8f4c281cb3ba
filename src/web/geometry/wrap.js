// Relates the copies of a hex on a map that wraps. They form a lattice, whose basis is the map's
// one or two periods. A map that does not wrap has no period, and one copy of everything.

/**
 * @import {Hex, SYSTEMS} from "./coords.js"
 * @import {Point, Rect} from "./grid.js"
 *
 * @typedef {{columns?: number[], rows?: number[], radius?: number}} Wrap
 */

/**
 * The periods, as axial offsets.
 * @param {Wrap} wrap
 * @param {typeof SYSTEMS[string]} system
 * @returns {Hex[]}
 */
export function periodsOf({ columns, rows, radius }, { toAxial }) {
  if (radius !== undefined)
    return [
      [2 * radius + 1, -radius],
      [radius + 1, -2 * radius - 1],
    ];
  return [
    ...(columns ? [toAxial(columns[1] - columns[0] + 1, 0)] : []),
    ...(rows ? [toAxial(0, rows[1] - rows[0] + 1)] : []),
  ];
}

/**
 * Takes a column or a row round into its span, if it has one.
 * @param {number} value
 * @param {number[]} [span] the first and the last
 */
export function takeRound(value, span) {
  if (!span) return value;
  const period = span[1] - span[0] + 1;
  return value - period * Math.floor((value - span[0]) / period);
}

export class Lattice {
  /** @param {Point[]} periods one or two */
  constructor(periods) {
    this.isCylinder = periods.length === 1;
    const [first, second = [-first[1], first[0]]] = periods;
    this.basis = [first, second];
  }

  /**
   * How many of each period make up an offset.
   * @param {Point} offset
   */
  #countsOf([x, y]) {
    const [[ax, ay], [bx, by]] = this.basis;
    const determinant = ax * by - ay * bx;
    return [(x * by - y * bx) / determinant, this.isCylinder ? 0 : (y * ax - x * ay) / determinant];
  }

  /**
   * Each sum of whole periods whose counts lie between these.
   * @param {number[]} least
   * @param {number[]} most
   * @returns {Point[]}
   */
  #between(least, most) {
    const [[ax, ay], [bx, by]] = this.basis;
    const shifts = [];
    for (let i = Math.ceil(least[0]); i <= most[0]; i++)
      for (let j = Math.ceil(least[1]); j <= most[1]; j++)
        shifts.push([i * ax + j * bx, i * ay + j * by]);
    return shifts;
  }

  /**
   * The sums of whole periods that lie round an offset.
   * @param {Point} offset
   */
  around(offset) {
    const [i, j] = this.#countsOf(offset).map(Math.round);
    const spread = this.isCylinder ? 0 : 1;
    return this.#between([i - 1, j - spread], [i + 1, j + spread]);
  }

  /**
   * The sums of whole periods that lie in a rectangle.
   * @param {Rect} rect
   */
  within([x0, y0, x1, y1]) {
    const corners = [x0, x1].flatMap((x) => [y0, y1].map((y) => this.#countsOf([x, y])));
    const [least, most] = [Math.min, Math.max].map((extreme) =>
      [0, 1].map((axis) => extreme(...corners.map((corner) => corner[axis]))),
    );
    return this.#between(least, most).filter(([x, y]) => x0 <= x && x <= x1 && y0 <= y && y <= y1);
  }
}
