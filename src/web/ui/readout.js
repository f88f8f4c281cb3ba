// Fills the strip that describes the hex under the pointer.

import { byId, element, fill } from "../base/dom.js";
import { oneAtATime } from "../base/pacing.js";
import { SYSTEMS, sameHex } from "../geometry/coords.js";
import { around } from "../geometry/grid.js";
import { terrainRules, terrainSwatch } from "./legend.js";
import { notifyUnlessInStatus } from "./notice.js";

/**
 * @import {World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 */

/** @type {{world: World, version: number, hex: Hex} | null} */
let subject = null;

const describe = oneAtATime(async () => {
  if (!subject) return;
  const { world, hex } = subject;
  const point = world.grid.center(hex);
  const [{ terrains, elevations }, edges] = await Promise.all([
    world.client.query("cells", { hexes: [hex] }),
    world.barrierColors.size > 0 &&
      world.client.query("edges", { viewport: around([point], world.grid.unit / 8) }),
  ]);
  if (!subject) return;
  showGround(world, terrains[0], elevations[0]);
  showFeatures(world, hex, edges || { between: [], barriers: [] });
  showCoordinates(world, hex);
});

/**
 * @param {World} world
 * @param {Hex} hex
 */
export function readOut(world, hex) {
  const { version } = world;
  if (subject?.world === world && subject.version === version && sameHex(subject.hex, hex)) return;
  subject = { world, version, hex };
  describe().catch(notifyUnlessInStatus);
}

/** Empties the strip and the legend, whose map is no longer open. */
export function clearReadout() {
  subject = null;
  for (const id of ["ground", "features", "coordinates", "legend-entries"]) fill(byId(id));
}

/**
 * Describes the same hex again, since the map may have changed.
 * @param {World} world
 */
export function readOutAgain(world) {
  const hex = subject?.hex;
  subject = null;
  if (hex) readOut(world, hex);
}

/**
 * @param {World} world
 * @param {string | undefined} terrain
 * @param {number} elevation
 */
function showGround(world, terrain, elevation) {
  if (terrain === undefined) return fill(byId("ground"), element("b", {}, "Off the map"));
  const rules = terrainRules(world, terrain);
  const isHidden = terrain === world.description.hidden;
  fill(
    byId("ground"),
    terrainSwatch(world, terrain),
    element("b", {}, terrain),
    element("span", {}, isHidden ? rules : `elevation ${elevation} · ${rules}`),
  );
}

/**
 * Names the markers and roads on a hex, and the barriers on its edges.
 * @param {World} world
 * @param {Hex} hex
 * @param {{between: Hex[][], barriers: string[]}} edges
 */
function showFeatures({ markers, roads }, hex, { between, barriers }) {
  const beside = barriers.filter((_, i) => between[i].some((each) => sameHex(each, hex)));
  const kinds = {
    marker: markers.namesAt(hex),
    road: roads.namesAt(hex),
    barrier: [...new Set(beside)],
  };
  const entries = Object.entries(kinds)
    .filter(([, names]) => names.length > 0)
    .map(([kind, names]) => entry(kind, names.join(", ")));
  fill(byId("features"), ...entries);
}

/**
 * @param {string} term
 * @param {string} text
 */
function entry(term, text) {
  return element("div", {}, element("dt", {}, term), element("dd", {}, text));
}

/**
 * @param {World} world
 * @param {Hex} hex
 */
function showCoordinates({ grid, description }, hex) {
  const [q, r] = grid.axial(hex);
  const names = new Set([description.coords, ...Object.keys(SYSTEMS)]);
  const entries = [...names].map((name) => entry(name, SYSTEMS[name].fromAxial(q, r).join(", ")));
  fill(byId("coordinates"), ...entries);
}
