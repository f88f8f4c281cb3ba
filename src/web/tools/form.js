// The Query tool asks any query, through a form that is made from the query's declaration.

import { element, fill } from "../base/dom.js";
import { INK } from "../draw/pen.js";
import { SYSTEMS } from "../geometry/coords.js";
import { nearest, widen } from "../geometry/grid.js";
import { fetchDeclarations } from "../net/declarations.js";
import { ProblemError } from "../net/follow.js";
import { menu, row } from "../ui/fields.js";
import { counted } from "../ui/panel.js";

/**
 * @import {Pen} from "../draw/pen.js"
 * @import {World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Grid, Point} from "../geometry/grid.js"
 * @import {Declaration, Parameter} from "../net/declarations.js"
 * @import {Workbench} from "../ui/workbench.js"
 */

const FIRST_QUERY = "neighbors";
const EXAMPLES = { map: "demo", coords: "odd-r" };
const EXAMPLE_RADIUS = 24;
const MOST_REFUSALS = 3;
const MOST_DRAWN = 20000;

/** @type {Map<string, Declaration>} */
let declarations = new Map();
/** @type {string | undefined} the parameter that a click on the map fills in */
let focused;
/** @type {Set<string>} the parameters that the user has set, and so no longer hold the example */
const edited = new Set();

/** @param {string} query */
function declarationOf(query) {
  return /** @type {Declaration} */ (declarations.get(query));
}

/** @param {Parameter} parameter */
function takesHexes({ type }) {
  return /(Hex|Place)$/.test(type);
}

/** @param {Parameter} parameter */
function takesPoints({ type }) {
  return type.endsWith("Point");
}

/**
 * Whether a form's other parameters make this one a point.
 * @param {Parameter} parameter
 * @param {Record<string, any>} body
 */
function isPointIn(parameter, { space }) {
  return takesPoints(parameter) || (parameter.type.endsWith("Place") && space === "points");
}

/**
 * The system in which a form's hexes are written.
 * @param {Record<string, any>} body
 * @param {Grid} grid
 */
function systemOf({ coords }, grid) {
  return Object.hasOwn(SYSTEMS, coords) ? SYSTEMS[coords] : grid.system;
}

/** @param {Point} point */
function rounded(point) {
  return point.map((each) => Number(each.toPrecision(6)));
}

/**
 * Changes each hex or point in a value, however deep its lists are.
 * @param {any} value
 * @param {(place: number[]) => number[]} change
 * @returns {any}
 */
function mapPlaces(value, change) {
  if (!Array.isArray(value)) return value;
  return typeof value[0] === "number"
    ? change(value)
    : value.map((each) => mapPlaces(each, change));
}

/**
 * The query's example, moved so that it starts at `hex`, with each hex that would be off the map
 * put on the nearest of `ground`. On the demo map, which it was written for, it is left as it is.
 * @param {string} query
 * @param {World} world
 * @param {Hex} hex
 * @param {Hex[]} ground the map's hexes around there
 */
function exampleAt(query, { client, grid }, hex, ground) {
  if (client.name === EXAMPLES.map) return declarationOf(query).example;
  /** @type {number[] | undefined} */
  let shift;
  /** @type {Map<string, Hex>} hexes that differ in the example stay different, while there is room */
  const placed = new Map();
  /** @param {Hex} value */
  const move = (value) => {
    const from = SYSTEMS[EXAMPLES.coords].toAxial(value[0], value[1]);
    shift ??= grid.axial(hex).map((each, axis) => each - from[axis]);
    const moved = grid.system.fromAxial(from[0] + shift[0], from[1] + shift[1]);
    const taken = new Set(placed.values());
    const free = ground.filter((each) => !taken.has(each));
    const found =
      placed.get(String(value)) ?? nearest(free, (each) => grid.center(each), grid.center(moved));
    if (found) placed.set(String(value), found);
    return found ?? ground[0] ?? moved;
  };
  /** @type {(name: string, example: Record<string, any>) => Record<string, any>} */
  const moveAll = (name, example) => {
    const moved = { ...example };
    for (const parameter of declarationOf(name).parameters.filter(takesHexes))
      moved[parameter.name] &&= mapPlaces(moved[parameter.name], move);
    moved.viewport &&= widen([...grid.center(hex), ...grid.center(hex)], grid.unit).map(Math.round);
    moved.queries &&= moved.queries.map((/** @type {any} */ each) => moveAll(each.query, each));
    return moved;
  };
  return moveAll(query, declarationOf(query).example);
}

/**
 * The example as JSON text, placed on the ground in the middle of the view.
 * @param {string} query
 * @param {Workbench} bench
 */
