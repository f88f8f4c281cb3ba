// Chooses the colours and symbols of terrains and barriers from palette.json, which `hexmap render`
// uses too, and shades the ground by its slope (hill shading).

import { newCanvas } from "../base/dom.js";

/**
 * @typedef {{color?: string, cost?: number | null, opaque?: boolean, height?: number, cover?: number}} Kind a terrain or a barrier
 * @typedef {{path: Path2D, color: string, width?: number}} Mark filled if it has no width
 * @typedef {{color: string, rgb: number[], marks: Mark[], oneIn: number, isHatched: boolean}} Look
 * @typedef {Omit<Look, "color"> & {name: string, isOwn: boolean}} Wish the look that a terrain would have alone
 *
 * @typedef {object} Family the terrains whose names match a regular expression
 * @property {string} names
 * @property {string} color
 * @property {{path: string, color: string, width?: number}[]} [symbol]
 * @property {number} [one_in]
 */

/** @type {{families: Family[], passable: string[], impassable: string[], colors: Record<string, string>}} */
const palette = await (await fetch(new URL("palette.json", import.meta.url))).json();

export const COLORS = palette.colors;

/** These four are the same in src/tool/render/palette.c. */
const DISTINCT = 36;
const TRIES = 48;
const MOST_COMPARED = 128;
const STRIDES = [73, 127, 181];
const HATCH_PIXELS = 12;

const onePixel = newCanvas(1, 1, { willReadFrequently: true });

/**
 * Has the browser parse a CSS colour, by painting a pixel with it.
 * @param {string | undefined} color as a map gives it, so perhaps not a colour at all
 * @param {string} otherwise
 */
