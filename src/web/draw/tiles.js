// Draws the ground from a pyramid of square tiles, as web maps do. A tile is fetched and painted
// when it comes into view, and the least recently used are dropped.

import { newCanvas } from "../base/dom.js";
import { around, clipped, distance, middleOf, moved, widen } from "../geometry/grid.js";
import { View } from "../geometry/view.js";
import { paintFar } from "./ground-far.js";
import { paintNear } from "./ground-near.js";
import { Pen } from "./pen.js";

/**
 * @import {Rect} from "../geometry/grid.js"
 * @import {World} from "./world.js"
 *
 * @typedef {object} Place
 * @property {number} level the tile is painted at a zoom of 2 to this power
 * @property {number} column
 * @property {number} row
 *
 * @typedef {object} Tile
 * @property {Place} place
 * @property {HTMLCanvasElement} [picture]
 * @property {boolean} isStale it has no picture, or one of an older version
 * @property {boolean} isLoading
 * @property {boolean} [hasFailed] the last attempt to paint it failed
 */

const TILE_PIXELS = 384;
/** From this level up, tiles are painted hex by hex. */
const NEAR_LEVEL = 3;
const MOST_LOADING = 3;
/** The most pixels to keep in tiles that are out of view. Each takes four bytes. */
const SPARE_PIXELS = 24e6;
const RETRY_TIME = 3000;
/** How many coarser levels to search for a picture to show while a tile loads. */
const FALLBACK_LEVELS = 10;

/** @param {Place} place */
const nameOf = ({ level, column, row }) => `${level}/${column}/${row}`;

export class Tiles {
  /** @type {Map<string, Tile>} the least recently drawn first */
  #tiles = new Map();
  #loading = 0;
  #isBackingOff = false;

  /**
   * @param {World} world
   * @param {() => void} changed
   * @param {(error: unknown) => void} failed
   */
  constructor(world, changed, failed) {
    this.world = world;
    this.changed = changed;
    this.failed = failed;
  }

  get isBusy() {
    return this.#loading > 0;
  }

