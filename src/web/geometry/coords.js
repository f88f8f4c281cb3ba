// Converts hexes between coordinate systems. The page does this itself, and does not ask the
// daemon, because it is needed at every move of the pointer.

/**
 * @typedef {number[]} Hex
 * @typedef {(first: number, second: number) => Hex} Conversion
 */

/** @type {Record<string, {fromAxial: Conversion, toAxial: Conversion}>} */
export const SYSTEMS = {
  axial: { fromAxial: (q, r) => [q, r], toAxial: (q, r) => [q, r] },
  cube: { fromAxial: (q, r) => [q, r, 0 - q - r], toAxial: (q, r) => [q, r] },
  xyz: { fromAxial: (q, r) => [q, 0 - q - r, r], toAxial: (q, s) => [q, 0 - q - s] },
  "odd-r": offsetRows(0),
  "even-r": offsetRows(1),
  "odd-q": offsetColumns(0),
  "even-q": offsetColumns(1),
  "doubled-width": { fromAxial: (q, r) => [2 * q + r, r], toAxial: (x, r) => [(x - r) / 2, r] },
  "doubled-height": { fromAxial: (q, r) => [q, 2 * r + q], toAxial: (q, y) => [q, (y - q) / 2] },
  canon: { fromAxial: (q, r) => [q, q + r], toAxial: (q, y) => [q, y - q] },
  user: offsetColumns(1),
  "stairs-down-pointy": {
    fromAxial: (q, r) => [2 * q + r, 0 - q],
    toAxial: (x, y) => [0 - y, x + 2 * y],
  },
  "diamond-down-pointy": { fromAxial: (q, r) => [q + r, 0 - q], toAxial: (x, y) => [0 - y, x + y] },
  "stairs-right-flat": {
    fromAxial: (q, r) => [0 - r, q + 2 * r],
    toAxial: (x, y) => [2 * x + y, 0 - x],
  },
  "diamond-right-flat": { fromAxial: (q, r) => [0 - r, q + r], toAxial: (x, y) => [x + y, 0 - x] },
  "diamond-down-flat": { fromAxial: (q, r) => [q + r, r], toAxial: (x, y) => [x - y, y] },
};

/**
 * @param {number} bias 1 if the even rows are the shifted ones
 * @returns {typeof SYSTEMS[string]}
 */
function offsetRows(bias) {
  return {
    fromAxial: (q, r) => [q + Math.floor((r + bias) / 2), r],
    toAxial: (x, r) => [x - Math.floor((r + bias) / 2), r],
  };
}

/**
 * @param {number} bias 1 if the even columns are the shifted ones
 * @returns {typeof SYSTEMS[string]}
 */
function offsetColumns(bias) {
  return {
    fromAxial: (q, r) => [q, r + Math.floor((q + bias) / 2)],
    toAxial: (q, y) => [q, y - Math.floor((q + bias) / 2)],
  };
}

/**
 * @param {Hex | null | undefined} a
 * @param {Hex | null | undefined} b
 */
export function sameHex(a, b) {
  return a?.[0] === b?.[0] && a?.[1] === b?.[1];
}
