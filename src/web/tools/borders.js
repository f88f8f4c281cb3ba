// The Borders tool shares the land out between cities, or shows the regions that a unit cannot
// travel between.

import { INK } from "../draw/pen.js";
import { HEXTORS, hexKey } from "../geometry/grid.js";
import { counted } from "../ui/panel.js";
import { isPlain, unitFields, unitParameters, usualCost } from "./unit.js";

/**
 * @import {Pen} from "../draw/pen.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Grid} from "../geometry/grid.js"
 * @import {Values} from "../ui/fields.js"
 * @import {Answer, Tool, ToolContext} from "../ui/tool.js"
 */

const COLORS = ["#ff5d73", "#3fa7ff", "#ffc83d", "#b678ff", "#1fd6c1", "#ff8a3d", "#f57ad9"];
/** Regions are drawn out to this range from the first city. */
const REGIONS_RADIUS = 60;

/**
 * Gives a function that tints each territory, and draws its border.
 * @param {Grid} grid
 * @param {Hex[]} hexes
 * @param {(number | null)[]} owners the territory of each hex
 * @returns {(pen: Pen) => void}
 */
function territories(grid, hexes, owners) {
  const ownerAt = new Map(hexes.map((hex, i) => [hexKey(hex), owners[i]]));
  /** @type {{hexes: Hex[], edges: number[][][]}[]} */
  const layers = COLORS.map(() => ({ hexes: [], edges: [] }));
  hexes.forEach((hex, i) => {
    const owner = owners[i];
    if (owner === null) return;
    const layer = layers[owner % COLORS.length];
    layer.hexes.push(hex);
    for (const other of HEXTORS.map((hextor) => grid.neighbor(hex, hextor)))
      if (ownerAt.get(hexKey(grid.own(other))) !== owner) layer.edges.push(grid.edge([hex, other]));
  });
  return (pen) => {
    const borders = new Path2D();
    layers.forEach((layer, i) => {
      pen.fill(pen.hexes(layer.hexes), COLORS[i], 0.5);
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

/**
 * @param {Values} values
 * @param {ToolContext} context
 * @returns {Promise<Answer>}
 */
async function regions(values, { ask, askQuietly, grid, bench }) {
  const center = values.from[0] ?? grid.locate(bench.world.landNear(bench.stage.camera.center));
  const area = await askQuietly("area", { center, radius: REGIONS_RADIUS });
  const reply = await ask("regions", { hexes: area.hexes, ...unitParameters(values) });
  const isWhole = reply.hexes.length === bench.world.description.hex_count;
  const where = isWhole ? "" : ` within ${REGIONS_RADIUS} of ${center.join(", ")}`;
  const largest = Math.max(0, ...reply.sizes);
  return {
    headline: counted(reply.sizes.length, "region") + where,
    detail: `A unit can go both ways within each. The largest has ${counted(largest, "hex", "hexes")}`,
    draw: territories(grid, reply.hexes, reply.regions),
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
