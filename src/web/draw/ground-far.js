// Paints a tile whose hexes are too small to draw, as a shaded picture from the `overview` query.

import { newCanvas } from "../base/dom.js";
import { mix, widen } from "../geometry/grid.js";
import { LIGHT, shadeOf, shaded } from "./palette.js";

/**
 * @import {Pen} from "./pen.js"
 * @import {Cells, Overview, World} from "./world.js"
 */

const SAMPLE_PIXELS = 2;
/** Extra samples are fetched beyond each side, to find the slopes at the tile's rim. */
const MARGIN = 2;
/** Below this zoom, roads would hide the land. */
const ROAD_ZOOM = 2;
/** A hex of a sparse map, and the whole of a thin one, is drawn at least this many pixels wide. */
const LEAST_PIXELS = 3;
/** One diagonal in this many is darkened where the ground is impassable. */
const HATCH_SAMPLES = 4;
const HATCH_SHADE = -0.1;

/**
 * @param {Pen} pen of a square view
 * @param {World} world
 */
export async function paintFar(pen, world) {
  const cells = await world.sparseCells();
  if (cells) paintDots(pen, world, cells);
  else await paintSamples(pen, world);
  if (pen.zoom >= ROAD_ZOOM) world.roads.draw(pen);
}

/**
 * @param {Pen} pen
 * @param {World} world
 * @param {Cells} cells
 */
function paintDots(pen, world, { hexes, terrains }) {
  const side = Math.max(pen.zoom, LEAST_PIXELS);
  hexes.forEach((hex, i) => {
    for (const [x, y] of pen.pixelsOf(pen.grid.center(hex))) {
      pen.context.fillStyle = world.look(terrains[i]).color;
      pen.context.fillRect(x - side / 2, y - side / 2, side, side);
    }
  });
}

/**
 * Which part of the layout to sample along one axis, and the pixels that show it. A map that is
 * thinner than a few samples would fall between them, so it is sampled along its middle.
 * @param {Pen} pen
 * @param {World} world
 * @param {number} axis
 */
function spanOf({ view }, { bounds, grid }, axis) {
  const thickness = bounds[axis + 2] - bounds[axis];
  const wrapsThisWay = grid.wrap[axis === 0 ? "columns" : "rows"] !== undefined;
  if (thickness * view.scale < LEAST_PIXELS && !wrapsThisWay) {
    const middle = view.toScreen(mix(bounds, bounds.slice(2), 0.5))[axis];
    const [from, to] = [bounds[axis], bounds[axis + 2]];
    return { from, to, samples: 1, start: middle - LEAST_PIXELS / 2, pixels: LEAST_PIXELS };
  }
  const rim = MARGIN * SAMPLE_PIXELS;
  const rect = widen(view.rect, rim / view.scale);
  const pixels = view.width + 2 * rim;
  return {
    from: rect[axis],
    to: rect[axis + 2],
    samples: pixels / SAMPLE_PIXELS,
    start: -rim,
    pixels,
  };
}

/**
 * @param {Pen} pen
 * @param {World} world
 */
async function paintSamples(pen, world) {
  const [x, y] = [0, 1].map((axis) => spanOf(pen, world, axis));
  const overview = await world.client.query("overview", {
    columns: x.samples,
    rows: y.samples,
    viewport: [x.from, y.from, x.to, y.to],
  });
  const picture = newCanvas(x.samples, y.samples);
  picture.putImageData(shadePixels(world, overview, SAMPLE_PIXELS / pen.zoom), 0, 0);
  pen.context.drawImage(picture.canvas, x.start, y.start, x.pixels, y.pixels);
}

/**
 * @param {World} world
 * @param {Overview} overview
 * @param {number} hexesApart from one sample to the next
 */
function shadePixels(world, { palette, terrains, elevations }, hexesApart) {
  const [columns, rows] = [terrains[0].length, terrains.length];
  const image = new ImageData(columns, rows);
  const looks = palette.map(world.look);
  const reach = hexesApart < 1 ? MARGIN : 1;
  // True slopes average out over many hexes, so distant ones are made steeper.
  const run = 2 * Math.sqrt(reach * hexesApart) * world.terrace;

  for (let y = 0; y < rows; y++) {
    const above = elevations[Math.max(y - reach, 0)];
    const below = elevations[Math.min(y + reach, rows - 1)];
    for (let x = 0; x < columns; x++) {
      const terrain = terrains[y][x];
      const here = elevations[y][x];
      if (terrain === null || here === null) continue;
      const left = elevations[y][Math.max(x - reach, 0)] ?? here;
      const right = elevations[y][Math.min(x + reach, columns - 1)] ?? here;
      const drop = (left - right) * LIGHT[0] + ((above[x] ?? here) - (below[x] ?? here)) * LIGHT[1];
      const { rgb, isHatched } = looks[terrain];
      const hatch = isHatched && (x + y) % HATCH_SAMPLES === 0 ? HATCH_SHADE : 0;
      const shade = shadeOf(drop / run, (here - world.lowest) / world.terrace) + hatch;
      const at = 4 * (y * columns + x);
      for (let channel = 0; channel < 3; channel++)
        image.data[at + channel] = shaded(rgb, channel, shade);
      image.data[at + 3] = 255;
    }
  }
  return image;
}
