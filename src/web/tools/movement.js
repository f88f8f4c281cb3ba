// The Move tool shows a unit's reach and its path: turn by turn, with its facing and its body, and
// with the hexes from which it could attack.

import { INK } from "../draw/pen.js";
import { sameHex } from "../geometry/coords.js";
import { hexKey, mix } from "../geometry/grid.js";
import { counted } from "../ui/panel.js";
import { shapeOf, unitFields, unitParameters, usualCost } from "./unit.js";

/**
 * @import {Pen, Piece} from "../draw/pen.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Tool, ToolContext} from "../ui/tool.js"
 *
 * @typedef {{hexes: Hex[], costs: number[], turns?: number[], facings?: number[]}} Moves
 */

const COST_ZOOM = 28;
const FACING_ZOOM = 14;

/**
 * Each hex of a reach once, at its least cost. A unit with a facing has a move for each facing.
 * @param {Moves} reach cheapest first
 */
function cheapest({ hexes, costs }) {
  /** @type {Map<number, {hex: Hex, cost: number}>} */
  const ends = new Map();
  hexes.forEach((hex, i) => {
    if (!ends.has(hexKey(hex))) ends.set(hexKey(hex), { hex, cost: costs[i] });
  });
  return [...ends.values()];
}

/**
 * A path's hexes, without the repeats where the unit rotates.
 * @param {Hex[]} hexes
 */
function withoutRotations(hexes) {
  return hexes.filter((hex, i) => !sameHex(hex, hexes[i - 1]));
}

/**
 * @param {Hex[]} hexes
 * @param {ToolContext} context
 * @returns {Promise<Piece[]>}
 */
async function curveOf(hexes, { askQuietly }) {
  const route = withoutRotations(hexes);
  return route.length < 2
    ? []
    : (await askQuietly("road-curve", { hexes: route, steps: 1 })).pieces;
}

/**
 * @param {Pen} pen
 * @param {{hex: Hex, cost: number}[]} ends
 */
function drawCosts(pen, ends) {
  if (pen.zoom < COST_ZOOM) return;
  pen.setFont(Math.round(pen.size(0.33, 9, 16)));
  for (const { hex, cost } of ends)
    for (const pixel of pen.pixelsOf(pen.grid.center(hex)))
      pen.text(pixel, `${cost}`, "#101828d8", "#ffffff50");
}

/**
 * Numbers the hex where each turn ends, from 1. The last turn ends at the goal.
 * @param {Pen} pen
 * @param {Moves} path
 */
function drawTurns(pen, { hexes, turns = [] }) {
  const radius = pen.size(0.3, 7, 13);
  pen.setFont(Math.round(1.3 * radius));
  turns.forEach((turn, i) => {
    if (i === 0 || !(turns[i + 1] > turn)) return;
    const point = pen.grid.center(hexes[i]);
    pen.dot(point, radius, INK.dark);
    for (const pixel of pen.pixelsOf(point)) pen.text(pixel, `${turn + 1}`, INK.white);
  });
}

/**
 * Draws an arrow for each facing that the unit has where it starts, rotates or ends.
 * @param {Pen} pen
 * @param {Moves} path
 */
function drawFacings(pen, { hexes, facings = [] }) {
  if (pen.zoom < FACING_ZOOM) return;
  const arrows = new Path2D();
  facings.forEach((facing, i) => {
    if (facing === facings[i - 1] && i < facings.length - 1) return;
    const [from, to] = [hexes[i], pen.grid.neighbor(hexes[i], facing)].map(
      pen.grid.center,
      pen.grid,
    );
    pen.arrow(from, mix(from, to, 0.8), pen.size(0.26, 5, 14), arrows);
  });
  pen.outlinedStroke(arrows, INK.aim, pen.size(0.08, 1.5, 4));
}

/**
 * Draws a large unit where it starts, and fainter where it ends.
 * @param {Pen} pen
 * @param {Moves} path
 * @param {Hex[]} footprint
 */
function drawBodies(pen, { hexes, facings }, footprint) {
  if (footprint.length === 0) return;
  for (const i of new Set([0, hexes.length - 1])) {
    const body = pen.hexes(pen.grid.body(hexes[i], footprint, facings?.[i] ?? 0));
    pen.fill(body, INK.own, i === 0 ? 0.7 : 0.4);
    pen.stroke(body, INK.white, 1.5);
  }
}

