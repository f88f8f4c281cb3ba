// The Query tool asks any query, through a form that is made from the query's declaration.

import { element, fill } from "../base/dom.js";
import { INK } from "../draw/pen.js";
import { SYSTEMS } from "../geometry/coords.js";
import { fetchDeclarations } from "../net/declarations.js";
import { menu, row } from "../ui/fields.js";
import { counted, showControls } from "../ui/panel.js";

/**
 * @import {Pen} from "../draw/pen.js"
 * @import {World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Point} from "../geometry/grid.js"
 * @import {Declaration, Parameter} from "../net/declarations.js"
 * @import {Workbench} from "../ui/workbench.js"
 */

const FIRST_QUERY = "neighbors";
const EXAMPLES = { map: "demo", coords: "odd-r" };
const MOST_DRAWN = 20000;

/** @type {Map<string, Declaration>} */
let declarations = new Map();
/** @type {string | undefined} the parameter that a click on the map fills in */
let focused;

/** @param {string} query */
function declarationOf(query) {
  return /** @type {Declaration} */ (declarations.get(query));
}

/** @param {Parameter} parameter */
function takesHexes({ type }) {
  return /(Hex|Place)$/.test(type);
}

/**
 * The query's example as JSON text, moved so that it starts at `hex`. On the demo map, which it
 * was written for, it is not moved.
 * @param {string} query
 * @param {World} world
 * @param {Hex} hex
 */
function exampleAt(query, { client, grid }, hex) {
  const { example, parameters } = declarationOf(query);
  if (client.name === EXAMPLES.map) return JSON.stringify(example);
  /** @type {number[] | undefined} */
  let shift;
  /** @type {(value: any[]) => any[]} */
  const move = (value) => {
    if (typeof value[0] !== "number") return value.map(move);
    const from = SYSTEMS[EXAMPLES.coords].toAxial(value[0], value[1]);
    shift ??= grid.axial(hex).map((each, axis) => each - from[axis]);
    return grid.system.fromAxial(from[0] + shift[0], from[1] + shift[1]);
  };
  const moved = { ...example };
  for (const { name } of parameters.filter(takesHexes)) moved[name] &&= move(moved[name]);
  return JSON.stringify(moved);
}

/**
 * Parses JSON whose outer brackets or quotes may be left out. Other text is sent as a string, for
 * the daemon to judge.
 * @param {string} text
 */
function parseLoosely(text) {
  for (const json of [text, `[${text}]`]) {
    try {
      return JSON.parse(json);
    } catch {
      continue;
    }
  }
  return text;
}

/**
 * @param {Workbench} bench
 * @returns {Record<string, any>}
 */
function bodyOf(bench) {
  return Object(parseLoosely(bench.values.body));
}

/**
 * @param {Workbench} bench
 * @param {string} name
 * @param {unknown} value
 */
function setParameter(bench, name, value) {
  bench.set({ body: JSON.stringify({ ...bodyOf(bench), [name]: value }) });
}

/**
 * @param {Workbench} bench
 * @param {Parameter} parameter
 */
function parameterRow(bench, parameter) {
  const { name, type, choices, description, isRequired } = parameter;
  const value = bodyOf(bench)[name] ?? "";
  const shown = typeof value === "string" ? value : JSON.stringify(value);
  /** @param {string} text */
  const set = (text) => {
    const parsed = type === "string" ? text : parseLoosely(text);
    setParameter(bench, name, text.trim() === "" ? undefined : parsed);
  };
  const input = choices
    ? menu(["", ...choices], shown, set)
    : element("input", { value: shown, placeholder: type.toLowerCase(), spellcheck: false });
  input.required = isRequired;
  input.title = description;
  if (!choices) input.oninput = () => set(input.value);
  input.onfocus = () => (focused = name);
  return row(isRequired ? `${name} *` : name, input, element("small", {}, description));
}

/**
 * @param {any} value
 * @returns {number[][]} the hexes or points in it, if it is one or a list of them
 */
