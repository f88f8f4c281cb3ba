// An open map: its description, and what a coarse look at it shows. Its hexes stay in the daemon.

import { Grid, nearest, widen } from "./grid.js";
import { barrierColor, terrainLook } from "./looks.js";
import { Markers } from "./markers.js";
import { Roads } from "./roads.js";

/**
 * @import {MapClient} from "./api.js"
 * @import {Hex} from "./coords.js"
 * @import {Layout, Point, Rect} from "./grid.js"
 * @import {Kind, Look} from "./looks.js"
 * @import {Road} from "./roads.js"
 * @import {View} from "./view.js"
 *
 * @typedef {object} Description
 * @property {string} etag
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
 * @typedef {(right: number, down: number) => Hex} Spot open ground so many hexes from a place
 */

const SURVEY_SIDE = 64;
/** The most steps that the whole range of elevations is drawn with. */
const TERRACES = 12;
const SPOT_HEXES = 16;

export class World {
  /** @type {Map<string, Look>} */
  #looks = new Map();

  /** @param {MapClient} client */
  static async open(client) {
    const about = await client.describe();
    const survey = await client.query("overview", { columns: SURVEY_SIDE, rows: SURVEY_SIDE });
    return new World(client, about, survey);
  }

  /**
   * @param {MapClient} client
   * @param {Description} about
   * @param {Overview} survey
   */
  constructor(client, about, survey) {
    this.client = client;
    this.about = about;
    this.survey = survey;
    /** The latest that the page has heard of. */
    this.version = about.version;
    this.grid = new Grid(about.coords, about.layout);
    this.bounds = about.hex_count > 0 ? about.bounds : widen(about.bounds, this.grid.unit);
    this.terrains = new Map(Object.entries(about.terrains));
    this.barrierColors = new Map(
      Object.entries(about.barriers ?? {}).map(([name, kind]) => [name, barrierColor(kind)]),
    );
    this.roads = new Roads(client, this.grid, about.roads ?? {});
    this.markers = new Markers(this.grid, about.markers ?? {}, about.hex_count);

    const elevations = survey.elevations.flat().filter((each) => each !== null);
    this.lowest = elevations.length > 0 ? Math.min(...elevations) : 0;
    /** Levels in one step of the relief. */
    this.terrace = Math.max(1, (Math.max(...elevations) - this.lowest) / TERRACES);
    this.sea = this.#surroundingSea();
  }

  /** @param {string} terrain */
  look(terrain) {
    const look = this.#looks.get(terrain) ?? terrainLook(terrain, this.terrains.get(terrain) ?? {});
    this.#looks.set(terrain, look);
    return look;
  }

  /** @param {string} terrain */
  isOpen(terrain) {
    return this.terrains.get(terrain)?.cost !== null;
  }

  /** The impassable terrain all round an island, which is drawn on past the map's rim. */
  #surroundingSea() {
    const { terrains, palette } = this.survey;
    const sides = terrains.flatMap((row) => [row[0], row[SURVEY_SIDE - 1]]);
    const rim = new Set([...terrains[0], ...terrains[SURVEY_SIDE - 1], ...sides]);
    const names = [...rim].filter((index) => index !== null).map((index) => palette[index]);
    const isIsland = names.length > 0 && names.every((name) => !this.isOpen(name));
    return isIsland ? this.look(names[0]) : null;
  }

  /**
   * The nearest open ground that the survey saw.
   * @param {Point} point
   */
  landNear(point) {
    const [x0, y0, x1, y1] = this.bounds;
    const { terrains, palette } = this.survey;
    const land = terrains.flatMap((indices, row) =>
      indices.flatMap((index, column) => {
        const x = x0 + ((x1 - x0) * (column + 0.5)) / SURVEY_SIDE;
        const y = y0 + ((y1 - y0) * (row + 0.5)) / SURVEY_SIDE;
        return index !== null && this.isOpen(palette[index]) ? [[x, y]] : [];
      }),
    );
    return nearest(land, (each) => each, point) ?? point;
  }

  /** @param {Point} point */
  async #openHexesNear(point) {
    const viewport = widen([...point, ...point], SPOT_HEXES * this.grid.unit);
    /** @type {{hexes: Hex[], terrains: string[]}} */
    const { hexes, terrains } = await this.client.query("cells", { viewport });
    return hexes.filter((_, i) => this.isOpen(terrains[i]));
  }

  /**
   * For setting out a tool's pieces in a view, closer together if it is small. No hex is given out
   * twice while others are left.
   * @param {View} view
   * @returns {Promise<Spot>}
   */
  async spotsIn({ center: point, width, scale }) {
    const { grid } = this;
    const pace = Math.min(grid.unit, width / scale / (2.2 * SPOT_HEXES));
    let center = point;
    let free = await this.#openHexesNear(center);
    if (free.length === 0) {
      center = this.landNear(point);
      free = await this.#openHexesNear(center);
    }
    return (right, down) => {
      const wanted = [center[0] + right * pace, center[1] + down * pace];
      const found = nearest(free, (hex) => grid.center(hex), wanted) ?? grid.locate(center);
      free = free.filter((hex) => hex !== found);
      return found;
    };
  }
}