/** @param {Moves} path */
function headlineOf({ hexes, costs, turns }) {
  const steps = withoutRotations(hexes).length - 1;
  const rotations = hexes.length - 1 - steps;
  const parts = [counted(steps, "step"), rotations > 0 && counted(rotations, "rotation")];
  const over = turns ? `, over ${counted(turns[turns.length - 1] + 1, "turn")}` : "";
  return `Cost ${costs.at(-1)}, in ${parts.filter(Boolean).join(" and ")}${over}`;
}

/** @type {Tool} */
export const moveTool = {
  id: "move",
  label: "Move",
  title: "Move range and path",
  hint: "Point anywhere for the cheapest path. Drag the pieces, or click to place more.",
  icon: "M3 19a2 2 0 104 0a2 2 0 10-4 0M7 19h8.5a3.5 3.5 0 000-7h-7a3.5 3.5 0 010-7H20M17 2l3 3l-3 3",

  fields: (world) => [
    { name: "to", label: "Goal", type: "hex", color: INK.aim },
    { name: "from", label: "Unit", type: "hex", color: INK.own },
    { name: "no_stop", label: "Friend", type: "hexes", color: INK.good },
    ...unitFields(world),
    {
      name: "facing",
      label: "Facing",
      type: "integer",
      max: 5,
      applies: ({ profile }) => shapeOf(world, profile).rotates,
    },
    { name: "within", label: "Attack range", type: "integer", max: 12, limit: 256 },
    { name: "turns", label: "Count turns", type: "boolean" },
  ],

  start: (pick, world) => ({
    from: pick(-2, 1),
    to: pick(13.5, 1),
    no_stop: [pick(-1, -3)],
    blocked: [pick(-4.5, 4.5), pick(5, 0)],
    profile: "default",
    budget: 8 * usualCost(world),
    facing: 0,
    within: 0,
    turns: false,
  }),

  async run(values, context) {
    const { ask, outline, grid, bench } = context;
    const { from, to, budget, within } = values;
    const { rotates, footprint } = shapeOf(bench.world, values.profile);
    const unit = {
      ...unitParameters(values),
      facing: rotates ? values.facing : undefined,
      per_turn: values.turns ? budget : undefined,
    };
    const attack = within > 0 ? { min_within: 1, within, sight: true } : null;

    const reply = await ask("path", { from, to, ...attack, ...unit });
    /** @type {Moves} */
    const path = reply.found
      ? reply
      : { hexes: [from], costs: [0], facings: rotates ? [values.facing] : undefined };
    const ends = cheapest(await ask("reach", { from, budget, ...unit }));
    const rings = await outline(
      ends.map(({ hex }) => hex),
      from,
    );
    const stands = attack
      ? cheapest(await ask("reach", { from, to, budget, ...attack, ...unit }))
      : [];

    const affordable = path.hexes.filter((_, i) => path.costs[i] <= budget);
    const isOver = affordable.length < path.hexes.length;
    const whole = await curveOf(path.hexes, context);
    const part = isOver ? await curveOf(affordable, context) : whole;
    const last = path.hexes[path.hexes.length - 1];
    const shot =
      attack && reply.found ? [last, grid.copyNear(to, last)].map(grid.center, grid) : [];
    const facts = [
      isOver && !values.turns && `${reply.cost - budget} over the budget`,
      `${counted(ends.length, "hex", "hexes")} in reach`,
      attack && `${counted(stands.length, "hex", "hexes")} to attack from`,
    ];
    const arrival = path.turns ? `turn ${reply.turns.at(-1) + 1}` : `cost ${reply.cost}`;
    return {
      headline: reply.found ? headlineOf(path) : attack ? "No way to attack" : "No way there",
      detail: facts.filter(Boolean).join(" · "),
      tone: !reply.found ? "bad" : isOver ? "" : "good",
      tags: [{ point: grid.center(to), text: reply.found ? arrival : "no way" }],
      draw(pen) {
        pen.spotlight(rings, 0.15);
        pen.fill(pen.rings(rings), INK.white, 0.12);
        pen.fill(pen.hexes(stands.map(({ hex }) => hex)), INK.bad, 0.5);
        drawCosts(pen, ends);
        drawBodies(pen, path, footprint);
        const width = pen.size(0.19, 3, 8);
        if (isOver)
          pen.outlinedStroke(pen.curve(whole), INK.white, 0.7 * width, [0.1, 1.7 * width]);
        pen.stroke(pen.curve(part), INK.white, width + 3.5);
        pen.stroke(pen.curve(part), INK.own, width);
        pen.outlinedStroke(pen.line(shot), INK.bad, 0.5 * width, [width, 1.5 * width]);
        drawFacings(pen, path);
        drawTurns(pen, path);
      },
    };
  },
};
