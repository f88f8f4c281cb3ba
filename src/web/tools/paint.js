// The Paint tool forks a map, and paints terrain and barriers on the fork.

import { element } from "../base/dom.js";
import { INK } from "../draw/pen.js";
import { hexKey } from "../geometry/grid.js";
import { edgeNear, edgeStroke, hexStroke } from "../geometry/strokes.js";
import { MapClient, hasToken, send } from "../net/api.js";
import { control, row } from "../ui/fields.js";

/**
 * @import {World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Exchange} from "../net/api.js"
 * @import {Field} from "../ui/fields.js"
 * @import {Workbench} from "../ui/workbench.js"
 *
 * @typedef {{terrain?: string, barrier?: string | null}} Brush
 */

/** This barrier is added to a map that has none of its own. */
const WALL = { cost: null, opaque: true };
const ERASER = "no barrier";

/** @type {Map<string, {hexes: Hex[], brush: Brush}>} strokes that are not yet sent */
const pending = new Map();
/** @type {{map: string, exchange: Exchange} | null} */
let lastWrite = null;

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
    colorOf: (label) => colorOf(world, brushes.get(label)),
  };
}

/** @param {Workbench} bench */
function brushOf({ world, values }) {
  return brushesOf(world).get(values.brush) ?? {};
}

/**
 * @param {Workbench} bench
 * @param {Hex[][]} places each one hex, or the two of an edge
 */
function paint(bench, places) {
  const brush = brushOf(bench);
  for (const hexes of places) pending.set(hexes.map(String).sort().join(" "), { hexes, brush });
  if (places.length > 0) bench.refresh();
}

/**
 * Sends what is pending, leaving out what is off the map or would change no hex.
 * @param {World} world
 */
async function sendStrokes({ client, barrierColors }) {
  const strokes = [...pending.values()];
  pending.clear();
  /** @type {{hexes: Hex[], terrains: string[]}} */
  const ground = await client.query("cells", { hexes: strokes.flatMap(({ hexes }) => hexes) });
  const terrains = new Map(ground.hexes.map((hex, i) => [hexKey(hex), ground.terrains[i]]));

  const cells = [];
  const edges = [];
  for (const { hexes, brush } of strokes) {
    if (hexes.some((hex) => !terrains.has(hexKey(hex)))) continue;
    if (brush.terrain === undefined) edges.push({ between: hexes, ...brush });
    else if (brush.terrain !== terrains.get(hexKey(hexes[0])))
      cells.push({ hex: hexes[0], ...brush });
  }
  if (cells.length + edges.length === 0) return;
  const patch = {
    barriers: edges.length > 0 && barrierColors.size === 0 ? { wall: WALL } : undefined,
    cells: cells.length > 0 ? cells : undefined,
    edges: edges.length > 0 ? edges : undefined,
  };
  lastWrite = { map: client.name, exchange: await send(client.write("PATCH", patch)) };
}

/**
 * @param {Workbench} bench
 * @param {string} name
 */
async function fork(bench, name) {
  const source = bench.world.client.name;
  const call = new MapClient(name).write("PUT", { fork: source });
  const exchange = await send({ ...call, mustBeNew: true });
  const key = exchange.reply?.key;
  lastWrite = { map: key ? name : source, exchange };
  if (key) await bench.host.openFork(name, key);
  else bench.refresh();
}

/** @param {Workbench} bench */
function forkRow(bench) {
  const suffix = Math.random().toString(36).slice(2, 6);
  const name = element("input", { value: `${bench.world.client.name}-${suffix}` });
  const button = element("button", { className: "primary", disabled: !hasToken() }, "Fork");
  button.onclick = () => fork(bench, name.value);
  return row("Fork as", name, button);
}

/** @param {Workbench} bench */
function followLink({ world: { client } }) {
  const address = new URLSearchParams({ map: client.name, ...(client.key && { key: client.key }) });
  const link = element("a", { href: `#${address}`, target: "_blank" }, "Watch in a second tab ↗");
  return element("p", { className: "hint" }, link);
}

/** @type {import("../ui/tool.js").Tool} */
export const paintTool = {
  id: "paint",
  label: "Paint",
  title: "Fork and paint",
  hint: "Fork a map, then drag to paint it. Pan with Shift held, the right button or two fingers.",
  icon: "M20.5 3.5c-4 1.5-8.5 6-10.5 9l2 2c3-2 7-7 8.5-11zM9 14.5c-3.5-.5-2.5 4-6 5c4 1.5 8 .5 7.5-3.5",
  needsToken: true,

  fields: (world) => [brushField(world)],

  start: (_, world) => ({ brush: brushField(world).choices?.[0] }),

  panel(bench) {
    const field = { ...brushField(bench.world), label: "Brush" };
    const brushes = control(field, bench.values.brush, (brush) => bench.set({ brush }));
    return [forkRow(bench), hasToken() && brushes, bench.world.client.key && followLink(bench)];
  },

  click(bench, point) {
    if (!hasToken()) return;
    const { grid } = bench.world;
    const isEdge = brushOf(bench).terrain === undefined;
    paint(bench, [isEdge ? edgeNear(grid, point) : [grid.locate(point)]]);
  },

  grab(bench, start) {
    if (!hasToken()) return null;
    const isEdge = brushOf(bench).terrain === undefined;
    const stroke = (isEdge ? edgeStroke : hexStroke)(bench.world.grid, start);
    return (point) => paint(bench, stroke(point));
  },

  async run(_, { bench, show, grid }) {
    const { world } = bench;
    if (!hasToken()) {
      const detail = "It is in the daemon's --token-file. This page forgets it when you leave.";
      return { headline: "Writing needs the token", detail };
    }
    if (pending.size > 0) await sendStrokes(world);
    const written = lastWrite?.map === world.client.name && show(lastWrite.exchange);
    return {
      headline: written ? `Saved as version ${written.version}` : "Ready",
      detail: written
        ? "Each stroke is on disk, and sent to everyone who is watching."
        : "A map that came from a file is read-only: fork it first.",
      tone: written ? "good" : "",
      draw(pen) {
        if (!bench.pointer) return;
        const brush = brushOf(bench);
        const color = colorOf(world, brush) ?? INK.bad;
        if (brush.terrain !== undefined) pen.fill(pen.hexes([grid.locate(bench.pointer)]), color);
        else
          pen.outlinedStroke(
            pen.line(grid.edge(edgeNear(grid, bench.pointer))),
            color,
            0.2 * pen.zoom,
          );
      },
    };
  },
};
