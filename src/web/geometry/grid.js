// Converts between a map's hexes and points in its layout, and has helpers for points and
// rectangles. Hexes are in the map's own coordinates.

import { SYSTEMS } from "./coords.js";
import { Lattice, periodsOf, takeRound } from "./wrap.js";

/**
 * @import {Hex} from "./coords.js"
 * @import {Wrap} from "./wrap.js"
 * @typedef {number[]} Point
 * @typedef {number[]} Rect [x0, y0, x1, y1]
 * @typedef {object} Layout
 * @property {string} orientation
 * @property {Point} origin
 * @property {number} [size] if this is absent, the next three are there
 * @property {number} width
 * @property {number} height
 * @property {number} side
 */

export const HEXTORS = [0, 1, 2, 3, 4, 5];
const STEP_Q = [1, 1, 0, -1, -1, 0];
const STEP_R = [0, -1, -1, 0, 1, 1];

const NO_SHIFT = [[0, 0]];

export class Grid {
  /** @type {{axial: Lattice, layout: Lattice} | null} */
  #copies = null;

  /**
   * @param {string} coords
   * @param {Layout} layout
   * @param {Wrap} [wrap]
   */
  constructor(coords, layout, wrap = {}) {
    this.system = SYSTEMS[coords];
    this.origin = layout.origin;
    this.isFlat = layout.orientation === "flat";

    // The measures of a pointy hex. A flat one is the same with the axes swapped.
    const [width, height] = layout.size
      ? [Math.sqrt(3) * layout.size, 2 * layout.size]
      : this.#swap([layout.width, layout.height]);
    const side = layout.size ?? layout.side;
    this.shape = { width, height, side, rowPitch: (height + side) / 2 };

    /** The distance between neighbours, were the hexes regular. */
    this.unit = Math.sqrt((width * this.shape.rowPitch * 2) / Math.sqrt(3));
    this.extent = Math.max(width, height);

    const corners = [
      [width / 2, -side / 2],
      [0, -height / 2],
      [-width / 2, -side / 2],
      [-width / 2, side / 2],
      [0, height / 2],
      [width / 2, side / 2],
    ];
    /** Offsets from a hex's centre. Corner k lies between the edges that face hextors k and k + 1. */
    this.corners = HEXTORS.map((k) => this.#swap(corners[this.isFlat ? (10 - k) % 6 : k]));
    /** The offsets from a hex's centre to its neighbours' centres. */
    this.steps = HEXTORS.map((k) => this.#offsetOf([STEP_Q[k], STEP_R[k]]));

    this.wrap = wrap;
    const periods = periodsOf(wrap, this.system);
    if (periods.length > 0) {
      const offsets = periods.map((period) => this.#offsetOf(period));
      this.#copies = { axial: new Lattice(periods), layout: new Lattice(offsets) };
    }
  }

  get wraps() {
    return this.#copies !== null;
  }

  /**
   * The copy of a hex that replies name.
   * @param {Hex} hex
   */
  own(hex) {
    const { columns, rows, radius } = this.wrap;
    if (radius !== undefined) return this.copyNear(hex, this.system.fromAxial(0, 0));
    return this.wraps ? [takeRound(hex[0], columns), takeRound(hex[1], rows)] : hex;
  }

  /**
   * The copy of a hex at the least range from another.
   * @param {Hex} hex
   * @param {Hex} other
   */
  copyNear(hex, other) {
    if (!this.#copies) return hex;
    const [[q, r], [toQ, toR]] = [this.axial(hex), this.axial(other)];
    /** @param {Hex} shift */
    const range = ([dq, dr]) => {
      const [across, down] = [q + dq - toQ, r + dr - toR];
      return Math.max(Math.abs(across), Math.abs(down), Math.abs(across + down));
    };
    const [dq, dr] = this.#copies.axial
      .around([toQ - q, toR - r])
      .reduce((best, each) => (range(each) < range(best) ? each : best));
    return this.system.fromAxial(q + dq, r + dr);
  }

  /**
   * The copies that make a chain of hexes unbroken.
   * @param {Hex[]} chain
   */
  unroll(chain) {
    let last = chain[0];
    return chain.map((hex) => (last = this.copyNear(hex, last)));
  }

  /**
   * The copy of a point that is nearest to another.
   * @param {Point} point
   * @param {Point} other
   */
  pointNear(point, other) {
    const shifts = this.#copies?.layout.around([other[0] - point[0], other[1] - point[1]]) ?? [];
    const copies = shifts.map((shift) => moved(point, shift));
    return nearest(copies, (each) => each, other) ?? point;
  }

  /**
   * The offsets to those copies of a rectangle that overlap another.
   * @param {Rect} rect
   * @param {Rect} onto
   * @returns {Point[]}
   */
  shifts(rect, onto) {
    if (!this.#copies) return overlap(rect, onto) ? NO_SHIFT : [];
    return this.#copies.layout.within(onto.map((edge, i) => edge - rect[(i + 2) % 4]));
  }

  /**
   * The hexes of a large unit.
   * @param {Hex} anchor
   * @param {Hex[]} footprint axial offsets, for facing 0
   * @param {number} facing
   */
  body(anchor, footprint, facing) {
    const [q, r] = this.axial(anchor);
    const next = (facing + 5) % 6;
    // An offset is so many steps along hextor 0, and so many along hextor 5.
    return [[0, 0], ...footprint].map(([ahead, aside]) =>
      this.system.fromAxial(
        q + ahead * STEP_Q[facing] + aside * STEP_Q[next],
        r + ahead * STEP_R[facing] + aside * STEP_R[next],
      ),
    );
  }

  /** @param {number[]} pair */
  #swap(pair) {
    return this.isFlat ? [pair[1], pair[0]] : pair;
  }

  /** @param {Hex} axial */
  #offsetOf(axial) {
    const [q, r] = this.#swap(axial);
    return this.#swap([this.shape.width * (q + r / 2), this.shape.rowPitch * r]);
  }

  /** @param {Hex} hex */
  axial(hex) {
    return this.system.toAxial(hex[0], hex[1]);
  }

  /**
   * @param {Hex} hex
   * @returns {Point}
   */
  center(hex) {
    const [x, y] = this.#offsetOf(this.axial(hex));
    return [this.origin[0] + x, this.origin[1] + y];
  }

  /**
   * The hex whose outline holds the point, on the map or not.
   * @param {Point} point
   */
  locate(point) {
    const { width, height, side, rowPitch } = this.shape;
    const [x, y] = this.#swap([point[0] - this.origin[0], point[1] - this.origin[1]]);
    let row = Math.floor(y / rowPitch);
    let column = Math.floor(x / width - row / 2 + 0.5);
    const across = x - width * (column + row / 2);
    if (y - row * rowPitch >= height / 2 - ((height - side) * Math.abs(across)) / width) {
      row += 1;
      if (across < 0) column -= 1;
    }
    const [q, r] = this.#swap([column, row]);
    return this.system.fromAxial(q, r);
  }

  /**
   * The hexes with their centres in a rectangle, thinned out to a coarser grid.
   * @param {Rect} rect
   * @param {number} stride the range from one to the next
   */
  hexesIn(rect, stride) {
    const { width, rowPitch } = this.shape;
    const [[x0, y0], [x1, y1]] = [0, 2].map((i) =>
      this.#swap([rect[i] - this.origin[0], rect[i + 1] - this.origin[1]]),
    );
    /** @param {number} least */
    const firstFrom = (least) => Math.ceil(least / stride) * stride;
    const hexes = [];
    for (let row = firstFrom(y0 / rowPitch); row <= y1 / rowPitch; row += stride) {
      const last = x1 / width - row / 2;
      for (let column = firstFrom(x0 / width - row / 2); column <= last; column += stride) {
        const [q, r] = this.#swap([column, row]);
        hexes.push(this.system.fromAxial(q, r));
      }
    }
    return hexes;
  }

  /**
   * @param {Hex} hex
   * @param {number} hextor
   */
  neighbor(hex, hextor) {
    const [q, r] = this.axial(hex);
    return this.system.fromAxial(q + STEP_Q[hextor], r + STEP_R[hextor]);
  }

  /**
   * The two ends of the edge between neighbours.
   * @param {Hex[]} between
   * @returns {Point[]}
   */
  edge([hex, other]) {
    const [x, y] = this.center(hex);
    const key = hexKey(this.copyNear(other, hex));
    const hextor = HEXTORS.findIndex((k) => hexKey(this.neighbor(hex, k)) === key);
    return this.side(hextor).map(([dx, dy]) => [x + dx, y + dy]);
  }

  /**
   * The two ends of the edge that faces a hextor, as offsets from the hex's centre.
   * @param {number} hextor
   */
  side(hextor) {
    return [this.corners[(hextor + 5) % 6], this.corners[hextor]];
  }
}

/**
 * A number that is unique to the hex, for use as a key.
 * @param {Hex} hex
 */
export function hexKey(hex) {
  return hex[0] * 2 ** 24 + hex[1];
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/**
 * @param {Point} point
 * @param {Point} offset
 */
export function moved([x, y], [dx, dy]) {
  return [x + dx, y + dy];
}

/**
 * Linear interpolation between two points.
 * @param {Point} a
 * @param {Point} b
 * @param {number} share 0 for `a`, 1 for `b`
 */
export function mix(a, b, share) {
  return [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
}

/**
 * The thing that is nearest to a point, or undefined if there are none.
 * @template T
 * @param {T[]} things
 * @param {(thing: T) => Point} placeOf
 * @param {Point} point
 */
export function nearest(things, placeOf, point) {
  let best;
  let least = Infinity;
  for (const thing of things) {
    const away = distance(placeOf(thing), point);
    if (away < least) [best, least] = [thing, away];
  }
  return best;
}

/**
 * The bounding box of the points, with a margin.
 * @param {Point[]} points
 * @param {number} margin
 * @returns {Rect}
 */
export function around(points, margin) {
  const rect = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    rect[0] = Math.min(rect[0], x);
    rect[1] = Math.min(rect[1], y);
    rect[2] = Math.max(rect[2], x);
    rect[3] = Math.max(rect[3], y);
  }
  return widen(rect, margin);
}

/**
 * @param {Rect} rect
 * @param {number} margin
 */
export function widen([x0, y0, x1, y1], margin) {
  return [x0 - margin, y0 - margin, x1 + margin, y1 + margin];
}

/** @param {Rect} rect */
export function middleOf(rect) {
  return mix(rect, rect.slice(2), 0.5);
}

/**
 * The part of a rectangle that is in another, which it must overlap.
 * @param {Rect} rect
 * @param {Rect} bounds
 */
export function clipped(rect, bounds) {
  return rect.map((edge, i) => (i < 2 ? Math.max : Math.min)(edge, bounds[i]));
}

/**
 * @param {Rect} a
 * @param {Rect} b
 */
export function overlap(a, b) {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

/**
 * @param {Rect} rect
 * @param {Point} point
 */
export function holds(rect, [x, y]) {
  return rect[0] <= x && x <= rect[2] && rect[1] <= y && y <= rect[3];
}