function toRgb(color, otherwise) {
  onePixel.fillStyle = otherwise;
  onePixel.fillRect(0, 0, 1, 1);
  onePixel.fillStyle = color ?? otherwise;
  onePixel.fillRect(0, 0, 1, 1);
  return [...onePixel.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

/** @param {number[]} rgb */
export function cssColor(rgb) {
  return `rgb(${rgb.join(" ")})`;
}

/** @type {Map<string, string>} */
const parsed = new Map();

/**
 * @param {string | undefined} color as a map gives it
 * @param {string} otherwise
 */
export function colorOr(color, otherwise) {
  const key = `${otherwise} ${color}`;
  if (!parsed.has(key)) parsed.set(key, cssColor(toRgb(color, otherwise)));
  return /** @type {string} */ (parsed.get(key));
}

/** @param {string} color as #rrggbb */
function channelsOf(color) {
  return [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
}

/**
 * Tries colours ever farther from the wanted one, until one is distinct from those that are taken.
 * If none is, it gives the most distinct.
 * @param {number[]} wanted
 * @param {number[][]} taken
 * @param {number} [apart] the distance that is enough. Thin lines need more than hexes do.
 */
function distinctColor(wanted, taken, apart = DISTINCT) {
  const others = taken.slice(-MOST_COMPARED);
  let [best, widest] = [wanted, -1];
  for (let attempt = 0; attempt < TRIES && widest < apart ** 2; attempt++) {
    const rgb = wanted.map((value, channel) => {
      const scatter = (((taken.length + attempt) * STRIDES[channel]) % 241) - 120;
      return Math.min(Math.max(value + Math.trunc((scatter * attempt) / TRIES), 0), 255);
    });
    let gap = Infinity;
    for (const [r, g, b] of others)
      gap = Math.min(gap, (r - rgb[0]) ** 2 + (g - rgb[1]) ** 2 + (b - rgb[2]) ** 2);
    if (gap > widest) [best, widest] = [rgb, gap];
  }
  return best;
}

const families = palette.families.map((family) => ({
  ...family,
  pattern: new RegExp(family.names, "i"),
  marks: (family.symbol ?? []).map((mark) => ({ ...mark, path: new Path2D(mark.path) })),
}));

/**
 * Gives a function that finds a terrain's look. Terrains choose in the order of their names. Of
 * those that the map gives the same colour, the first keeps it, and the others choose last.
 * @param {Map<string, Kind>} terrains
 * @param {string} [hidden] the terrain that is drawn as fog
 * @returns {(name: string) => Look}
 */
export function terrainLooks(terrains, hidden) {
  /** @type {Map<string, Look>} */
  const looks = new Map();
  /** @type {number[][]} */
  const taken = [];
  /** @type {(name: string, place: number) => Wish} */
  const wishOf = (name, place) => {
    const { color, cost } = terrains.get(name) ?? {};
    const family = families.find(({ pattern }) => pattern.test(name === hidden ? "fog" : name));
    const spare = cost === null ? palette.impassable : palette.passable;
    const usual = family?.color ?? spare[place % spare.length];
    const isOwn = color !== undefined && CSS.supports("color", color);
    const { marks = [], one_in: oneIn = 1 } = family ?? {};
    const rgb = isOwn ? toRgb(color, usual) : channelsOf(usual);
    return { name, isOwn, rgb, marks, oneIn, isHatched: cost === null };
  };
  /** @type {(wish: Wish, rgb?: number[]) => Look} */
  const grant = (wish, rgb = distinctColor(wish.rgb, taken)) => {
    const look = { ...wish, rgb, color: cssColor(rgb) };
    taken.push(rgb);
    looks.set(wish.name, look);
    return look;
  };

  const wishes = [...terrains.keys()].sort().map(wishOf);
  const given = new Set();
  for (const wish of wishes.filter(({ isOwn }) => isOwn)) {
    if (!given.has(String(wish.rgb))) grant(wish, wish.rgb);
    given.add(String(wish.rgb));
  }
  for (const wish of wishes) if (!wish.isOwn) grant(wish);
  for (const wish of wishes) if (!looks.has(wish.name)) grant(wish);
  // A reply can name a terrain that was added after the description was fetched.
  return (name) => looks.get(name) ?? grant(wishOf(name, looks.size));
}

/**
 * Each barrier's colour. One that has none of its own is kept distinct from the others.
 * @param {Record<string, Kind>} barriers
 */
export function barrierColorsOf(barriers) {
  /** @type {number[][]} */
  const taken = [];
  return new Map(
    Object.entries(barriers).map(([name, { color, cost }]) => {
      const usual = cost === null ? COLORS.impassable_barrier : COLORS.passable_barrier;
      const rgb = color
        ? toRgb(color, usual)
        : distinctColor(channelsOf(usual), taken, 2 * DISTINCT);
      taken.push(rgb);
      return [name, cssColor(rgb)];
    }),
  );
}

/**
 * The diagonal stripes of impassable ground. A light one beside each dark one shows on any colour.
 * @param {CanvasRenderingContext2D} context
 */
export function hatching(context) {
  const tile = newCanvas(HATCH_PIXELS, HATCH_PIXELS);
  [`${COLORS.shadow}60`, `${COLORS.sunlight}28`].forEach((color, stripe) => {
    tile.fillStyle = color;
    for (let y = 0; y < HATCH_PIXELS; y++)
      for (const x of [2 * stripe, 2 * stripe + 1])
        tile.fillRect((HATCH_PIXELS - y + x) % HATCH_PIXELS, y, 1, 1);
  });
  return /** @type {CanvasPattern} */ (context.createPattern(tile.canvas, "repeat"));
}

/** The direction towards the light, which comes from the top left. */
export const LIGHT = [-0.6, -0.8];
const SUNLIGHT = toRgb(COLORS.sunlight, "white");
const SHADOW = toRgb(COLORS.shadow, "black");

/**
 * How much sunlight to mix into the ground; a negative amount is shadow. The slope and the height
 * are in terraces, the steps that the relief is drawn with.
 * @param {number} slope the drop towards the light, from one hex to the next
 * @param {number} height above the lowest ground, which is not shaded, so that a sea looks flat
 */
export function shadeOf(slope, height) {
  return height <= 0 ? 0 : Math.max(-0.3, Math.min(0.3, 0.12 * slope + 0.008 * height));
}

/**
 * One channel of a colour, with sunlight or shadow mixed in.
 * @param {number[]} rgb
 * @param {number} channel
 * @param {number} shade
 */
export function shaded(rgb, channel, shade) {
  const towards = shade > 0 ? SUNLIGHT : SHADOW;
  return Math.round(rgb[channel] + (towards[channel] - rgb[channel]) * Math.abs(shade));
}
