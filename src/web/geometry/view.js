// Converts between points in a map's layout and the pixels of a rectangle that shows part of it.

/** @import {Point, Rect} from "./grid.js" */

export class View {
  /**
   * @param {Point} center
   * @param {number} scale pixels in one unit of the layout
   * @param {number} width in pixels
   * @param {number} height
   */
  constructor(center, scale, width, height) {
    this.center = center;
    this.scale = scale;
    this.width = width;
    this.height = height;
  }

  /** @param {Point} point */
  toScreen([x, y]) {
    const { center, scale, width, height } = this;
    return [(x - center[0]) * scale + width / 2, (y - center[1]) * scale + height / 2];
  }

  /** @param {Point} pixel */
  toLayout([x, y]) {
    const { center, scale, width, height } = this;
    return [(x - width / 2) / scale + center[0], (y - height / 2) / scale + center[1]];
  }

  /** @returns {Rect} */
  get rect() {
    return [...this.toLayout([0, 0]), ...this.toLayout([this.width, this.height])];
  }

  /** @returns {Point} */
  get middle() {
    return [this.width / 2, this.height / 2];
  }
}
