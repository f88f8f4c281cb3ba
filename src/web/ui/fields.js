// Makes the controls for a tool's settings, and turns the settings to and from text for the address.

import { element, segments } from "../base/dom.js";

/**
 * @typedef {Record<string, any>} Values a tool's settings, by their fields' names
 *
 * @typedef {object} Field
 * @property {string} name
 * @property {string} [label] without one, the tool shows the field itself
 * @property {"hex" | "hexes" | "point" | "integer" | "boolean" | "choice" | "text"} type
 * @property {string} [color] of its handles; a hex, hexes or a point is shown as handles on the map
 * @property {number} [min]
 * @property {number} [max] of its slider
 * @property {number} [limit] the most that can be typed; by default `max`
 * @property {(values: Values) => boolean} [applies] its control is hidden while this is false
 * @property {string[]} [choices]
 * @property {(choice: string) => HTMLElement | undefined} [swatchOf]
 */

const MOST_SEGMENTS = 4;

/** @param {Field} field */
export function isOnMap({ type }) {
  return type === "hex" || type === "hexes" || type === "point";
}

/**
 * @param {Field} field
 * @param {any} value
 */
export function fieldText({ type }, value) {
  return type === "hexes" ? value.join(";") : String(value);
}

/**
 * @param {Field} field
 * @param {number} value
 */
function clamped({ min = 0, max = Infinity, limit = max }, value) {
  return Math.min(Math.max(Math.round(value), min), limit);
}

/**
 * Reads a field's value from the address. Gives undefined if the text is not valid.
 * @param {Field} field
 * @param {string} text
 * @returns {unknown}
 */
export function parseField(field, text) {
  const numbers = text.split(",").map(Number);
  switch (field.type) {
    case "hex":
      return /^-?\d{1,7}(,-?\d{1,7}){1,2}$/.test(text) ? numbers : undefined;
    case "hexes": {
      const texts = text.split(";").filter(Boolean);
      return texts.map((each) => parseField({ ...field, type: "hex" }, each)).filter(Boolean);
    }
    case "point":
      return numbers.length === 2 && numbers.every(Number.isFinite) ? numbers : undefined;
    case "integer":
      return /^\d+$/.test(text) ? clamped(field, numbers[0]) : undefined;
    case "boolean":
      return text === "true";
    case "choice":
      return field.choices?.includes(text) ? text : undefined;
    case "text":
      return text;
  }
}

/**
 * @param {string} label
 * @param {HTMLElement[]} controls
 */
export function row(label, ...controls) {
  const [first] = controls;
  first.ariaLabel = label;
  if (first instanceof HTMLDivElement) first.role = "group";
  return element("div", { className: "row" }, element("span", {}, label), ...controls);
}

/**
 * @param {string[]} choices
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function menu(choices, chosen, choose) {
  const options = choices.map((value) => new Option(value, value, false, value === chosen));
  const select = element("select");
  select.onchange = () => choose(select.value);
  for (const option of options) select.append(option);
  return select;
}

/**
 * @param {Field} field
 * @param {number} value
 * @param {(value: number) => void} set
 */
function slider(field, value, set) {
  const { min = 0, max = 100, limit = max, label = "" } = field;
  const input = element("input", { type: "range", min: `${min}`, max: `${max}` });
  const box = element("input", {
    type: "number",
    min: `${min}`,
    max: `${limit}`,
    ariaLabel: label,
  });
  input.valueAsNumber = box.valueAsNumber = value;
  input.oninput = () => set((value = box.valueAsNumber = input.valueAsNumber));
  box.oninput = () => {
    if (box.value !== "") set((input.valueAsNumber = value = clamped(field, box.valueAsNumber)));
  };
  box.onchange = () => (box.valueAsNumber = value);
  return [input, box];
}

/**
 * @param {Field} field
 * @param {string} value
 * @param {(value: string) => void} set
 */
function chooser({ choices = [], swatchOf }, value, set) {
  if (choices.length > (swatchOf ? 6 : 1) * MOST_SEGMENTS) return menu(choices, value, set);
  const options = choices.map((choice) => ({ value: choice, label: [swatchOf?.(choice), choice] }));
  return segments(options, value, set);
}

/**
 * Makes a field's row in the panel. Gives null if the field has no control there.
 * @param {Field} field
 * @param {any} value
 * @param {(value: unknown) => void} set
 */
export function control(field, value, set) {
  const { type, label } = field;
  if (!label || isOnMap(field)) return null;
  if (type === "integer") return row(label, ...slider(field, value, set));
  if (type === "choice") return row(label, chooser(field, value, set));
  const input = element("input", { type: "checkbox", checked: value });
  input.onchange = () => set(input.checked);
  return row(label, input);
}
