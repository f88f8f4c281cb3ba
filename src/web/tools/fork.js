// The Paint tool's controls for forking a map, and for sharing the fork.

import { element } from "../base/dom.js";
import { MapClient, hasToken, replyOf } from "../net/api.js";
import { row } from "../ui/fields.js";
import { dismissNotice, notify } from "../ui/notice.js";

/** @import {Workbench} from "../ui/workbench.js" */

/**
 * A button that cannot be pressed again while its action runs.
 * @param {string} label
 * @param {string} className
 * @param {() => Promise<void>} act
 */
function actionButton(label, className, act) {
  const button = element("button", { className, disabled: !hasToken() }, label);
  button.onclick = async ({ detail: clicks }) => {
    // The second click of a double one may land on the new map's button.
    if (clicks > 1) return;
    button.disabled = true;
    dismissNotice();
    await act().catch(notify);
    button.disabled = false;
  };
  return button;
}

/**
 * @param {Workbench} bench
 * @param {string} name
 */
async function fork({ world, host }, name) {
  if (!name) throw new Error("Give the fork a name.");
  const body = { fork: world.client.name };
  const exchange = await new MapClient(name).write("PUT", body, { mustBeNew: true });
  if (["stale_version", "read_only"].includes(exchange.reply?.code))
    throw new Error(`There is already a map called ${name}. Choose another name.`);
  await host.openFork(name, replyOf(exchange).key);
}

/**
 * The daemon keeps no key that it could give out again, but forking a map onto itself makes one.
 * @param {Workbench} bench
 */
async function makeKey({ world: { client }, host }) {
  const { modified, expires } = (await client.listing()) ?? {};
  const ttl = modified && expires ? (Date.parse(expires) - Date.parse(modified)) / 1000 : undefined;
  const { key } = replyOf(await client.write("PUT", { fork: client.name, ttl }));
  await host.openFork(client.name, key);
}

/** @param {Workbench} bench */
export function forkRow(bench) {
  const suffix = Math.random().toString(36).slice(2, 6);
  const name = element("input", { value: `${bench.world.client.name}-${suffix}` });
  const button = actionButton("Fork", "primary", () => fork(bench, name.value.trim()));
  return row("Fork as", name, button);
}

/** @param {Workbench} bench */
export function shareRow(bench) {
  const { name, key, isPrivate } = bench.world.client;
  if (isPrivate && !key) {
    const button = actionButton("Make a link to share", "quiet", () => makeKey(bench));
    return element("p", { className: "hint" }, "A new link stops the old ones working.", button);
  }
  const address = new URLSearchParams({ map: name, ...(key && { key }) });
  const link = element("a", { href: `#${address}`, target: "_blank" }, "Watch in a second tab ↗");
  return element("p", { className: "hint" }, link, " Share this link: it can only read.");
}
