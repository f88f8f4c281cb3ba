// The Flow tool shows a flow field as arrows.

import { INK } from "../draw/pen.js";
import { mix } from "../geometry/grid.js";
import { counted } from "../ui/panel.js";
import { isPlain, unitFields, unitParameters, usualCost } from "./unit.js";

/**
 * @import {Pen} from "../draw/pen.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Tool} from "../ui/tool.js"
 */

const ARROW_ZOOM = 9;
/** The arrows' colours, from near a goal to far from it. */
const FLOW_COLORS = ["#5b21f0", "#4326d4", "#2a35ad", "#17457f", "#124a5c", "#1d3a40"];

/**
 * @param {Pen} pen
 * @param {{hexes: Hex[], costs: number[], next: (Hex | null)[]}} flow
 * @param {number} budget
 */
function drawFlow(pen, { hexes, costs, next }, budget) {
  const paths = FLOW_COLORS.map(() => new Path2D());
  hexes.forEach((hex, i) => {
    const from = pen.grid.center(hex);
    if (!next[i] || pen.pixelsOf(from).length === 0) return;
    const to = pen.grid.center(pen.grid.copyNear(next[i], hex));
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
    ...unitFields(world, (name) => isPlain(world, name)),
  ],

  start: (pick, world) => {
    return { to: pick(-3, 3), blocked: [], profile: "default", budget: 15 * usualCost(world) };
  },

  async run(values, { ask, outline }) {
    const { to, budget } = values;
    const flow = await ask("flow", { to: [to], budget, ...unitParameters(values) });
    const rings = await outline(flow.hexes, to);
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
