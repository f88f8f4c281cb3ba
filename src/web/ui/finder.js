// Runs the "Go to" box, which takes the view to a hex or a marker.

import { byId, fill } from "../base/dom.js";

/**
 * @import {Camera} from "../draw/camera.js"
 * @import {World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 */

const MOST_SUGGESTED = 1000;
/** The view comes at least this close, so that the hex can be told from its neighbours. */
const ARRIVAL_ZOOM = 24;

/**
 * The hex of the marker with this name, or with these coordinates, or of the first marker whose
 * name holds the text.
 * @param {World} world
 * @param {string} text
 * @returns {Hex | undefined}
 */
function hexNamed({ markers, grid }, text) {
  const exact = markers.all.find(({ name }) => name === text);
  if (exact) return exact.hex;
  const numbers = /^[[(]?\s*(-?\d{1,7})[\s,]+(-?\d{1,7})([\s,]+-?\d{1,7})?\s*[\])]?$/.exec(text);
  if (numbers) return grid.own(grid.locate(grid.center([Number(numbers[1]), Number(numbers[2])])));
  return markers.all.find(({ name }) => name.toLowerCase().includes(text.toLowerCase()))?.hex;
}

/**
 * @param {World} world
 * @param {Camera} camera
 * @param {(hex: Hex) => void} arrived
 */
export function setUpFinder(world, camera, arrived) {
  const input = /** @type {HTMLInputElement} */ (byId("go-to"));
  const suggested = world.markers.all.slice(0, MOST_SUGGESTED);
  fill(byId("marker-names"), ...suggested.map(({ name }) => new Option(name, name)));

  /** @param {string} reason */
  const refuse = (reason) => {
    input.setCustomValidity(reason);
    input.reportValidity();
  };
  const go = () => {
    const text = input.value.trim();
    if (!text) return;
    const hex = hexNamed(world, text);
    if (!hex) return refuse("No marker has that name. Give a marker, or a hex such as 3, 4.");
    if (!world.spans(world.grid.center(hex))) return refuse("That hex is beyond the map.");
    camera.jumpTo(world.grid.center(hex), Math.max(camera.zoom, ARRIVAL_ZOOM));
    arrived(hex);
  };
  input.oninput = (event) => {
    input.setCustomValidity("");
    const isSuggestion =
      !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
    if (isSuggestion) go();
  };
  input.onkeydown = (event) => {
    if (event.key === "Enter") go();
  };
}
