// Owns the map's canvas, and redraws it at most once a frame, when something has changed.

import { View } from "../geometry/view.js";
import { traffic } from "../net/traffic.js";
import { Camera } from "./camera.js";
import { Pen } from "./pen.js";
import { Tiles } from "./tiles.js";

/**
 * @import {World} from "./world.js"
 *
 * @typedef {object} StageOwner
 * @property {(pen: Pen) => void} draw draws what lies on top of the ground
 * @property {() => void} moved called whenever the camera moves
 * @property {() => void} glided called at each frame of a glide
 * @property {(error: unknown) => void} failed
 */

const FRAME_TIME = 16;

export class Stage {
  /** @type {Tiles | null} */
  tiles = null;
  #isDue = false;
  #lastFrame = 0;
  /** @type {((hasFailed: boolean) => void) | null} set while ground in view is missing */
  #endWait = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {StageOwner} owner
   */
  constructor(canvas, owner) {
    this.canvas = canvas;
    this.owner = owner;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.camera = new Camera(() => {
      this.redraw();
      owner.moved();
    });
    this.#measure();
    new ResizeObserver(() => {
      this.#measure();
      this.#draw();
    }).observe(canvas);
  }

  /** @param {World | null} world */
  show(world) {
    /** @param {World | null | undefined} each */
    const placing = (each) =>
      JSON.stringify([each?.client.name, each?.description.layout, each?.grid.wrap]);
    if (world && this.tiles && placing(world) === placing(this.tiles.world)) {
      this.tiles.world = world;
      this.tiles.invalidate();
    } else {
      this.tiles = world && new Tiles(world, () => this.redraw(), this.owner.failed);
    }
    if (world) Object.assign(this.camera, { bounds: world.bounds, grid: world.grid });
    this.redraw();
  }

  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    this.canvas.ariaBusy = "true";
    requestAnimationFrame((now) => {
      this.#isDue = false;
      if (this.camera.advance(Math.min(now - this.#lastFrame, 3 * FRAME_TIME))) this.owner.glided();
      this.#lastFrame = now;
      this.#draw();
      this.canvas.ariaBusy = String(this.#isDue || Boolean(this.tiles?.isBusy));
    });
  }

  #measure() {
    this.camera.width = Math.max(this.canvas.clientWidth, 1);
    this.camera.height = Math.max(this.canvas.clientHeight, 1);
  }

  /**
   * Missing ground counts as one request, which can be slow although none of its tiles' is.
   * @param {boolean} isComplete
   */
  #waitForGround(isComplete) {
    if (isComplete) this.#endWait?.(false);
    this.#endWait = isComplete ? null : (this.#endWait ?? traffic.begin());
  }

  #draw() {
    const { canvas, context, camera, tiles } = this;
    const ratio = devicePixelRatio;
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * ratio));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    const view = new View(camera.center, camera.scale * ratio, width, height);
    this.#waitForGround(tiles?.draw(context, view, camera.zoom) ?? true);
    if (!tiles) return;
    context.scale(ratio, ratio);
    this.owner.draw(new Pen(context, camera, tiles.world.grid));
  }
}
