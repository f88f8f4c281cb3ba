// The bar along the top: the maps, whether the open one is followed, and the tools.

import { byId, element, fill, icon, segments } from "./dom.js";
import { menu } from "./fields.js";
import { counted } from "./panel.js";
import { TOOLS } from "./tools.js";

/**
 * @import {Tool} from "./tools.js"
 * @import {World} from "./world.js"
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
    world && element("span", {}, `${counted(world.about.hex_count, "hex", "hexes")} · `),
    world && `v${world.version}`,
  );
}

/**
 * @param {Tool} chosen
 * @param {(tool: Tool) => void} choose
 */
export function showTools(chosen, choose) {
  const options = TOOLS.map((tool) => ({ value: tool, label: [icon(tool.icon), tool.label] }));
  fill(byId("tools"), segments(options, chosen, choose));
}
