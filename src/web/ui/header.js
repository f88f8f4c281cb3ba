// Fills the bar along the top with the menu of maps and the tools.

import { byId, fill, icon, segments } from "../base/dom.js";

/** @import {Tool} from "./tool.js" */

/**
 * The menu itself stays, so that it keeps the keyboard's focus.
 * @param {string[]} names
 * @param {string | undefined} chosen
 */
export function showMaps(names, chosen) {
  const select = /** @type {HTMLSelectElement} */ (byId("maps"));
  const all = [...new Set([...names, ...(chosen ? [chosen] : [])])];
  if (all.join("\n") !== [...select.options].map(({ value }) => value).join("\n")) {
    select.replaceChildren();
    for (const name of all) select.append(new Option(name, name));
  }
  select.value = select.title = chosen ?? "";
  select.hidden = all.length === 0;
  document.title = chosen ? `${chosen} · hexmapd` : "hexmapd";
}

/**
 * @param {Tool[]} tools
 * @param {Tool} chosen
 * @param {(tool: Tool) => void} choose
 */
export function showTools(tools, chosen, choose) {
  const options = tools.map((tool) => ({ value: tool, label: [icon(tool.icon), tool.label] }));
  fill(byId("tools"), segments(options, chosen, choose));
}
