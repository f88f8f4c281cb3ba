// Holds what the page knows of the open map: its description, and a coarse sample of its ground.
// The hexes themselves stay in the daemon.

import { Grid, holds, middleOf, nearest, widen } from "../geometry/grid.js";
import { Markers } from "./markers.js";
import { barrierColorsOf, terrainLooks } from "./palette.js";
import { Roads } from "./roads.js";

/**
 * @import {Hex} from "../geometry/coords.js"
 * @import {Layout, Point, Rect} from "../geometry/grid.js"
 * @import {View} from "../geometry/view.js"
 * @import {Wrap} from "../geometry/wrap.js"
 * @import {MapClient} from "../net/api.js"
 * @import {Kind} from "./palette.js"
 * @import {Road} from "./roads.js"
 *
 * @typedef {{extends?: string, rotate_cost?: number, footprint?: Hex[]}} Profile
 *
 * @typedef {object} Description
 * @property {number} version
 * @property {number} hex_count
 * @property {string} coords
 * @property {Layout} layout
 * @property {Rect} bounds
 * @property {Wrap} [wrap]
 * @property {number} eye
 * @property {number} [max_cover]
 * @property {string} [hidden] the terrain of hexes that are not revealed
 * @property {Record<string, Kind>} terrains
 * @property {Record<string, Kind>} [barriers]
 * @property {Record<string, Road>} [roads]
 * @property {Record<string, {hex: Hex, color?: string}>} [markers]
 * @property {Record<string, Profile>} [profiles]
 *
 * @typedef {object} Overview
 * @property {string[]} palette
 * @property {(number | null)[][]} terrains
 * @property {(number | null)[][]} elevations
 *
 * @typedef {Overview & {rect: Rect, isRough: boolean}} Sample
 *
 * @typedef {(right: number, down: number) => Hex} HexPicker gives a passable hex near an offset, in hexes, from the middle of the view
 */

const SAMPLE_SIDE = 64;
/** The most steps that the whole range of elevations is drawn with. */
const TERRACES = 12;
const PICK_RADIUS = 16;
/** A map is sparse if its hexes cover less than this share of its bounds. */
const SPARSE_SHARE = 0.2;

/** @param {Description} description */
function unitOf({ coords, layout }) {
  return new Grid(coords, layout).unit;
}

/** @param {Description} description */
function isSparse(description) {
  const [x0, y0, x1, y1] = description.bounds;
  return description.hex_count < (SPARSE_SHARE * (x1 - x0) * (y1 - y0)) / unitOf(description) ** 2;
}

/**
 * Samples a rectangle. If a sparse map's hexes could lie between the samples, each stands for all
 * of its part, and the sample `isRough`.
 * @param {MapClient} client
 * @param {Description} description
 * @param {Rect} rect
 * @returns {Promise<Sample>}
 */
async function fetchSample(client, description, rect) {
  const spacing = Math.max(rect[2] - rect[0], rect[3] - rect[1]) / SAMPLE_SIDE;
  const isRough = isSparse(description) && spacing > unitOf(description) / 2;
  const overview = await client.query("overview", {
    columns: SAMPLE_SIDE,
    rows: SAMPLE_SIDE,
    viewport: rect,
    all_touched: isRough,
  });
  return { ...overview, rect, isRough };
}

/**
 * The parts of its rectangle in which a sample found ground.
 * @param {Sample} sample
 */
function groundIn({ terrains, palette, rect: [x0, y0, x1, y1] }) {
  const [width, height] = [(x1 - x0) / SAMPLE_SIDE, (y1 - y0) / SAMPLE_SIDE];
  return terrains.flatMap((indices, row) =>
    indices.flatMap((index, column) => {
      const [x, y] = [x0 + column * width, y0 + row * height];
      return index === null ? [] : { rect: [x, y, x + width, y + height], terrain: palette[index] };
    }),
  );
}

export class World {
  /**
   * @param {MapClient} client
   * @param {Description} description
   */
  static async open(client, description) {
    const sample = await fetchSample(client, description, description.bounds);
    return new World(client, description, sample);
  }

  /**
   * @param {MapClient} client
   * @param {Description} description
   * @param {Sample} sample
   */
  constructor(client, description, sample) {
    this.client = client;
    this.description = description;
    this.sample = sample;
    /** The latest version that the page knows of. */
    this.version = description.version;
    this.grid = new Grid(description.coords, description.layout, description.wrap);
    this.bounds =
      description.hex_count > 0 ? description.bounds : widen(description.bounds, this.grid.unit);
    this.isSparse = isSparse(description);
    this.terrains = new Map(Object.entries(description.terrains));
    this.barrierColors = barrierColorsOf(description.barriers ?? {});
    this.roads = new Roads(client, this.grid, description.roads ?? {});
    this.markers = new Markers(this.grid, description.markers ?? {}, description.hex_count);

    const elevations = sample.elevations.flat().filter((each) => each !== null);
    this.lowest = elevations.length > 0 ? Math.min(...elevations) : 0;
    /** The levels of elevation in one step of the relief. */
    this.terrace = Math.max(1, (Math.max(...elevations) - this.lowest) / TERRACES);
    this.look = terrainLooks(this.terrains, description.hidden);
  }

  /**
   * Whether a point is within the map's bounds, or those of a copy.
   * @param {Point} point
   */
  spans(point) {
    const { grid, bounds } = this;
    return holds(bounds, grid.wraps ? grid.center(grid.own(grid.locate(point))) : point);
  }

  /** @param {string} terrain */
  isOpen(terrain) {
    return this.terrains.get(terrain)?.cost !== null;
  }

  /**
   * The nearest ground in the sample, and passable ground if there is any. If the sample is
   * rough, that part of it is sampled again.
   * @param {Point} point
   * @returns {Promise<Point>}
   */
  async landNear(point, sample = this.sample) {
    const ground = groundIn(sample);
    const open = ground.filter(({ terrain }) => this.isOpen(terrain));
    const part = nearest(open.length > 0 ? open : ground, (each) => middleOf(each.rect), point);
    if (!part) return point;
    if (!sample.isRough) return middleOf(part.rect);
    const closer = widen(part.rect, this.grid.unit);
    return this.landNear(point, await fetchSample(this.client, this.description, closer));
  }

  /** @param {Point} point */
  async #openHexesNear(point) {
    const viewport = widen([...point, ...point], PICK_RADIUS * this.grid.unit);
    /** @type {{hexes: Hex[], terrains: string[]}} */
    const { hexes, terrains } = await this.client.query("cells", { viewport });
    return hexes.filter((_, i) => this.isOpen(terrains[i]));
  }

  /**
   * Gives a function that picks hexes for a tool's handles, closer together if the view is small.
   * No hex is picked twice while others are left.
   * @param {View} view
   * @param {number} [widest] the largest offset that will be asked for
   * @returns {Promise<HexPicker>}
   */
  async hexPickerIn({ center: point, width, scale }, widest = PICK_RADIUS) {
    const { grid } = this;
    const spacing = Math.min(
      grid.unit,
      width / scale / (2.2 * widest),
      (grid.unit * PICK_RADIUS) / widest,
    );
    let center = point;
    let free = await this.#openHexesNear(center);
    if (free.length === 0) {
      center = await this.landNear(point);
      free = await this.#openHexesNear(center);
    }
    return (right, down) => {
      const wanted = [center[0] + right * spacing, center[1] + down * spacing];
      const found =
        nearest(free, (hex) => grid.pointNear(grid.center(hex), wanted), wanted) ??
        grid.own(grid.locate(center));
      free = free.filter((hex) => hex !== found);
      return found;
    };
  }
}
