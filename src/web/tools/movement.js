// The Move tool shows a unit's reach and a path. The Flow tool shows a flow field as arrows.

import { INK } from "../draw/pen.js";
import { mix } from "../geometry/grid.js";
import { counted } from "../ui/panel.js";

/**
 * @import {Pen} from "../draw/pen.js"
 * @import {World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Field, Values} from "../ui/fields.js"
 * @import {Tool} from "../ui/tool.js"
 */

const COST_ZOOM = 28;
const ARROW_ZOOM = 9;
/** The arrows' colours, from near a goal to far from it. */
const FLOW_COLORS = ["#5b21f0", "#4326d4", "#2a35ad", "#17457f", "#124a5c", "#1d3a40"];

/**
 * About what a step costs on this map, so that budgets suit it.
 * @param {World} world
 */
function usualCost({ terrains }) {
  const costs = [...terrains.values()].flatMap(({ cost = 1 }) => cost ?? []).sort((a, b) => a - b);
  return costs[Math.floor(costs.length / 3)] ?? 1;
}

/**
 * @param {World} world
 * @returns {Field[]}
 */
function moveFields(world) {
  const choices = [...new Set(["default", ...Object.keys(world.description.profiles ?? {})])];
  return [
    { name: "blocked", label: "Enemy", type: "hexes", color: INK.bad },
    { name: "profile", label: choices.length > 1 ? "Profile" : "", type: "choice", choices },
    { name: "budget", label: "Budget", type: "integer", min: 1, max: 50 * usualCost(world) },
  ];
}

/** @param {Values} values */
function moveParameters({ profile, blocked, no_stop }) {
  return {
    profile: profile === "default" ? undefined : profile,
    blocked: blocked.length > 0 ? blocked : undefined,
    no_stop: no_stop?.length > 0 ? no_stop : undefined,
  };
}

/**
 * @param {Pen} pen
 * @param {{hexes: Hex[], costs: number[]}} reach
 */
function drawCosts(pen, { hexes, costs }) {
  if (pen.zoom < COST_ZOOM) return;
  pen.setFont(Math.round(pen.size(0.33, 9, 16)));
  hexes.forEach((hex, i) => {
    const point = pen.grid.center(hex);
    if (pen.shows(point))
      pen.text(pen.view.toScreen(point), `${costs[i]}`, "#101828d8", "#ffffff50");
  });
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
    ...moveFields(world),
  ],

  start: (pick, world) => ({
    from: pick(-2, 1),
    to: pick(13.5, 1),
    no_stop: [pick(-1, -3)],
    blocked: [pick(-4.5, 4.5), pick(5, 0)],
    profile: "default",
    budget: 8 * usualCost(world),
  }),

  async run(values, { ask, askQuietly, outline, grid }) {
    const { from, to, budget } = values;
    const path = await ask("path", { from, to, ...moveParameters(values) });
    const reach = await ask("reach", { from, budget, ...moveParameters(values) });
    const rings = await outline(reach.hexes);
    /** @type {Hex[]} */
    const hexes = path.hexes ?? [];
    const whole = path.found && (await askQuietly("road-curve", { hexes, steps: 1 }));
    const affordable = hexes.filter((_, i) => path.costs[i] <= budget);
    const isOver = affordable.length < hexes.length;
    const part = isOver ? await askQuietly("road-curve", { hexes: affordable, steps: 1 }) : whole;
    const inReach = `${counted(reach.hexes.length, "hex", "hexes")} in reach`;
    return {
      headline: path.found
        ? `Cost ${path.cost}, in ${counted(hexes.length - 1, "step")}`
        : "No way there",
      detail: isOver ? `${path.cost - budget} over the budget · ${inReach}` : inReach,
      tone: !path.found ? "bad" : isOver ? "" : "good",
      tags: [{ point: grid.center(to), text: path.found ? `cost ${path.cost}` : "no way" }],
      draw(pen) {
        pen.spotlight(rings, 0.15);
        pen.fill(pen.rings(rings), INK.white, 0.12);
        drawCosts(pen, reach);
        if (!path.found) return;
        const width = pen.size(0.19, 3, 8);
        if (isOver)
          pen.outlinedStroke(pen.curve(whole.pieces), INK.white, 0.7 * width, [0.1, 1.7 * width]);
        pen.stroke(pen.curve(part.pieces), INK.white, width + 3.5);
        pen.stroke(pen.curve(part.pieces), INK.own, width);
      },
    };
  },
};

/**
 * @param {Pen} pen
 * @param {{hexes: Hex[], costs: number[], next: (Hex | null)[]}} flow
 * @param {number} budget
 */
function drawFlow(pen, { hexes, costs, next }, budget) {
  const paths = FLOW_COLORS.map(() => new Path2D());
  hexes.forEach((hex, i) => {
    const from = pen.grid.center(hex);
    if (!next[i] || !pen.shows(from)) return;
    const to = pen.grid.center(next[i]);
    const path = paths[Math.floor((costs[i] * paths.length) / (budget + 1))];
    if (pen.zoom < ARROW_ZOOM) pen.line([from, to], path);
    else pen.arrow(mix(from, to, -0.25), mix(from, to, 0.3), 0.22 * pen.zoom, path);
  });
  paths.forEach((path, band) => pen.stroke(path, FLOW_COLORS[band], pen.size(0.07, 0.7, 3.5)));
}

/** @type {Tool} */
export const flowTool = {
  id: "flow",
  label: "Flow",
  title: "Flow field",
  hint: "Point at a goal. One request gives every hex its next step, for a whole army.",
  icon: "M3 5c8 0 5 7 13 7M3 19c8 0 5-7 13-7M3 12h18M17.5 8.5L21 12l-3.5 3.5",

  fields: (world) => [
    { name: "to", label: "Goal", type: "hex", color: INK.aim },
    ...moveFields(world),
  ],

  start: (pick, world) => {
    return { to: pick(-3, 3), blocked: [], profile: "default", budget: 15 * usualCost(world) };
  },

  async run(values, { ask, outline }) {
    const { to, budget } = values;
    const flow = await ask("flow", { to: [to], budget, ...moveParameters(values) });
    const rings = await outline(flow.hexes);
    return {
      headline: `${counted(flow.hexes.length, "hex", "hexes")} with a way there`,
      detail: `To ${to.join(", ")}, for a cost of at most ${budget}`,
      draw(pen) {
        pen.spotlight(rings, 0.15);
        pen.fill(pen.rings(rings), INK.white, 0.42);
        drawFlow(pen, flow, budget);
      },
    };
  },
};
