// Draws a map's markers, with as many of their names as fit without overlapping.

import { sameHex } from "../geometry/coords.js";
import { overlap } from "../geometry/grid.js";
import { COLORS, colorOr } from "./palette.js";
import { INK } from "./pen.js";

/**
 * @import {Hex} from "../geometry/coords.js"
 * @import {Grid, Rect} from "../geometry/grid.js"
 * @import {Pen} from "./pen.js"
 */

/** Markers are left out at a zoom where a view would hold more than this on average. */
const MOST_IN_VIEW = 70;
const MOST_DRAWN = 400;
const LONGEST_NAME = 40;

export class Markers {
  /**
   * @param {Grid} grid
   * @param {Record<string, {hex: Hex, color?: string}>} markers
   * @param {number} hexCount
   */
  constructor(grid, markers, hexCount) {
    this.hexCount = hexCount;
    this.all = Object.entries(markers).map(([name, { hex, color }]) => ({
      name,
      label: name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name,
      hex,
      color: colorOr(color, COLORS.marker),
      point: grid.center(hex),
    }));
  }

  /** @param {Hex} hex */
  namesAt(hex) {
    return this.all.filter((marker) => sameHex(marker.hex, hex)).map(({ name }) => name);
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { view, zoom } = pen;
    const shareInView = Math.min((view.width * view.height) / zoom ** 2 / this.hexCount, 1);
    if (zoom < 20 && this.all.length * shareInView > MOST_IN_VIEW) return;

    const shown = this.all
      .filter(({ point }) => pen.pixelsOf(point).length > 0)
      .slice(0, MOST_DRAWN);
    for (const { point, color } of shown) pen.dot(point, pen.size(0.11, 2, 5), color);

    /** @type {Rect[]} */
    const taken = [];
    pen.setFont(zoom < 14 ? 11 : 12.5);
    const labels = shown.flatMap(({ label, point }) =>
      pen.pixelsOf(point).map(([x, top]) => ({ label, x, top })),
    );
    for (const { label, x, top } of labels) {
      const y = top + pen.size(0.3, 4, 15) + 11;
      const reach = pen.context.measureText(label).width / 2 + 3;
      const rect = [x - reach, y - 8, x + reach, y + 8];
      if (taken.some((other) => overlap(rect, other))) continue;
      taken.push(rect);
      pen.text([x, y], label, INK.white, "#101828c0");
    }
  }
}
