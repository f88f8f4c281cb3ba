// Paints a tile whose hexes are too small to draw, as a shaded picture from the `overview` query.

import { newCanvas } from "../base/dom.js";
import { widen } from "../geometry/grid.js";
import { LIGHT, shadeOf, shaded } from "./palette.js";

/**
 * @import {Pen} from "./pen.js"
 * @import {Overview, World} from "./world.js"
 */

const SAMPLE_PIXELS = 2;
/** Extra samples are fetched beyond each side, to find the slopes at the tile's rim. */
const MARGIN = 2;
/** Below this zoom, roads would hide the land. */
const ROAD_ZOOM = 2;
/** Below this zoom, a hex can lie between samples. */
const DOT_ZOOM = 3;
/** There a hex of a sparse map, and the whole of a thin one, is drawn this many pixels wide. */
const DOT_PIXELS = 3;
/** One diagonal in this many is darkened where the ground is impassable. */
const HATCH_SAMPLES = 4;
const HATCH_SHADE = -0.1;

/**
 * @param {Pen} pen of a square view
 * @param {World} world
 */
export async function paintFar(pen, world) {
  const { context, view, zoom } = pen;
  const [x0, y0, x1, y1] = world.bounds;
  const isThin = Math.min(x1 - x0, y1 - y0) * view.scale < 2 * DOT_PIXELS;
  const asDots = zoom < DOT_ZOOM && (world.isSparse || isThin);
  const samplePixels = asDots ? DOT_PIXELS : SAMPLE_PIXELS;
  const rim = MARGIN * samplePixels;
  const side = view.width + 2 * rim;
  const samples = side / samplePixels;
  const overview = await world.client.query("overview", {
    columns: samples,
    rows: samples,
    viewport: widen(view.rect, rim / view.scale),
    all_touched: asDots,
  });
  const picture = newCanvas(samples, samples);
  picture.putImageData(shadePixels(world, overview, samplePixels / zoom), 0, 0);
  context.save();
  // A pale dot would be lost on the page's background without a dark rim.
  if (asDots)
    Object.assign(context, {
      imageSmoothingEnabled: false,
      shadowColor: "black",
      shadowBlur: DOT_PIXELS,
    });
  context.drawImage(picture.canvas, -rim, -rim, side, side);
  context.restore();
  if (zoom >= ROAD_ZOOM) world.roads.draw(pen);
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
