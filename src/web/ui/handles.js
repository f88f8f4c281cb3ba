// Places, finds and draws handles: the dots on the map, such as a unit, that the user can drag.

import { INK } from "../draw/pen.js";
import { sameHex } from "../geometry/coords.js";
import { distance, nearest } from "../geometry/grid.js";
import { isOnMap } from "./fields.js";

/**
 * @import {Pen} from "../draw/pen.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Grid, Point} from "../geometry/grid.js"
 * @import {Field, Values} from "./fields.js"
 *
 * @typedef {{field: Field, index: number, point: Point}} Handle
 */

const GRAB_PIXELS = matchMedia("(pointer: coarse)").matches ? 22 : 13;
const LEAST_RADIUS = 5;

/**
 * @param {Grid} grid
 * @param {Field[]} fields
 * @param {Values} values
 * @returns {Handle[]}
 */
export function handlesOf(grid, fields, values) {
  return fields.filter(isOnMap).flatMap((field) => {
    /** @type {number[][]} */
    const places = field.type === "hexes" ? values[field.name] : [values[field.name]];
    return places.map((place, index) => {
      return { field, index, point: field.type === "point" ? place : grid.center(place) };
    });
  });
}

/**
 * The handle that a drag from a point takes hold of. It need only be near.
 * @param {Handle[]} handles
 * @param {Grid} grid
 * @param {Point} point
 * @param {number} scale of the view
 */
export function handleNear(handles, grid, point, scale) {
  /** @param {Handle} handle */
  const placeOf = (handle) => grid.pointNear(handle.point, point);
  const handle = nearest(handles, placeOf, point);
  const reach = Math.max(GRAB_PIXELS / scale, 0.4 * grid.unit);
  return handle && distance(placeOf(handle), point) <= reach ? handle : undefined;
}

/**
 * The handle that a click at a point removes. It must be in a list, and be hit: on its hex or its dot.
 * @param {Handle[]} handles
 * @param {Grid} grid
 * @param {Point} point
 * @param {number} scale of the view
 */
export function removableAt(handles, grid, point, scale) {
  const removable = handles.filter(({ field }) => field.type === "hexes");
  const handle = nearest(removable, (each) => grid.pointNear(each.point, point), point);
  if (!handle) return undefined;
  const place = grid.pointNear(handle.point, point);
  const isHit =
    sameHex(grid.locate(place), grid.locate(point)) ||
    distance(place, point) * scale <= LEAST_RADIUS;
  return isHit ? handle : undefined;
}

/**
 * A field's value once a handle is put at a point.
 * @param {Grid} grid
 * @param {Field} field
 * @param {any} value
 * @param {Point} point
 * @param {number} [index] of the handle in a list; by default a new one
 */
export function placed(grid, { type }, value, point, index = value.length) {
  if (type === "point") {
    const digits = Math.max(0, Math.ceil(1.5 - Math.log10(grid.unit)));
    return point.map((each) => Number(each.toFixed(digits)));
  }
  const hex = grid.own(grid.locate(point));
  if (type === "hex") return hex;
  if (value.some((/** @type {Hex} */ each) => sameHex(each, hex))) return value;
  return [...value.slice(0, index), hex, ...value.slice(index + 1)];
}

/**
 * @param {Pen} pen
 * @param {Handle[]} handles
 * @param {Handle} [preview] one that a click would place, drawn as a dashed ghost
 */
export function drawHandles(pen, handles, preview) {
  const radius = pen.size(0.27, LEAST_RADIUS, 13);
  for (const { field, point } of handles) pen.dot(point, radius, field.color ?? INK.own);
  if (!preview) return;
  const ghost = pen.circle(preview.point, radius + 1);
  pen.fill(ghost, preview.field.color ?? INK.own, 0.55);
  pen.outlinedStroke(ghost, INK.white, 1.5, [2, 5]);
}
