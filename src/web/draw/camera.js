// The view that the user pans and zooms. It stays over the map or a copy of it, and glides by exponential easing.

import { middleOf, mix } from "../geometry/grid.js";
import { View } from "../geometry/view.js";

/** @import {Grid, Point} from "../geometry/grid.js" */

const CLOSEST_ZOOM = 180;
/** A glide's time constant: in this many milliseconds it covers 63% of the way that is left. */
export const PAN_TIME = 160;
const ZOOM_TIME = 70;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Camera extends View {
  bounds = [0, 0, 1, 1];
  /** @type {Grid | null} */
  grid = null;
  #panLeft = [0, 0];
  #doublingsLeft = 0;
  #anchor = [0, 0];

  /** @param {() => void} moved */
  constructor(moved) {
    super([0, 0], 1, 1, 1);
    this.moved = moved;
  }

  get unit() {
    return this.grid?.unit ?? 1;
  }

  /** Pixels from one hex to the next. */
  get zoom() {
    return this.scale * this.unit;
  }

  /** The zoom that just shows the whole map. */
  get wholeZoom() {
    const [x0, y0, x1, y1] = this.bounds;
    const scale = Math.min(this.width / (x1 - x0), this.height / (y1 - y0));
    return Math.min(scale * this.unit, CLOSEST_ZOOM / 2);
  }

  get mapCenter() {
    return middleOf(this.bounds);
  }

  /**
   * @param {Point} center
   * @param {number} zoom
   */
  jumpTo(center, zoom) {
    this.stop();
    this.#setZoom(zoom);
    this.#setCenter(center);
  }

  showWhole() {
    this.jumpTo(this.mapCenter, 0.97 * this.wholeZoom);
  }

  /** @param {number} zoom */
  #setZoom(zoom) {
    this.scale = clamp(zoom, this.wholeZoom / 2, CLOSEST_ZOOM) / this.unit;
  }

  /** @param {Point} center */
  #setCenter(center) {
    const [x0, y0, x1, y1] = this.bounds;
    const [x, y] = this.grid?.pointNear(center, this.mapCenter) ?? center;
    this.center = [clamp(x, x0, x1) + (center[0] - x), clamp(y, y0, y1) + (center[1] - y)];
    this.moved();
  }

  /** @param {Point} pixels how far the map moves on the screen */
  pan([dx, dy]) {
    this.#setCenter([this.center[0] - dx / this.scale, this.center[1] - dy / this.scale]);
  }

  /**
   * @param {number} doublings
   * @param {Point} anchor the pixel that stays put
   */
  magnify(doublings, anchor) {
    const held = this.toLayout(anchor);
    this.#setZoom(this.zoom * 2 ** doublings);
    const [x, y] = this.toScreen(held);
    this.pan([anchor[0] - x, anchor[1] - y]);
  }

  /** @param {Point} pixels */
  glidePan([dx, dy]) {
    this.#panLeft = [this.#panLeft[0] + dx, this.#panLeft[1] + dy];
    this.moved();
  }

  /**
   * @param {number} doublings
   * @param {Point} [anchor]
   */
  glideMagnify(doublings, anchor = this.middle) {
    this.#doublingsLeft += doublings;
    this.#anchor = anchor;
    this.moved();
  }

  /** Goes at once to where a glide would end. */
  finish() {
    this.advance(Infinity);
  }

  stop() {
    this.#panLeft = [0, 0];
    this.#doublingsLeft = 0;
  }

  /**
   * Moves a glide on by one frame. Gives false if the camera is not gliding.
   * @param {number} elapsed milliseconds
   */
  advance(elapsed) {
    const panLeft = Math.hypot(...this.#panLeft);
    if (panLeft === 0 && this.#doublingsLeft === 0) return false;
    /** @type {(time: number, isNearlyDone: boolean) => number} */
    const share = (time, isNearlyDone) =>
      isNearlyDone || reducedMotion.matches ? 1 : 1 - Math.exp(-elapsed / time);

    const pixels = mix([0, 0], this.#panLeft, share(PAN_TIME, panLeft < 1));
    const doublings = this.#doublingsLeft * share(ZOOM_TIME, Math.abs(this.#doublingsLeft) < 0.004);
    this.#panLeft = [this.#panLeft[0] - pixels[0], this.#panLeft[1] - pixels[1]];
    this.#doublingsLeft -= doublings;
    this.pan(pixels);
    this.magnify(doublings, this.#anchor);
    return true;
  }
}
