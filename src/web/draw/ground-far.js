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

/**
 * @param {Pen} pen of a square view
 * @param {World} world
 */
export async function paintFar(pen, world) {
  const { view, context } = pen;
  const side = view.width / SAMPLE_PIXELS + 2 * MARGIN;
  const rim = MARGIN * SAMPLE_PIXELS;
  const viewport = widen(view.rect, rim / view.scale);
  const overview = await world.client.query("overview", { columns: side, rows: side, viewport });

  const picture = newCanvas(side, side);
  picture.putImageData(shadePixels(world, overview, SAMPLE_PIXELS / pen.zoom), 0, 0);
  context.drawImage(picture.canvas, -rim, -rim, view.width + 2 * rim, view.height + 2 * rim);
  if (pen.zoom >= ROAD_ZOOM) world.roads.draw(pen);
}

/**
 * @param {World} world
 * @param {Overview} overview
 * @param {number} hexesApart from one sample to the next
 */
function shadePixels(world, { palette, terrains, elevations }, hexesApart) {
  const side = terrains.length;
  const image = new ImageData(side, side);
  const colors = palette.map((name) => world.look(name).rgb);
  const reach = hexesApart < 1 ? MARGIN : 1;
  // True slopes average out over many hexes, so distant ones are made steeper.
  const run = 2 * Math.sqrt(reach * hexesApart) * world.terrace;

  for (let y = 0; y < side; y++) {
    const above = elevations[Math.max(y - reach, 0)];
    const below = elevations[Math.min(y + reach, side - 1)];
    for (let x = 0; x < side; x++) {
      const terrain = terrains[y][x];
      const here = elevations[y][x];
      if (terrain === null || here === null) continue;
      const left = elevations[y][Math.max(x - reach, 0)] ?? here;
      const right = elevations[y][Math.min(x + reach, side - 1)] ?? here;
      const drop = (left - right) * LIGHT[0] + ((above[x] ?? here) - (below[x] ?? here)) * LIGHT[1];
      const shade = shadeOf(drop / run, (here - world.lowest) / world.terrace);
      const at = 4 * (y * side + x);
      for (let channel = 0; channel < 3; channel++)
        image.data[at + channel] = shaded(colors[terrain], channel, shade);
      image.data[at + 3] = 255;
    }
  }
  return image;
}