async function exampleInView(query, { world, stage }) {
  const hex = (await world.hexPickerIn(stage.camera))(0, 0);
  const point = world.grid.center(hex);
  const viewport = widen([...point, ...point], EXAMPLE_RADIUS * world.grid.unit);
  const { hexes } = await world.client.query("cells", { viewport });
  return JSON.stringify(exampleAt(query, world, hex, hexes));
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
 * Sets a parameter that the user did not type, and so shows it too.
 * @param {Workbench} bench
 * @param {string} name
 * @param {unknown} value
 */
function fillIn(bench, name, value) {
  setParameter(bench, name, value);
  const input = document.querySelector(`.form input[name="${name}"]`);
  if (input instanceof HTMLInputElement) input.value = JSON.stringify(value);
}

/**
 * Keeps the example's places where they were, after `coords` or `space` has changed.
 * @param {Workbench} bench
 * @param {Record<string, any>} before the form as it was
 */
function convertExample(bench, before) {
  const { grid } = bench.world;
  const body = bodyOf(bench);
  for (const parameter of declarationOf(bench.values.query).parameters.filter(takesHexes)) {
    const { name } = parameter;
    if (edited.has(name) || !Array.isArray(body[name])) continue;
    const [wasPoint, isPoint] = [before, body].map((each) => isPointIn(parameter, each));
    // The page knows where points lie only in the map's own layout.
    if ((wasPoint && isPoint) || ((wasPoint || isPoint) && body.layout)) continue;
    /** @param {number[]} place */
    const convert = (place) => {
      const [q, r] = wasPoint
        ? grid.axial(grid.locate(place))
        : systemOf(before, grid).toAxial(place[0], place[1]);
      if (isPoint) return rounded(grid.center(grid.system.fromAxial(q, r)));
      return systemOf(body, grid).fromAxial(q, r);
    };
    fillIn(bench, name, mapPlaces(body[name], convert));
  }
}

/**
 * @param {Workbench} bench
 * @param {Parameter} parameter
 * @param {HTMLElement} help shows the description of the parameter that has the focus
 */
function parameterRow(bench, parameter, help) {
  const { name, type, choices, description, isRequired } = parameter;
  const value = bodyOf(bench)[name] ?? "";
  const shown = typeof value === "string" ? value : JSON.stringify(value);
  /** @param {string} text */
  const set = (text) => {
    const isName = type === "string" || (type === "Profile" && !/^\s*[{"]/.test(text));
    const parsed = isName ? text : parseLoosely(text);
    const before = bodyOf(bench);
    edited.add(name);
    setParameter(bench, name, text.trim() === "" ? undefined : parsed);
    if (name === "coords" || name === "space") convertExample(bench, before);
  };
  const input = choices
    ? menu(["", ...choices], shown, set)
    : element("input", { value: shown, placeholder: type.toLowerCase(), spellcheck: false });
  input.required = isRequired;
  input.title = description;
  if (!choices) input.oninput = () => set(input.value);
  input.name = name;
  input.onfocus = () => {
    focused = name;
    fill(help, `${name}: ${description}`);
  };
  return row(isRequired ? `${name} *` : name, input);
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
  for (const point of placesIn(points))
    if (pen.pixelsOf(point).length > 0) pen.dot(point, 2.5, INK.own);
}

/**
 * A point on the map, written as the form's other parameters say that this one must be.
 * @param {Workbench} bench
 * @param {Parameter} parameter
 * @param {Point} point
 */
async function placeAt(bench, parameter, point) {
  const { client, grid } = bench.world;
  const body = bodyOf(bench);
  const { layout } = body;
  const hex = grid.locate(point);
  if (isPointIn(parameter, body)) {
    if (!layout) return rounded(point);
    return (await client.query("centers", { hexes: [hex], layout })).points[0];
  }
  const [q, r] = grid.axial(hex);
  return systemOf(body, grid).fromAxial(q, r);
}

/** @param {string} [field] the one that the daemon refused, such as `hexes[2]` */
function markRefused(field) {
  const name = field?.split(/[.[]/)[0];
  for (const input of document.querySelectorAll(".form [name]"))
    input.ariaInvalid = String(input.getAttribute("name") === name);
}

/**
 * @param {{error?: {detail: string}}[]} results of a batch
 * @returns {string[]}
 */
function refusalsIn(results) {
  return results.flatMap(({ error }, i) => (error ? `Query ${i + 1}: ${error.detail}.` : []));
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

  start(pick, world) {
    edited.clear();
    const example = exampleAt(FIRST_QUERY, world, pick(0, 0), []);
    return { query: FIRST_QUERY, body: JSON.stringify(example) };
  },

  panel(bench) {
    const form = element("div", { className: "form" });
    const help = element("p", { id: "parameter-help" });
    const fillForm = () => {
      const { summary, parameters } = declarationOf(bench.values.query);
      fill(help, summary);
      fill(form, ...parameters.map((parameter) => parameterRow(bench, parameter, help)));
    };
    const queries = menu([...declarations.keys()].sort(), bench.values.query, async (query) => {
      // If the daemon is away, the answer will say so.
      const body = await exampleInView(query, bench).catch(() => "{}");
      if (queries.value !== query || !queries.isConnected) return;
      edited.clear();
      bench.set({ query, body });
      fillForm();
    });
    fillForm();
    return [row("Query", queries), form, help];
  },

  async click(bench, point) {
    const { parameters } = declarationOf(bench.values.query);
    const candidates = parameters.filter((each) => takesHexes(each) || takesPoints(each));
    const parameter = candidates.find(({ name }) => name === focused) ?? candidates.at(0);
    if (!parameter) return;
    const { name, type } = parameter;
    const place = await placeAt(bench, parameter, point);
    const listed = edited.has(name) ? placesIn(bodyOf(bench)[name]) : [];
    edited.add(name);
    fillIn(bench, name, type.startsWith("list") ? [...listed, place] : place);
  },

  async run({ query }, { ask, bench, grid }) {
    const body = bodyOf(bench);
    const reply = await ask(query, body).catch((error) => {
      markRefused(error instanceof ProblemError ? error.field : undefined);
      throw error;
    });
    markRefused();
    const refusals = query === "batch" ? refusalsIn(reply.results) : [];
    if (refusals.length > 0) {
      const headline = `batch: ${refusals.length} of ${reply.results.length} refused`;
      return { headline, detail: refusals.slice(0, MOST_REFUSALS).join(" "), tone: "bad" };
    }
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
