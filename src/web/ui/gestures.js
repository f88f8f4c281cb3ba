// Turns the mouse, fingers and keys into moves of the camera, and into a tool's hovers, clicks
// and drags.

import { PAN_TIME } from "../draw/camera.js";
import { distance, mix } from "../geometry/grid.js";

/**
 * @import {Camera} from "../draw/camera.js"
 * @import {Point} from "../geometry/grid.js"
 *
 * @typedef {(point: Point) => void} Drag
 * @typedef {object} Pointing Its points are in the layout's space.
 * @property {(point: Point | null) => void} hover
 * @property {(point: Point) => void} click
 * @property {(point: Point) => Drag | null} grab null leaves the drag to pan the map
 */

const CLICK_PIXELS = 5;
const KEY_PIXELS = 120;
/** A drag that rested this many milliseconds before its release does not glide on. */
const REST_TIME = 60;
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @type {Record<string, number>} */
const DOUBLINGS = { "+": 0.75, "=": 0.75, "-": -0.75, _: -0.75 };

export class Gestures {
  /** @type {Map<number, Point>} where each pressed pointer is */
  #pressed = new Map();
  /** @type {Drag | null} */
  #drag = null;
  /** @type {Point | null} where a press began, while it may still be a click */
  #clickAt = null;
  /** @type {Point | null} */
  #hoverAt = null;
  #velocity = [0, 0];
  #movedAt = 0;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Pointing} pointing
   */
  constructor(canvas, camera, pointing) {
    this.canvas = canvas;
    this.camera = camera;
    this.pointing = pointing;
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = canvas.onpointercancel = (event) => this.#release(event);
    canvas.onpointerleave = canvas.onblur = () => this.#hover(null);
    canvas.onkeydown = (event) => this.#key(event);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  /** Call when the map has moved under a still pointer. */
  hoverAgain() {
    if (this.#hoverAt) this.#hover(this.#hoverAt);
  }

  /** @param {Point | null} pixel */
  #hover(pixel) {
    this.#hoverAt = pixel;
    this.pointing.hover(pixel && this.camera.toLayout(pixel));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const pixel = [event.offsetX, event.offsetY];
    this.canvas.setPointerCapture(event.pointerId);
    this.camera.stop();
    this.#pressed.set(event.pointerId, pixel);
    this.#velocity = [0, 0];
    const isPlain = this.#pressed.size === 1 && event.button === 0 && !event.shiftKey;
    this.#clickAt = isPlain ? pixel : null;
    this.#drag = isPlain ? this.pointing.grab(this.camera.toLayout(pixel)) : null;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const pixel = [event.offsetX, event.offsetY];
    const before = this.#pressed.get(event.pointerId);
    if (!before) return this.#hover(pixel);
    if (this.#clickAt && distance(this.#clickAt, pixel) < CLICK_PIXELS) return;
    this.#clickAt = null;
    this.#hoverAt = null;
    this.#pressed.set(event.pointerId, pixel);

    const other = [...this.#pressed].find(([id]) => id !== event.pointerId);
    if (other) this.#pinch(before, pixel, other[1]);
    else if (this.#drag) this.#drag(this.camera.toLayout(pixel));
    else this.#pan([pixel[0] - before[0], pixel[1] - before[1]], event.timeStamp);
  }

  /**
   * @param {Point} pixels
   * @param {number} time
   */
  #pan(pixels, time) {
    const elapsed = Math.max(time - this.#movedAt, 8);
    this.#velocity = mix(this.#velocity, [pixels[0] / elapsed, pixels[1] / elapsed], 0.5);
    this.#movedAt = time;
    this.camera.pan(pixels);
  }

  /**
   * @param {Point} before where the finger that moved was
   * @param {Point} after
   * @param {Point} other
   */
  #pinch(before, after, other) {
    const growth = Math.max(distance(after, other), 1) / Math.max(distance(before, other), 1);
    this.camera.pan([(after[0] - before[0]) / 2, (after[1] - before[1]) / 2]);
    this.camera.magnify(Math.log2(growth), mix(after, other, 0.5));
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (!this.#pressed.delete(event.pointerId)) return;
    if (this.#clickAt && event.type === "pointerup")
      this.pointing.click(this.camera.toLayout(this.#clickAt));
    else if (this.#pressed.size === 0 && event.timeStamp - this.#movedAt < REST_TIME)
      this.camera.glidePan(mix([0, 0], this.#velocity, PAN_TIME));
    this.#clickAt = this.#drag = null;
    if (event.pointerType === "mouse") this.#hoverAt = [event.offsetX, event.offsetY];
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    // A pinch on a touchpad comes as small turns of the wheel with Control held.
    const doublings = -pixels / (event.ctrlKey ? 60 : 240);
    this.camera.glideMagnify(Math.min(Math.max(doublings, -1), 1), [event.offsetX, event.offsetY]);
  }

  /** The click lands where a glide was going, however soon the key follows the arrows. */
  #clickMiddle() {
    this.camera.finish();
    this.pointing.click(this.camera.center);
  }

  /**
   * For someone using the keyboard, the middle of the view acts as the pointer.
   * @param {KeyboardEvent} event
   */
  #key(event) {
    const { camera } = this;
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const stride = event.shiftKey ? camera.zoom / 2 : KEY_PIXELS;
    if (key in ARROWS) camera.glidePan(mix([0, 0], ARROWS[key], stride));
    else if (key in DOUBLINGS) camera.glideMagnify(DOUBLINGS[key]);
    else if (key === "0") camera.showWhole();
    else if (key === "Enter" || key === " ") this.#clickMiddle();
    else return;
    event.preventDefault();
    this.#hover(camera.middle);
  }
}
