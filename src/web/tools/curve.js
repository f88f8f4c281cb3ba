// The Curve tool shows a road curve between two nodes, with the circles that it is made of.

import { INK } from "../draw/pen.js";
import { placed } from "../ui/handles.js";

/**
 * @import {Arc, Pen, Piece} from "../draw/pen.js"
 * @import {Field} from "../ui/fields.js"
 */

const ARC_COLORS = ["#ff8fb1", "#6fe3ff"];

/** @type {Field[]} */
const FIELDS = [
  { name: "from1", type: "point", color: INK.aim },
  { name: "node1", type: "point", color: INK.own },
  { name: "node2", type: "point", color: INK.own },
  { name: "from2", type: "point", color: INK.aim },
];

/**
 * @param {Pen} pen
 * @param {Arc} arc
 * @param {string} color
 */
function drawCircleOf(pen, arc, color) {
  const radii = [
    [arc.to, arc.center],
    [arc.center, arc.from],
  ];
  /** @type {Piece[]} */
  const sector = [
    arc,
    ...radii.map(([from, to]) => ({ kind: /** @type {const} */ ("line"), from, to })),
  ];
  pen.fill(pen.curve(sector), color, 0.22);
  pen.stroke(pen.circle(arc.center, arc.radius * pen.view.scale), `${color}80`, 1);
  pen.stroke(pen.line([arc.from, arc.center, arc.to]), color, 1.5);
  pen.dot(arc.center, 3.5, color);
}

/** @type {import("../ui/tool.js").Tool} */
export const curveTool = {
  id: "curve",
  label: "Curve",
  title: "Road curve",
  hint: "Drag the four handles. The road joins the violet nodes, in line with the yellow ones.",
  icon: "M2 19a2 2 0 104 0a2 2 0 10-4 0M18 5a2 2 0 104 0a2 2 0 10-4 0M6 19c10 0 2-14 12-14",

  fields: () => FIELDS,

  start(pick, { grid }) {
    const hexes = [pick(-11, 3.5), pick(-7, 3.5), pick(4, -4.5), pick(8, -3.5)];
    return Object.fromEntries(
      FIELDS.map((field, i) => [field.name, placed(grid, field, [], grid.center(hexes[i]))]),
    );
  },

  async run(values, { ask, grid }) {
    /** @type {{pieces: Piece[], length: number}} */
    const { pieces, length } = await ask("road-curve", { space: "points", ...values });
    const arcs = pieces.filter((piece) => piece.kind === "arc");
    const parts = pieces.map((piece) =>
      piece.kind === "arc" ? `an arc of ${Math.abs(piece.sweep).toFixed(0)}°` : "a straight line",
    );
    /** @param {number} size */
    const inHexes = (size) => `${(size / grid.unit).toFixed(1)} hexes`;
    return {
      headline: `${inHexes(length)} long`,
      detail: `Made of ${parts.join(" and ")}`,
      tags: arcs.map((arc) => ({ point: arc.center, text: `radius ${inHexes(arc.radius)}` })),
      draw(pen) {
        pen.spotlight([], 0.4);
        arcs.forEach((arc, i) => drawCircleOf(pen, arc, ARC_COLORS[i]));
        pen.outlinedStroke(pen.line([values.from1, values.node1]), INK.aim, 2, [5, 7]);
        pen.outlinedStroke(pen.line([values.from2, values.node2]), INK.aim, 2, [5, 7]);
        const road = pen.curve(pieces);
        const width = pen.size(0.5, 6, 26);
        pen.stroke(road, INK.white, width + 4);
        pen.stroke(road, "#2b3245", width);
        pen.stroke(road, INK.white, width / 9, [0.6 * width, 0.8 * width]);
      },
    };
  },
};
