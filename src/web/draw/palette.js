// Chooses the colours and symbols of terrains and barriers from palette.json, which `hexmap render`
// uses too, and shades the ground by its slope (hill shading).

import { newCanvas } from "../base/dom.js";

/**
 * @typedef {{color?: string, cost?: number | null}} Kind a terrain or a barrier
 * @typedef {{path: Path2D, color: string, width?: number}} Mark filled if it has no width
 * @typedef {{color: string, rgb: number[], marks: Mark[], oneIn: number}} Look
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

/**
 * @param {string} name
 * @param {Kind} terrain
 * @param {number} position of its name among the map's, sorted; it picks a colour if nothing else does
 * @returns {Look}
 */
export function terrainLook(name, terrain, position) {
  const family = palette.families.find(({ names }) => new RegExp(names, "i").test(name));
  const spare = terrain.cost === null ? palette.impassable : palette.passable;
  const rgb = toRgb(terrain.color, family?.color ?? spare[position % spare.length]);
  const marks = (family?.symbol ?? []).map((mark) => ({ ...mark, path: new Path2D(mark.path) }));
  return { color: cssColor(rgb), rgb, marks, oneIn: family?.one_in ?? 1 };
}

/** @param {Kind} barrier */
export function barrierColor({ color, cost }) {
  return cssColor(
    toRgb(color, cost === null ? COLORS.impassable_barrier : COLORS.passable_barrier),
  );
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
