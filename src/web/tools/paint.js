// The Paint tool paints terrain and barriers, on a stored map or on the user's own file.

import { element } from "../base/dom.js";
import { INK } from "../draw/pen.js";
import { widen } from "../geometry/grid.js";
import { edgeNear, edgeStroke, hexStroke } from "../geometry/strokes.js";
import { hasToken } from "../net/api.js";
import { FileClient } from "../net/file.js";
import { control } from "../ui/fields.js";
import { download } from "../ui/file-drop.js";
import { barrierSwatch, terrainSwatch } from "../ui/legend.js";
import { messageOf } from "../ui/notice.js";
import { counted } from "../ui/panel.js";
import { forkRow, shareRow } from "./fork.js";

/**
 * @import {Pen} from "../draw/pen.js"
 * @import {World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Session} from "../net/session.js"
 * @import {Field} from "../ui/fields.js"
 * @import {Answer} from "../ui/tool.js"
 * @import {Workbench} from "../ui/workbench.js"
 *
 * @typedef {{terrain?: string, barrier?: string | null}} Brush
 */

/** This barrier is added to a map that has none of its own. */
const WALL = { cost: null, opaque: true };
const ERASER = "no barrier";

/**
 * The map's brushes by their labels. A label tells a barrier from a terrain of the same name.
 * @param {World} world
 */
function brushesOf({ terrains, barrierColors }) {
  /** @type {Map<string, Brush>} */
  const brushes = new Map([...terrains.keys()].map((terrain) => [terrain, { terrain }]));
  const barriers = barrierColors.size > 0 ? [...barrierColors.keys()] : ["wall"];
  for (const barrier of barriers)
    brushes.set(brushes.has(barrier) ? `${barrier} (edge)` : barrier, { barrier });
  return brushes.set(ERASER, { barrier: null });
}

/**
 * @param {World} world
 * @param {Brush} [brush]
 */
function colorOf(world, { terrain, barrier } = {}) {
  if (terrain !== undefined) return world.look(terrain).color;
  return barrier ? (world.barrierColors.get(barrier) ?? INK.dark) : undefined;
}

/**
 * @param {World} world
 * @returns {Field}
 */
function brushField(world) {
  const brushes = brushesOf(world);
  return {
    name: "brush",
    type: "choice",
    choices: [...brushes.keys()],
    swatchOf(label) {
      const brush = brushes.get(label);
      if (brush?.terrain !== undefined) return terrainSwatch(world, brush.terrain);
      const color = colorOf(world, brush);
      return color ? barrierSwatch(color) : undefined;
    },
  };
}

/** @param {Workbench} bench */
function brushOf({ world, values }) {
  return brushesOf(world).get(values.brush) ?? {};
}

/**
 * Gives a function that adds places to a new stroke. A place is one hex, or the two of an edge.
 * @param {Workbench} bench
 * @param {Session} session
 * @returns {(places: Hex[][]) => void}
 */
function beginStroke(bench, { edits }) {
  const { grid, barrierColors } = bench.world;
  const { terrain, barrier = null } = brushOf(bench);
  const definition = barrier && barrierColors.size === 0 ? WALL : undefined;
  const add = edits.beginStroke();
  return (places) =>
    add(
      places.map((copies) => {
        const hexes = copies.map(grid.own, grid);
        const center = grid.center(hexes[0]);
        const viewport = widen([...center, ...center], grid.unit / 10);
        return { hexes, viewport, value: terrain ?? barrier, definition };
      }),
    );
}

/**
 * @param {Workbench} bench
 * @param {FileClient} client
 */
function saveButton(bench, client) {
  const onclick = () => {
    download(client.fileName, client.save());
    bench.host.report();
    bench.refresh();
  };
  return element("button", { className: "primary", onclick }, "Save as a file");
}

/**
 * Says how much of the painting is safe.
 * @param {Session} session
 * @returns {Answer}
 */
