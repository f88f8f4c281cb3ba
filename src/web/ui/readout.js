// Fills the strip that describes the hex under the pointer.

import { byId, element, fill, swatch } from "../base/dom.js";
import { oneAtATime } from "../base/pacing.js";
import { SYSTEMS, sameHex } from "../geometry/coords.js";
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
  const { terrains, elevations } = await world.client.query("cells", { hexes: [hex] });
  showGround(world, terrains[0], elevations[0]);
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
  const { cost = 1 } = world.terrains.get(terrain) ?? {};
  fill(
    byId("ground"),
    swatch(world.look(terrain).color),
    element("b", {}, terrain),
    element("span", {}, `elevation ${elevation} · ${cost === null ? "closed" : `cost ${cost}`}`),
  );
}

/**
 * @param {World} world
 * @param {Hex} hex
 */
function showCoordinates({ grid, description }, hex) {
  const [q, r] = grid.axial(hex);
  const names = new Set([description.coords, ...Object.keys(SYSTEMS)]);
  const entries = [...names].map((name) =>
    element(
      "div",
      {},
      element("dt", {}, name),
      element("dd", {}, SYSTEMS[name].fromAxial(q, r).join(", ")),
    ),
  );
  fill(byId("coordinates"), ...entries);
}
