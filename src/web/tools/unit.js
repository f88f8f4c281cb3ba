// Holds what the tools about movement share: the controls for a unit, and its profile's rules.

import { INK } from "../draw/pen.js";

/**
 * @import {Profile, World} from "../draw/world.js"
 * @import {Field, Values} from "../ui/fields.js"
 */

/** The most points that the daemon allows for a turn. */
const LARGEST_BUDGET = 1e6;

/**
 * About what a step costs on this map, so that budgets suit it.
 * @param {World} world
 */
export function usualCost({ terrains }) {
  const costs = [...terrains.values()].flatMap(({ cost = 1 }) => cost ?? []).sort((a, b) => a - b);
  return costs[Math.floor(costs.length / 3)] ?? 1;
}

/**
 * Whether a profile's unit has a facing, and the other hexes of its body.
 * @param {World} world
 * @param {string} name
 */
export function shapeOf({ description: { profiles = {} } }, name) {
  /** @type {Profile} */
  const own = profiles[name] ?? {};
  const base = own.extends === undefined ? {} : profiles[own.extends];
  return {
    rotates: (own.rotate_cost ?? base.rotate_cost) !== undefined,
    footprint: own.footprint ?? base.footprint ?? [],
  };
}

/**
 * @param {World} world
 * @param {(profile: string) => boolean} [isOffered]
 * @returns {Field[]}
 */
export function unitFields(world, isOffered = () => true) {
  const names = Object.keys(world.description.profiles ?? {}).filter(isOffered);
  const choices = [...new Set(["default", ...names])];
  return [
    { name: "blocked", label: "Enemy", type: "hexes", color: INK.bad },
    { name: "profile", label: choices.length > 1 ? "Profile" : "", type: "choice", choices },
    {
      name: "budget",
      label: "Budget",
      type: "integer",
      min: 1,
      max: 50 * usualCost(world),
      limit: LARGEST_BUDGET,
    },
  ];
}

/** @param {Values} values */
export function unitParameters({ profile, blocked, no_stop }) {
  return {
    profile: profile === "default" ? undefined : profile,
    blocked: blocked.length > 0 ? blocked : undefined,
    no_stop: no_stop?.length > 0 ? no_stop : undefined,
  };
}

/**
 * Whether a profile's unit is one hex, with no facing.
 * @param {World} world
 * @param {string} name
 */
export function isPlain(world, name) {
  const { rotates, footprint } = shapeOf(world, name);
  return !rotates && footprint.length === 0;
}