function progressOf({ client, edits, canPaint, state }) {
  const { unsaved, error, lastWrite } = edits;
  const count = counted(unsaved.length, "change");
  if (error) {
    const detail = `${messageOf(error)}${edits.isRefused ? "" : " Trying again…"}`;
    return { headline: `${count} not saved`, detail, tone: "bad" };
  }
  if (unsaved.length > 0) return { headline: `Saving ${count}…`, detail: "Keep this page open." };
  if (client instanceof FileClient) {
    if (client.isUnsaved)
      return { headline: "Not saved yet", detail: "What you have painted is only in this tab." };
    const headline = lastWrite ? "Saved as a file" : "Nothing to save";
    return { headline, detail: "Drag to paint. Nothing leaves this computer." };
  }
  if (state === "gone") return { headline: "This map has gone", detail: "", tone: "bad" };
  if (!hasToken()) {
    const detail =
      "A daemon that stores maps has one in its --token-file. This page forgets it when you leave.";
    return { headline: "Writing needs the token", detail };
  }
  if (!canPaint)
    return { headline: "Fork it first", detail: "A map that came from a file is read-only." };
  if (lastWrite?.status !== 200)
    return { headline: "Ready", detail: "Drag to paint. Each stroke is saved as you go." };
  const detail = "Each stroke is on disk, and sent to everyone who is watching.";
  return { headline: `Saved as version ${lastWrite.reply.version}`, detail, tone: "good" };
}

/**
 * @param {Pen} pen
 * @param {Hex[]} hexes one hex, or the two of an edge
 * @param {string} color
 */
function drawPlace(pen, hexes, color) {
  if (hexes.length === 1) pen.fill(pen.hexes(hexes), color);
  else pen.outlinedStroke(pen.line(pen.grid.edge(hexes)), color, 0.2 * pen.zoom);
}

/**
 * Draws what is unsaved, outlined in red once saving has failed, and the brush under the pointer.
 * @param {Pen} pen
 * @param {Workbench} bench
 * @param {Session} session
 */
function drawPainting(pen, bench, { edits, canPaint }) {
  const { world, pointer } = bench;
  for (const { hexes, value } of edits.unsaved) {
    const brush = hexes.length === 1 ? { terrain: String(value) } : { barrier: value };
    drawPlace(pen, hexes, colorOf(world, brush) ?? INK.bad);
    if (edits.error) pen.stroke(pen.hexes(hexes), INK.bad, 2);
  }
  if (pointer && canPaint)
    drawPlace(pen, placeAt(bench, pointer), colorOf(world, brushOf(bench)) ?? INK.bad);
}

/**
 * @param {Workbench} bench
 * @param {number[]} point
 */
function placeAt(bench, point) {
  const { grid } = bench.world;
  return brushOf(bench).terrain === undefined ? edgeNear(grid, point) : [grid.locate(point)];
}

/** @type {import("../ui/tool.js").Tool} */
export const paintTool = {
  id: "paint",
  label: "Paint",
  title: "Paint",
  hint: "Drag to paint a fork, or your own file. Pan with Shift held, the right button or two fingers.",
  icon: "M20.5 3.5c-4 1.5-8.5 6-10.5 9l2 2c3-2 7-7 8.5-11zM9 14.5c-3.5-.5-2.5 4-6 5c4 1.5 8 .5 7.5-3.5",
  needsToken: true,

  fields: (world) => [brushField(world)],

  start: (_, world) => ({ brush: brushField(world).choices?.[0] }),

  panel(bench) {
    const { session } = bench.host;
    const { client } = bench.world;
    const field = { ...brushField(bench.world), label: "Brush" };
    const brushes = control(field, bench.values.brush, (brush) => bench.set({ brush }));
    const onclick = () => session?.edits.undo();
    const undo = element(
      "button",
      { id: "undo", title: "Undo the last stroke (Ctrl+Z)", onclick },
      "Undo",
    );
    if (client instanceof FileClient)
      return [brushes, element("div", { className: "actions" }, undo, saveButton(bench, client))];
    if (!session?.canPaint) return [forkRow(bench)];
    return [
      forkRow(bench),
      brushes,
      element("div", { className: "actions" }, undo),
      shareRow(bench),
    ];
  },

  click(bench, point) {
    const { session } = bench.host;
    if (session?.canPaint) beginStroke(bench, session)([placeAt(bench, point)]);
  },

  grab(bench, start) {
    const { session } = bench.host;
    if (!session?.canPaint) return null;
    const isEdge = brushOf(bench).terrain === undefined;
    const placesTo = (isEdge ? edgeStroke : hexStroke)(bench.world.grid, start);
    const paint = beginStroke(bench, session);
    return (point) => paint(placesTo(point));
  },

  async run(_, { bench, show }) {
    const session = /** @type {Session} */ (bench.host.session);
    const { lastWrite, canUndo } = session.edits;
    document.getElementById("undo")?.toggleAttribute("disabled", !canUndo);
    if (lastWrite?.status === 200 && !lastWrite.call.isLocal) show(lastWrite);
    return { ...progressOf(session), draw: (pen) => drawPainting(pen, bench, session) };
  },
};
