// Fills the bar along the top with the menu of maps, the open map's status, and the tools.

import { byId, element, fill, icon, segments } from "../base/dom.js";
import { menu } from "./fields.js";
import { counted } from "./panel.js";

/**
 * @import {World} from "../draw/world.js"
 * @import {Tool} from "./tool.js"
 */

/**
 * @param {string[]} names
 * @param {string | undefined} chosen
 * @param {(name: string) => void} choose
 */
export function showMaps(names, chosen, choose) {
  const select = menu([...new Set([...names, ...(chosen ? [chosen] : [])])], chosen ?? "", choose);
  select.ariaLabel = "Map";
  fill(byId("maps"), select.length > 0 && select);
  document.title = chosen ? `${chosen} · hexmapd` : "hexmapd";
}

/**
 * @param {World | undefined} world
 * @param {boolean} isLive
 */
export function showStatus(world, isLive) {
  const status = byId("status");
  status.className = isLive ? "live" : "";
  status.title = isLive ? "Following changes" : "Not following changes";
  fill(
    status,
    world && element("span", {}, `${counted(world.description.hex_count, "hex", "hexes")} · `),
    world && `v${world.version}`,
  );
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
