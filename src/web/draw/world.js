// Holds what the page knows of the open map: its description, and a coarse sample of its ground.
// The hexes themselves stay in the daemon.

import { Grid, nearest, widen } from "../geometry/grid.js";
import { Markers } from "./markers.js";
import { barrierColor, terrainLook } from "./palette.js";
import { Roads } from "./roads.js";

/**
 * @import {Hex} from "../geometry/coords.js"
 * @import {Layout, Point, Rect} from "../geometry/grid.js"
 * @import {View} from "../geometry/view.js"
 * @import {MapClient} from "../net/api.js"
 * @import {Kind, Look} from "./palette.js"
 * @import {Road} from "./roads.js"
 *
 * @typedef {object} Description
 * @property {number} version
 * @property {number} hex_count
 * @property {string} coords
 * @property {Layout} layout
 * @property {Rect} bounds
 * @property {number} eye
 * @property {Record<string, Kind>} terrains
 * @property {Record<string, Kind>} [barriers]
 * @property {Record<string, Road>} [roads]
 * @property {Record<string, {hex: Hex}>} [markers]
 * @property {Record<string, object>} [profiles]
 *
 * @typedef {object} Overview
 * @property {string[]} palette
 * @property {(number | null)[][]} terrains
 * @property {(number | null)[][]} elevations
 *
 * @typedef {(right: number, down: number) => Hex} HexPicker gives a passable hex near an offset, in hexes, from the middle of the view
 */

const SAMPLE_SIDE = 64;
/** The most steps that the whole range of elevations is drawn with. */
const TERRACES = 12;
const PICK_RADIUS = 16;

export class World {
  /** @type {Map<string, Look>} */
  #looks = new Map();

  /**
   * @param {MapClient} client
   * @param {Description} description
   */
  static async open(client, description) {
    const sample = await client.query("overview", { columns: SAMPLE_SIDE, rows: SAMPLE_SIDE });
    return new World(client, description, sample);
  }

  /**
   * @param {MapClient} client
   * @param {Description} description
   * @param {Overview} sample
   */
  constructor(client, description, sample) {
    this.client = client;
    this.description = description;
    this.sample = sample;
    /** The latest version that the page knows of. */
    this.version = description.version;
    this.grid = new Grid(description.coords, description.layout);
    this.bounds =
      description.hex_count > 0 ? description.bounds : widen(description.bounds, this.grid.unit);
    this.terrains = new Map(Object.entries(description.terrains));
    this.barrierColors = new Map(
      Object.entries(description.barriers ?? {}).map(([name, kind]) => [name, barrierColor(kind)]),
    );
    this.roads = new Roads(client, this.grid, description.roads ?? {});
    this.markers = new Markers(this.grid, description.markers ?? {}, description.hex_count);

    const elevations = sample.elevations.flat().filter((each) => each !== null);
    this.lowest = elevations.length > 0 ? Math.min(...elevations) : 0;
    /** The levels of elevation in one step of the relief. */
    this.terrace = Math.max(1, (Math.max(...elevations) - this.lowest) / TERRACES);
    this.sea = this.#surroundingSea();
  }

  /** @param {string} terrain */
  look(terrain) {
    let look = this.#looks.get(terrain);
    if (!look) {
      // A reply can name a terrain that was added after the description was fetched.
      const position = Math.max([...this.terrains.keys()].sort().indexOf(terrain), 0);
      look = terrainLook(terrain, this.terrains.get(terrain) ?? {}, position);
      this.#looks.set(terrain, look);
    }
    return look;
  }

  /** @param {string} terrain */
  isOpen(terrain) {
    return this.terrains.get(terrain)?.cost !== null;
  }

  /** If the map's rim is all impassable, gives that terrain's look, to draw beyond the rim. */
  #surroundingSea() {
    const { terrains, palette } = this.sample;
    const sides = terrains.flatMap((row) => [row[0], row[SAMPLE_SIDE - 1]]);
    const rim = new Set([...terrains[0], ...terrains[SAMPLE_SIDE - 1], ...sides]);
    const names = [...rim].filter((index) => index !== null).map((index) => palette[index]);
    const isIsland = names.length > 0 && names.every((name) => !this.isOpen(name));
    return isIsland ? this.look(names[0]) : null;
  }

  /**
   * The nearest passable ground in the sample.
   * @param {Point} point
   */
  landNear(point) {
    const [x0, y0, x1, y1] = this.bounds;
    const { terrains, palette } = this.sample;
    const land = terrains.flatMap((indices, row) =>
      indices.flatMap((index, column) => {
        const x = x0 + ((x1 - x0) * (column + 0.5)) / SAMPLE_SIDE;
        const y = y0 + ((y1 - y0) * (row + 0.5)) / SAMPLE_SIDE;
        return index !== null && this.isOpen(palette[index]) ? [[x, y]] : [];
      }),
    );
    return nearest(land, (each) => each, point) ?? point;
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
   * @returns {Promise<HexPicker>}
   */
  async hexPickerIn({ center: point, width, scale }) {
    const { grid } = this;
    const spacing = Math.min(grid.unit, width / scale / (2.2 * PICK_RADIUS));
    let center = point;
    let free = await this.#openHexesNear(center);
    if (free.length === 0) {
      center = this.landNear(point);
      free = await this.#openHexesNear(center);
    }
    return (right, down) => {
      const wanted = [center[0] + right * spacing, center[1] + down * spacing];
      const found = nearest(free, (hex) => grid.center(hex), wanted) ?? grid.locate(center);
      free = free.filter((hex) => hex !== found);
      return found;
    };
  }
}
