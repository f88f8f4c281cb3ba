// The colours and symbols of terrains and barriers, and the light on the ground.

import { newCanvas } from "./dom.js";

/**
 * @typedef {{color?: string, cost?: number | null}} Kind a terrain or a barrier
 * @typedef {{path: Path2D, color: string, width: number}} Mark filled if its width is 0
 * @typedef {{color: string, rgb: number[], marks: Mark[], oneIn: number}} Look
 */

/** @type {(outline: string, color: string, width?: number) => Mark} */
const mark = (outline, color, width = 0) => ({ path: new Path2D(outline), color, width });

/** @type {(x: number, y: number) => string} */
const fir = (x, y) => `M${x} ${y}l11 16h-5l9 15h-30l9-15h-5z`;
/** @type {(x: number, y: number) => string} */
const litSideOfFir = (x, y) => `M${x} ${y}v31h-15l9-15h-5z`;

/**
 * What a terrain's name suggests. The marks are drawn in a hex 100 wide, in translucent black and
 * white so that they suit any colour.
 * @type {{names: RegExp, color: string, marks?: Mark[], oneIn?: number}[]}
 */
const FAMILIES = [
  {
    names: /forest|wood|tree|jungle/i,
    color: "#56965a",
    marks: [
      mark(fir(0, -38) + fir(-19, -6) + fir(19, -3), "#04240f70"),
      mark(litSideOfFir(0, -38) + litSideOfFir(-19, -6) + litSideOfFir(19, -3), "#dcffb440"),
    ],
  },
  {
    names: /mountain|peak/i,
    color: "#978d82",
    marks: [
      mark("M-5-32l21 33l7-9l16 30h-38l6-22z", "#1b223858"),
      mark("M-5-32l12 32l-6 22h-39z", "#ffffff70"),
      mark("M-38 22l33-54", "#1b223840", 2),
    ],
  },
  {
    names: /hill|rough/i,
    color: "#b5b077",
    marks: [mark("M-30 0q16-26 32 0M-2 18q16-26 32 0", "#3a300c50", 4)],
  },
  {
    names: /marsh|swamp|bog/i,
    color: "#7fa88a",
    marks: [mark("M-28 0h26M-15-5v-17M-22-5l-4-11M-8-5l4-11M2 24h26M15 19v-16", "#0b302860", 3.5)],
  },
  {
    names: /farm|field|crop/i,
    color: "#d9c96f",
    marks: [mark("M-33-9l38-22M-31 8l55-32M-24 23l55-32M-5 31l38-22", "#5a460834", 4)],
  },
  {
    names: /town|city|village/i,
    color: "#cf8f6c",
    marks: [
      mark("M-30-8h23v15h-23zM6-17h22v15h-22zM-5 17h24v15h-24z", "#fff6e4e0"),
      mark("M-34-8l15.5-14l15.5 14zM2-17l15-14l15 14zM-9 17l16-14l16 14z", "#4a1408a0"),
    ],
  },
  {
    names: /\bsea\b|ocean/i,
    color: "#3f7fae",
    marks: [mark("M-26 2q13 10 26-4q13 14 26 4", "#ffffff30", 4)],
    oneIn: 9,
  },
  { names: /shallow|river|ford/i, color: "#74bbd8" },
  { names: /water|lake/i, color: "#4f93c0" },
  { names: /sand|beach|desert/i, color: "#ecdda8" },
  { names: /snow|\bice\b/i, color: "#eef1f4" },
  { names: /rock|stone|wall/i, color: "#77716c" },
  { names: /grass|plain|meadow|clear/i, color: "#a3c873" },
];

const probe = newCanvas(1, 1, { willReadFrequently: true });

/**
 * @param {string | undefined} color as a map gives it, so perhaps not a colour at all
 * @param {string} otherwise
 */
function toRgb(color, otherwise) {
  probe.fillStyle = otherwise;
  probe.fillRect(0, 0, 1, 1);
  probe.fillStyle = color ?? otherwise;
  probe.fillRect(0, 0, 1, 1);
  return [...probe.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

/** @param {number[]} rgb */
export function cssColor(rgb) {
  return `rgb(${rgb.join(" ")})`;
}

/**
 * For a terrain that nothing else gives a colour: earthy, and darker the more it costs.
 * @param {string} name
 * @param {Kind} terrain
 */
function inventColor(name, { cost = 1 }) {
  const hash = [...name].reduce((sum, letter) => (sum * 61 + letter.charCodeAt(0) * 37) % 997, 0);
  if (cost === null) return `hsl(${190 + (hash % 50)} 20% ${38 + (hash % 11)}%)`;
  return `hsl(${35 + (hash % 125)} 36% ${Math.max(70 - 10 * Math.log2(cost), 40) + (hash % 5)}%)`;
}

/**
 * @param {string} name
 * @param {Kind} terrain
 * @returns {Look}
 */
export function terrainLook(name, terrain) {
  const family = FAMILIES.find(({ names }) => names.test(name));
  const rgb = toRgb(terrain.color, family?.color ?? inventColor(name, terrain));
  return { color: cssColor(rgb), rgb, marks: family?.marks ?? [], oneIn: family?.oneIn ?? 1 };
}

/** @param {Kind} barrier */
export function barrierColor({ color, cost }) {
  return cssColor(toRgb(color, cost === null ? "#4a423c" : "#4f9fcb"));
}

/** Towards the light, which comes from the top left. */
export const LIGHT = [-0.6, -0.8];
const SUNLIGHT = [255, 251, 224];
const SHADOW = [20, 32, 60];

/**
 * How much sunlight, or below 0 shadow, to mix into the ground. Both are in terraces.
 * @param {number} slope the drop towards the light, from one hex to the next
 * @param {number} height above the lowest ground, which lies flat right up to its banks
 */
export function shadeOf(slope, height) {
  return height <= 0 ? 0 : Math.max(-0.3, Math.min(0.3, 0.12 * slope + 0.008 * height));
}

/**
 * @param {number[]} rgb
 * @param {number} channel
 * @param {number} shade
 */
export function shaded(rgb, channel, shade) {
  const towards = shade > 0 ? SUNLIGHT : SHADOW;
  return Math.round(rgb[channel] + (towards[channel] - rgb[channel]) * Math.abs(shade));
}
