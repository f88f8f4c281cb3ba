// Fills the legend, which names each terrain and barrier beside its colour and its rules.

import { byId, element, fill, swatch } from "../base/dom.js";

/**
 * @import {Kind} from "../draw/palette.js"
 * @import {World} from "../draw/world.js"
 */

const MOST_LISTED = 1000;
/** Puts "tile 2" before "tile 10". */
const NATURAL_ORDER = new Intl.Collator("en", { numeric: true }).compare;

/**
 * @param {World} world
 * @param {string} terrain
 */
export function terrainSwatch(world, terrain) {
  const made = swatch(world.look(terrain).color);
  made.classList.toggle("hatched", !world.isOpen(terrain));
  return made;
}

/** @param {string} color */
export function barrierSwatch(color) {
  const made = swatch(color);
  made.classList.add("edge");
  return made;
}

/**
 * What a terrain or a barrier does to movement and sight.
 * @param {Kind} kind
 * @param {number} usualCost the cost of one that gives none
 */
function rulesOf({ cost, opaque, height, cover }, usualCost) {
  const rules = [
    cost === null ? "impassable" : `cost ${cost ?? usualCost}`,
    opaque && "opaque",
    height && `height ${height}`,
    cover && `cover ${cover}`,
  ];
  return rules.filter(Boolean).join(" · ");
}

/**
 * @param {World} world
 * @param {string} terrain
 */
export function terrainRules({ terrains, description }, terrain) {
  return terrain === description.hidden ? "not revealed" : rulesOf(terrains.get(terrain) ?? {}, 1);
}

/** @param {World} world */
export function showLegend(world) {
  /** @type {(mark: HTMLElement, name: string, rules: string) => HTMLElement} */
  const entry = (mark, name, rules) =>
    element("li", {}, mark, element("b", {}, name), element("span", {}, rules));
  const terrains = [...world.terrains.keys()]
    .sort(NATURAL_ORDER)
    .slice(0, MOST_LISTED)
    .map((name) => entry(terrainSwatch(world, name), name, terrainRules(world, name)));
  const barriers = [...world.barrierColors]
    .slice(0, MOST_LISTED)
    .map(([name, color]) =>
      entry(barrierSwatch(color), name, rulesOf(world.description.barriers?.[name] ?? {}, 0)),
    );
  const unlisted =
    world.terrains.size + world.barrierColors.size - terrains.length - barriers.length;
  fill(
    byId("legend-entries"),
    ...terrains,
    ...barriers,
    unlisted > 0 && element("li", {}, `and ${unlisted} more`),
  );
}
