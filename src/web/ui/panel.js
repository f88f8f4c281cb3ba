// Fills the panel beside the map with a tool's controls and its answer.

import { byId, element, fill, segments, swatch } from "../base/dom.js";
import { control, isOnMap, row } from "./fields.js";
import { inspect } from "./inspector.js";
import { clearReadout } from "./readout.js";

/**
 * @import {Exchange} from "../net/api.js"
 * @import {Answer} from "./tool.js"
 * @import {Workbench} from "./workbench.js"
 */

/** @param {Workbench} bench */
function handleChooser(bench) {
  const options = bench.fields.filter(isOnMap).map((field) => {
    return { value: field, label: [swatch(field.color ?? ""), field.label] };
  });
  if (!bench.placing || options.length < 2) return null;
  return row(
    "Place",
    segments(options, bench.placing, (field) => (bench.placing = field)),
  );
}

/**
 * The token is for writing, and may also open a map that has gone.
 * @param {Workbench} bench
 */
export function showTokenBox({ tool, host }) {
  const state = host.session?.state;
  byId("access").hidden = state === "file" || (!tool.needsToken && state !== "gone");
}

/** @param {Workbench} bench */
export function showControls(bench) {
  const { tool, fields, values } = bench;
  const rows = fields.map((field) =>
    control(field, values[field.name], (to) => {
      bench.set({ [field.name]: to });
      hideIdleRows();
    }),
  );
  const hideIdleRows = () =>
    rows.forEach((each, i) =>
      each?.toggleAttribute("hidden", fields[i].applies?.(bench.values) === false),
    );
  hideIdleRows();
  fill(byId("tool-title"), tool.title);
  fill(byId("tool-hint"), tool.hint);
  byId("bring").hidden = !fields.some(isOnMap);
  showTokenBox(bench);
  fill(byId("controls"), handleChooser(bench), ...rows, ...(tool.panel?.(bench) ?? []));
}

/**
 * @param {Answer} answer
 * @param {Exchange[]} exchanges
 */
export function showAnswer({ headline, detail, notes = [], tone = "" }, exchanges) {
  const card = byId("answer");
  card.className = tone;
  fill(
    card,
    element("b", {}, headline),
    element("span", {}, detail),
    ...notes.map((note) => element("small", {}, note)),
  );
  inspect(exchanges);
}

/**
 * While a tool opens, the controls on show are still the last tool's, so they take no input.
 * @param {boolean} isBusy
 */
export function showBusy(isBusy) {
  byId("controls").inert = isBusy;
  byId("controls").ariaBusy = String(isBusy);
}

/** Clears what belonged to the last map, while the next one opens. */
export function showOpening() {
  fill(byId("answer"));
  inspect([]);
  clearReadout();
  showBusy(true);
}

/**
 * Shows why no map is open, and the token's box, since a token may give access to more maps.
 * @param {string} reason
 */
export function showNoMap(reason) {
  showBusy(false);
  fill(byId("tool-title"), "No map is open");
  fill(
    byId("tool-hint"),
    "Choose a map, or open a file. A private map needs its link, or the token.",
  );
  fill(byId("controls"));
  byId("bring").hidden = true;
  byId("access").hidden = false;
  showAnswer({ headline: "Nothing to show", detail: reason, tone: "bad" }, []);
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function counted(count, one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
