// The Borders tool shares the land out between cities, or shows the regions that a unit cannot
// travel between.

import { INK } from "../draw/pen.js";
import { sameHex } from "../geometry/coords.js";
import { HEXTORS, clipped, hexKey, moved, widen } from "../geometry/grid.js";
import { counted } from "../ui/panel.js";
import { isPlain, unitFields, unitParameters, usualCost } from "./unit.js";

/**
 * @import {Pen} from "../draw/pen.js"
 * @import {World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Grid, Rect} from "../geometry/grid.js"
 * @import {Values} from "../ui/fields.js"
 * @import {Answer, Tool, ToolContext} from "../ui/tool.js"
 */

const COLORS = ["#ffc83d", "#b678ff", "#1fd6c1", "#f57ad9", "#ff8a3d", "#3fa7ff", "#ff5d73"];
/** About the most hexes whose regions are drawn. Of a larger map, they are taken from the view. */
const MOST_TINTED = 12000;

/**
 * Gives a function that tints each territory, and draws its border.
 * @param {Grid} grid
 * @param {Hex[]} hexes
 * @param {(number | null)[]} owners the territory of each hex
 * @param {number} [stride] the range between the hexes, if they are a sample. That has no borders.
 * @returns {(pen: Pen) => void}
 */
function territories(grid, hexes, owners, stride = 1) {
  const ownerAt = new Map(hexes.map((hex, i) => [hexKey(hex), owners[i]]));
  /** @type {{hexes: Hex[], edges: number[][][]}[]} */
  const layers = COLORS.map(() => ({ hexes: [], edges: [] }));
  hexes.forEach((hex, i) => {
    const owner = owners[i];
    if (owner === null) return;
    const layer = layers[owner % COLORS.length];
    layer.hexes.push(hex);
    if (stride > 1) return;
    for (const other of HEXTORS.map((hextor) => grid.neighbor(hex, hextor)))
      if (ownerAt.get(hexKey(grid.own(other))) !== owner) layer.edges.push(grid.edge([hex, other]));
  });
  return (pen) => {
    const borders = new Path2D();
    layers.forEach((layer, i) => {
      pen.fill(pen.hexes(layer.hexes, stride), COLORS[i], 0.5);
      for (const edge of layer.edges) pen.line(edge, borders);
    });
    pen.outlinedStroke(borders, INK.white, pen.size(0.075, 1, 3));
  };
}

/**
 * @param {Values} values
 * @param {ToolContext} context
 * @returns {Promise<Answer>}
 */
async function borders(values, { ask, grid }) {
  const { from, budget } = values;
  if (from.length === 0) return { headline: "No cities", detail: "Click to found one." };
  /** @type {{hexes: Hex[], sources?: number[]}} */
  const { hexes, sources } = await ask("reach", { from, budget, ...unitParameters(values) });
  const owners = sources ?? hexes.map(() => 0);
  /** @type {number[]} */
  const sizes = from.map(() => 0);
  for (const owner of owners) sizes[owner]++;
  return {
    headline: `${counted(hexes.length, "hex", "hexes")} claimed`,
    detail: `Each by the cheapest of ${counted(from.length, "city", "cities")}`,
    tags: sizes.map((size, i) => ({
      point: grid.center(from[i]),
      text: counted(size, "hex", "hexes"),
    })),
    draw: territories(grid, hexes, owners),
  };
}

/** @param {Hex[]} hexes */
function withoutRepeats(hexes) {
  return [...new Map(hexes.map((hex) => [hexKey(hex), hex])).values()];
}

/**
 * The hexes in and just round a view, thinned out evenly if they are too many.
 * @param {World} world
 * @param {Rect} view
 */
function sampleView({ grid, bounds }, view) {
  const rect = widen(view, 2 * grid.extent);
  const [width, height] = [0, 1].map(
    (axis) => Math.min(rect[axis + 2] - rect[axis], bounds[axis + 2] - bounds[axis]) / grid.unit,
  );
  const stride = Math.ceil(
    Math.max(Math.sqrt((width * height) / MOST_TINTED), Math.max(width, height) / MOST_TINTED),
  );
  const hexes = grid.shifts(rect, bounds).flatMap((shift) => {
    const part = clipped([...moved(rect, shift), ...moved(rect.slice(2), shift)], bounds);
    // A copy from across the seam would come back as a hex that is not on the coarser grid.
    return grid.hexesIn(part, stride).filter((hex) => sameHex(grid.own(hex), hex));
  });
  return { stride, hexes: withoutRepeats(hexes) };
}

/**
 * @param {Values} values
 * @param {ToolContext} context
 * @returns {Promise<Answer>}
 */
async function regions(values, { ask, grid, bench: { world, stage } }) {
  /** @type {Hex[]} */
  const cities = values.from;
  const sample =
    world.description.hex_count > MOST_TINTED ? sampleView(world, stage.camera.rect) : null;
  /** @type {{hexes: Hex[], regions: (number | null)[], sizes: number[]}} */
  const { hexes, regions, sizes } = await ask("regions", {
    hexes: sample ? withoutRepeats([...sample.hexes, ...cities]) : undefined,
    ...unitParameters(values),
  });
  const regionAt = new Map(hexes.map((hex, i) => [hexKey(hex), regions[i]]));
  /** @param {Hex} hex */
  const regionOf = (hex) => regionAt.get(hexKey(hex)) ?? null;

  // The numbers mean nothing in the next reply. Going by size keeps the large regions' colours.
  const largestFirst = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]);
  /** @type {Map<number | null, number>} */
  const ranks = new Map(largestFirst.map((region, rank) => [region, rank]));
  const tinted = sample?.hexes ?? hexes;
  const owners = tinted.map((hex) => ranks.get(regionOf(hex)) ?? null);
  const largest = counted(sizes[largestFirst[0]] ?? 0, "hex", "hexes");
  return {
    headline: `${counted(sizes.length, "region")}${sample ? " in view" : ""}`,
    detail: `A unit can go both ways within each. The largest has ${largest}`,
    notes:
      sample && sample.stride > 1 ? ["Zoom in for the borders, and the smallest regions."] : [],
    isForView: sample !== null,
    tags: cities.flatMap((hex) => {
      const region = regionOf(hex);
      if (region === null) return [];
      return { point: grid.center(hex), text: counted(sizes[region], "hex", "hexes") };
    }),
    draw: territories(grid, tinted, owners, sample?.stride),
  };
}

/** @type {Tool} */
export const bordersTool = {
  id: "borders",
  label: "Borders",
  title: "Borders and regions",
  hint: "Click to found a city. Each hex goes to the city that reaches it most cheaply.",
  icon: "M3 6l6-2l6 2l6-2v14l-6 2l-6-2l-6 2zM9 4v14M15 6v14",

  fields: (world) => [
    { name: "from", label: "City", type: "hexes", color: INK.own },
    { name: "show", label: "Show", type: "choice", choices: ["borders", "regions"] },
    ...unitFields(world, (name) => isPlain(world, name)).map((field) =>
      field.name === "budget"
        ? { ...field, applies: (/** @type {Values} */ { show }) => show === "borders" }
        : field,
    ),
  ],

  start: (pick, world) => ({
    from: [pick(-7, 4), pick(1, -6), pick(7, 3)],
    show: "borders",
    blocked: [],
    profile: "default",
    budget: 10 * usualCost(world),
  }),

  run: (values, context) => (values.show === "borders" ? borders : regions)(values, context),
};
