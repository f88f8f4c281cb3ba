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
 * @param {Handle[]} handles
 * @param {Grid} grid
 * @param {Point} point
 * @param {number} scale of the view
 */
export function handleAt(handles, grid, point, scale) {
  const handle = nearest(handles, (each) => each.point, point);
  const reach = Math.max(GRAB_PIXELS / scale, 0.4 * grid.unit);
  return handle && distance(handle.point, point) <= reach ? handle : undefined;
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
  const hex = grid.locate(point);
  if (type === "hex") return hex;
  if (value.some((/** @type {Hex} */ each) => sameHex(each, hex))) return value;
  return [...value.slice(0, index), hex, ...value.slice(index + 1)];
}

/**
 * @param {Pen} pen
 * @param {Handle[]} handles
 */
export function drawHandles(pen, handles) {
  const radius = pen.size(0.27, 5, 13);
  for (const { field, point } of handles) pen.dot(point, radius, field.color ?? INK.own);
}