function placesIn(value) {
  if (!Array.isArray(value)) return [];
  const places = typeof value[0] === "number" ? [value] : value.slice(0, MOST_DRAWN);
  return places.filter((place) => Array.isArray(place) && place.every(Number.isFinite));
}

/**
 * Draws the members that several queries' replies share.
 * @param {Pen} pen
 * @param {Record<string, any>} reply
 */
function drawReply(pen, { hexes, between, rings, pieces, points }) {
  const region = pen.hexes(placesIn(hexes));
  pen.fill(region, INK.own, 0.45);
  pen.stroke(region, INK.white, pen.size(0.05, 0.5, 2));
  for (const pair of between ?? []) pen.outlinedStroke(pen.line(pen.grid.edge(pair)), INK.aim, 3);
  if (rings) pen.spotlight(rings, 0.3);
  if (pieces) pen.outlinedStroke(pen.curve(pieces), INK.white, 3);
  for (const point of placesIn(points)) if (pen.shows(point)) pen.dot(point, 2.5, INK.own);
}

/** @param {Record<string, any>} reply */
function summarize(reply) {
  const facts = Object.entries(reply).map(([name, value]) => {
    if (Array.isArray(value)) return `${name}: ${counted(value.length, "item")}`;
    return value !== null && typeof value === "object" ? name : `${name}: ${value}`;
  });
  return facts.join(" · ");
}

/** @type {import("../ui/tool.js").Tool} */
export const formTool = {
  id: "query",
  label: "Query",
  title: "Any query",
  hint: "Each form is made from the API's description. Click the map to fill in a hex.",
  icon: "M9 4C4 4 9 12 4 12c5 0 0 8 5 8M15 4c5 0 0 8 5 8c-5 0 0 8-5 8",

  async load() {
    if (declarations.size === 0) declarations = await fetchDeclarations();
  },

  fields: () => [
    { name: "query", type: "choice", choices: [...declarations.keys()].sort() },
    { name: "body", type: "text" },
  ],

  start: (pick, world) => ({ query: FIRST_QUERY, body: exampleAt(FIRST_QUERY, world, pick(0, 0)) }),

  panel(bench) {
    const { world, stage, values } = bench;
    const form = element("div", { className: "form" });
    const fillForm = () => {
      const { summary, parameters } = declarationOf(bench.values.query);
      const rows = parameters.map((parameter) => parameterRow(bench, parameter));
      fill(form, element("p", { className: "hint" }, summary), ...rows);
    };
    const queries = menu([...declarations.keys()].sort(), values.query, (query) => {
      bench.set({ query, body: exampleAt(query, world, world.grid.locate(stage.camera.center)) });
      fillForm();
    });
    fillForm();
    return [row("Query", queries), form];
  },

  click(bench, point) {
    const candidates = declarationOf(bench.values.query).parameters.filter(takesHexes);
    const parameter = candidates.find(({ name }) => name === focused) ?? candidates.at(0);
    if (!parameter) return;
    const hex = bench.world.grid.locate(point);
    const listed = placesIn(bodyOf(bench)[parameter.name]);
    setParameter(bench, parameter.name, parameter.type.startsWith("list") ? [...listed, hex] : hex);
    showControls(bench);
  },

  async run({ query }, { ask, bench, grid }) {
    const body = bodyOf(bench);
    const reply = await ask(query, body);
    const isInOtherTerms = ["coords", "layout", "into", "space"].some((name) => name in body);
    const given = declarationOf(query).parameters.filter(takesHexes);
    /** @type {Point[]} */
    const points = given.flatMap(({ name }) => placesIn(body[name])).map(grid.center, grid);
    return {
      headline: query,
      detail: summarize(reply),
      draw(pen) {
        if (isInOtherTerms) return;
        drawReply(pen, reply);
        for (const point of points) pen.dot(point, pen.size(0.16, 3, 8), INK.aim);
      },
    };
  },
};
