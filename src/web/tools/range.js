// The Range tool shows the range between two hexes, and the disk, ring or cone of that radius.

import { INK } from "../draw/pen.js";
import { counted } from "../ui/panel.js";

/** A wider area would take too long to follow the pointer. */
const WIDEST_RADIUS = 100;

/** @type {import("../ui/tool.js").Tool} */
export const rangeTool = {
  id: "range",
  label: "Range",
  title: "Range and area",
  hint: "Point at a hex to measure to it. Click to pin it, and drag either end.",
  icon: "M12 2.5l8.2 4.75v9.5L12 21.5l-8.2-4.75v-9.5zM12 12h8.2M11 12a1 1 0 102 0a1 1 0 10-2 0",

  fields: () => [
    { name: "to", label: "Target", type: "hex", color: INK.aim },
    { name: "from", label: "Centre", type: "hex", color: INK.own },
    { name: "shape", label: "Area", type: "choice", choices: ["disk", "ring", "cone"] },
  ],

  start: (pick) => ({ from: pick(-2, 0), to: pick(4.5, -2), shape: "disk" }),

  async run({ from, to, shape }, { ask, outline, grid }) {
    const { range } = await ask("range", { from, to });
    const { hextor, direction } = await ask("hextor", { from, to });
    const radius = Math.min(range, WIDEST_RADIUS);
    const { hexes } = await ask("area", {
      center: from,
      radius,
      min_radius: shape === "ring" ? radius : undefined,
      facing: shape === "cone" ? (hextor ?? 0) : undefined,
    });
    const line = await ask("line", { from, to });
    const rings = await outline(hexes, from);
    const end = grid.unroll([from, ...line.hexes]).at(-1) ?? to;
    return {
      headline: `Range ${range}${direction ? `, to the ${direction}` : ""}`,
      detail: `${counted(hexes.length, "hex", "hexes")} in the ${shape} of radius ${radius}`,
      tags: [{ point: grid.center(to), text: counted(range, "step") }],
      draw(pen) {
        pen.spotlight(rings, 0.24);
        pen.fill(pen.hexes(line.hexes), INK.aim, 0.6);
        pen.outlinedStroke(pen.line([grid.center(from), grid.center(end)]), INK.white, 2);
      },
    };
  },
};
