// Paints a tile hex by hex, with relief, symbols, barriers and curved roads.

import { nextFreeFrame } from "../base/pacing.js";
import { HEXTORS, hexKey, widen } from "../geometry/grid.js";
import { COLORS, LIGHT, cssColor, hatching, shadeOf, shaded } from "./palette.js";

/**
 * @import {Hex} from "../geometry/coords.js"
 * @import {Point} from "../geometry/grid.js"
 * @import {Look} from "./palette.js"
 * @import {Pen} from "./pen.js"
 * @import {World} from "./world.js"
 *
 * @typedef {object} Cell
 * @property {Hex} hex
 * @property {Point} pixel
 * @property {Look} look
 * @property {number} height in terraces
 * @property {number[]} drops to each neighbour, in terraces
 */

/** Below this zoom, fine lines and symbols would only be noise. */
const DETAIL_ZOOM = 12;

/**
 * @param {Pen} pen
 * @param {World} world
 */
export async function paintNear(pen, world) {
  // Hexes on the rim are shaded by their neighbours beyond it.
  const viewport = widen(pen.view.rect, 1.5 * world.grid.extent);
  const [results] = await Promise.all([
    world.client.batch(["cells", "edges"].map((query) => ({ query, viewport }))),
    world.roads.fetchCurves(pen.visible),
  ]);
  const failed = results.find((result) => result.error);
  if (failed) throw new Error(failed.error.detail);

  await nextFreeFrame();
  const cells = placeCells(pen, world, results[0]);
  fillCells(pen, cells);
  if (pen.zoom >= DETAIL_ZOOM) {
    drawSteps(pen, cells);
    cells.forEach((cell) => drawSymbol(pen, cell));
  }
  drawBarriers(pen, world, results[1]);
  world.roads.draw(pen);
}

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {{hexes: Hex[], terrains: string[], elevations: number[]}} reply
 * @returns {Cell[]}
 */
function placeCells(pen, world, { hexes, terrains, elevations }) {
  const { grid } = pen;
  const heights = new Map(
    hexes.map((hex, i) => [hexKey(hex), (elevations[i] - world.lowest) / world.terrace]),
  );
  return hexes.flatMap((hex, i) => {
    const height = heights.get(hexKey(hex)) ?? 0;
    const drops = HEXTORS.map(
      (hextor) => height - (heights.get(hexKey(grid.own(grid.neighbor(hex, hextor)))) ?? height),
    );
    const look = world.look(terrains[i]);
    return pen.pixelsOf(grid.center(hex)).map((pixel) => ({ hex, pixel, look, height, drops }));
  });
}

/**
 * How squarely each side of a hex faces the light, from -1 to 1.
 * @param {Pen} pen
 */
function facings({ grid }) {
  return grid.steps.map(([x, y]) => (x * LIGHT[0] + y * LIGHT[1]) / Math.hypot(x, y));
}

/**
 * @param {Pen} pen
 * @param {Cell[]} cells
 */
function fillCells(pen, cells) {
  const { context, grid, view } = pen;
  const facing = facings(pen);
  const stripes = hatching(context);
  // A slight overlap hides the seams that smoothing leaves between neighbours.
  const scale = view.scale * (1 + 0.9 / pen.zoom);
  for (const { pixel, look, height, drops } of cells) {
    const slope = drops.reduce((sum, drop, hextor) => sum + drop * facing[hextor], 0) / 3;
    const shade = shadeOf(slope, height);
    context.fillStyle = cssColor([0, 1, 2].map((channel) => shaded(look.rgb, channel, shade)));
    context.beginPath();
    for (const [x, y] of grid.corners) context.lineTo(pixel[0] + x * scale, pixel[1] + y * scale);
    context.fill();
    if (look.isHatched) {
      context.fillStyle = stripes;
      context.fill();
    }
  }
}

/**
 * Draws the grid, and the edges where the ground steps down.
 * @param {Pen} pen
 * @param {Cell[]} cells
 */
function drawSteps(pen, cells) {
  const { grid, view, zoom } = pen;
  const facing = facings(pen);
  const [lines, lit, dark, cliffs] = [new Path2D(), new Path2D(), new Path2D(), new Path2D()];
  for (const { pixel, height, drops } of cells) {
    /** @type {(path: Path2D, hextor: number, shift?: number) => void} */
    const addSide = (path, hextor, shift = 0) => {
      const [from, to] = grid.side(hextor);
      const [x, y] = [pixel[0] - LIGHT[0] * shift, pixel[1] - LIGHT[1] * shift];
      path.moveTo(x + from[0] * view.scale, y + from[1] * view.scale);
      path.lineTo(x + to[0] * view.scale, y + to[1] * view.scale);
    };
    for (const hextor of HEXTORS) {
      const steps = Math.floor(height) - Math.floor(height - drops[hextor]);
      if (steps >= 1) addSide(facing[hextor] > 0 ? lit : dark, hextor);
      if (steps >= 2 && facing[hextor] <= 0) addSide(cliffs, hextor, 0.05 * zoom);
      if (steps === 0 && hextor < 3) addSide(lines, hextor);
    }
  }
  pen.stroke(lines, `${COLORS.grid}1c`, pen.size(0.022, 0.6, 1.5));
  pen.stroke(lit, `${COLORS.sunlight}58`, 0.045 * zoom);
  pen.stroke(dark, `${COLORS.shadow}3c`, 0.07 * zoom);
  pen.stroke(cliffs, `${COLORS.shadow}2c`, 0.13 * zoom);
}

/**
 * @param {Pen} pen
 * @param {Cell} cell
 */
function drawSymbol(pen, { hex, pixel, look }) {
  // A hash of the hex varies its symbol, and gives the same result on every tile that shows it.
  const mixed = Math.imul(hex[0], 0x9e3779b1) + Math.imul(hex[1], 0x85ebca6b);
  const chance = Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> 16;
  if (look.marks.length === 0 || chance % look.oneIn !== 0) return;
  const { context } = pen;
  const scale = (pen.zoom / 100) * (0.9 + (chance % 7) / 40);
  context.save();
  context.transform(scale, 0, 0, scale, pixel[0], pixel[1]);
  context.translate((chance % 11) - 5, (chance % 9) - 4);
  for (const { path, color, width } of look.marks) {
    if (width) pen.stroke(path, color, width);
    else pen.fill(path, color);
  }
  context.restore();
}

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {{between: Hex[][], barriers: string[]}} reply
 */
function drawBarriers(pen, world, { between, barriers }) {
  /** @type {Map<string, Path2D>} */
  const paths = new Map();
  barriers.forEach((name, i) =>
    paths.set(name, pen.line(pen.grid.edge(between[i]), paths.get(name))),
  );
  for (const [name, path] of paths) {
    pen.stroke(path, "#ffffff48", 0.22 * pen.zoom);
    pen.stroke(path, world.barrierColors.get(name) ?? COLORS.impassable_barrier, 0.15 * pen.zoom);
  }
}