  /**
   * Marks tiles to be painted again. The old pictures stay on show until the new ones are ready.
   * @param {Rect} [rect] by default everywhere
   */
  invalidate(rect) {
    for (const tile of this.#tiles.values())
      tile.isStale ||= !rect || this.world.grid.shifts(rect, this.#rectOf(tile.place)).length > 0;
    this.changed();
  }

  /**
   * False if a tile in view has no picture of its own yet, or an old one that failed to be renewed.
   * @param {CanvasRenderingContext2D} context with no transform
   * @param {View} view in the canvas's own pixels
   * @param {number} zoom
   */
  draw(context, view, zoom) {
    const places = this.#placesIn(view.rect, Math.round(Math.log2(zoom)));
    /** @param {Place} place */
    const offCenter = (place) => distance(this.#centerOf(place), view.center);
    places.sort((a, b) => offCenter(a) - offCenter(b));
    let isComplete = true;
    for (const place of places) {
      const tile = this.#use(place);
      if (!tile.picture || tile.hasFailed) isComplete = false;
      if (tile.isStale && !tile.isLoading && this.#loading < MOST_LOADING && !this.#isBackingOff)
        this.#load(tile);
      if (!this.#drawPart(context, view, place, place)) this.#drawFallback(context, view, place);
    }
    this.#forgetAllBut(places.length);
    return isComplete;
  }

  /** @param {number} level */
  #sideOf(level) {
    return (TILE_PIXELS * this.world.grid.unit) / 2 ** level;
  }

  /**
   * @param {Place} place
   * @returns {Rect}
   */
  #rectOf({ level, column, row }) {
    const side = this.#sideOf(level);
    const [x, y] = this.world.grid.origin;
    return [x + column * side, y + row * side, x + (column + 1) * side, y + (row + 1) * side];
  }

  /** @param {Place} place */
  #centerOf(place) {
    return middleOf(this.#rectOf(place));
  }

  /**
   * The places of the tiles that cover the part of a rectangle that is on the map, or on its copies.
   * @param {Rect} rect
   * @param {number} level
   */
  #placesIn(rect, level) {
    const { grid } = this.world;
    const corners = grid
      .shifts(this.world.bounds, rect)
      .flatMap((shift) => [0, 2].map((i) => moved(this.world.bounds.slice(i), shift)));
    if (corners.length === 0) return [];
    const [left, top, right, bottom] = clipped(rect, around(corners, 0)).map((edge, i) =>
      Math.floor((edge - grid.origin[i % 2]) / this.#sideOf(level)),
    );
    const places = [];
    for (let row = top; row <= bottom; row++)
      for (let column = left; column <= right; column++) places.push({ level, column, row });
    return places;
  }

  /** @param {Place} place */
  #use(place) {
    const name = nameOf(place);
    const tile = this.#tiles.get(name) ?? { place, isStale: true, isLoading: false };
    this.#tiles.delete(name);
    this.#tiles.set(name, tile);
    return tile;
  }

  /** @param {number} inView how many of the latest must stay */
  #forgetAllBut(inView) {
    let pixels = 0;
    for (const [name, { picture, isLoading }] of [...this.#tiles].reverse().slice(inView)) {
      pixels += picture ? picture.width * picture.height : 0;
      if (!isLoading && (!picture || pixels > SPARE_PIXELS)) this.#tiles.delete(name);
    }
  }

  /**
   * Draws the part of a tile that covers a place. False if it has no picture.
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {Place} source
   * @param {Place} place at the same level or a closer one
   */
  #drawPart(context, view, source, place) {
    const picture = this.#tiles.get(nameOf(source))?.picture;
    if (!picture) return false;
    const parts = 2 ** (place.level - source.level);
    const part = picture.width / parts;
    const x = (place.column - source.column * parts) * part;
    const y = (place.row - source.row * parts) * part;
    // Rounding to whole pixels leaves no seams between tiles.
    const rect = this.#rectOf(place);
    const [left, top] = view.toScreen(rect).map(Math.round);
    const [right, bottom] = view.toScreen(rect.slice(2)).map(Math.round);
    context.drawImage(picture, x, y, part, part, left, top, right - left, bottom - top);
    return true;
  }

  /**
   * Fills the place of a tile that has no picture yet with the pictures of other levels.
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {Place} place
   */
  #drawFallback(context, view, place) {
    for (let up = 1; up <= FALLBACK_LEVELS; up++) {
      const [column, row] = [place.column, place.row].map((index) => Math.floor(index / 2 ** up));
      if (this.#drawPart(context, view, { level: place.level - up, column, row }, place)) break;
    }
    const inside = widen(this.#rectOf(place), -this.#sideOf(place.level) / 8);
    for (const closer of this.#placesIn(inside, place.level + 1))
      this.#drawPart(context, view, closer, closer);
  }

  /** @param {Place} place */
  async #paint(place) {
    const { world } = this;
    const isNear = place.level >= NEAR_LEVEL;
    // A tile is shown at up to √2 times its own zoom.
    const side = Math.ceil(TILE_PIXELS * (isNear ? Math.SQRT2 * Math.min(devicePixelRatio, 2) : 1));
    const context = newCanvas(side, side);
    context.scale(side / TILE_PIXELS, side / TILE_PIXELS);
    const scale = 2 ** place.level / world.grid.unit;
    const view = new View(this.#centerOf(place), scale, TILE_PIXELS, TILE_PIXELS);
    await (isNear ? paintNear : paintFar)(new Pen(context, view, world.grid), world);
    return context.canvas;
  }

  /** @param {Tile} tile */
  async #load(tile) {
    this.#loading++;
    tile.isLoading = true;
    tile.isStale = false;
    try {
      tile.picture = await this.#paint(tile.place);
      tile.hasFailed = false;
    } catch (error) {
      tile.isStale = tile.hasFailed = true;
      this.changed();
      this.failed(error);
      this.#isBackingOff = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_TIME));
      this.#isBackingOff = false;
    }
    this.#loading--;
    tile.isLoading = false;
    this.changed();
  }
}
