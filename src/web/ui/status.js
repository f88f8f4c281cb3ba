// Shows what the page knows of the open map and what it has not saved: in the header at all times,
// and in banners that last as long as what they tell of.

import { byId, element, fill } from "../base/dom.js";
import { FileClient } from "../net/file.js";
import { messageOf } from "./notice.js";
import { counted } from "./panel.js";

/**
 * @import {World} from "../draw/world.js"
 * @import {Edits} from "../net/edits.js"
 * @import {News, Session, State} from "../net/session.js"
 *
 * @typedef {{text: string, isBad?: boolean, actions?: Record<string, () => void>}} Banner
 */

/** @type {Record<State, string>} */
const STATES = {
  connecting: "Connecting…",
  live: "Live",
  waiting: "Waiting…",
  reconnecting: "Reconnecting…",
  gone: "Not available",
  file: "In this tab",
};

/** @type {Record<News, string>} */
const NEWS = {
  replaced: "This map has been replaced. You are looking at the new one.",
  changed: "This map changed while the page was out of touch. You are looking at the new one.",
  restored: "This map was deleted, and has been put back. You are looking at the new one.",
  deleted:
    "This map has been deleted. If it is put back, it will open here, though it may need a new link or the token.",
  locked: "This map has been deleted, or your link or token no longer opens it.",
  unlocked: "This map can be read again. You are looking at its latest version.",
};

/** @param {Edits} edits */
export function hasUnsaved({ client, unsaved }) {
  return unsaved.length > 0 || (client instanceof FileClient && client.isUnsaved);
}

/**
 * @param {Session} session
 * @param {() => void} changed
 * @returns {Generator<Banner>}
 */
function* mapBanners(session, changed) {
  const { state, news, listing } = session;
  if (state === "reconnecting")
    yield {
      text: "The daemon is not answering, so this may be out of date. Trying again…",
      isBad: true,
    };
  if (listing?.reload_failed) {
    const text =
      "This map's file failed to reload, so this is the old map. The daemon's log says why.";
    yield { text, isBad: true };
  }
  if (!news) return;
  const dismiss = () => {
    session.news = null;
    changed();
  };
  const isGone = news === "deleted" || news === "locked";
  yield { text: NEWS[news], isBad: isGone, actions: isGone ? {} : { Dismiss: dismiss } };
}

/**
 * @param {Edits} edits
 * @returns {Banner}
 */
function failureBanner(edits) {
  const what = `${counted(edits.unsaved.length, "change")} to ${edits.client.name} not saved`;
  if (!edits.isRefused) return { text: `${what} yet. Keep this page open.`, isBad: true };
  /** @type {Record<string, () => void>} */
  const goOn = edits.isHeld
    ? { "Save anyway": () => edits.saveAnyway() }
    : { "Try again": () => edits.retry() };
  const actions = { ...goOn, Discard: () => edits.discard() };
  return { text: `${what}. ${messageOf(edits.error)}`, isBad: true, actions };
}

let shownBanners = "";

/** @param {Banner[]} banners */
function showBanners(banners) {
  // Making the same ones afresh would take a button from under the pointer.
  if (JSON.stringify(banners) === shownBanners) return;
  shownBanners = JSON.stringify(banners);
  const made = banners.map(({ text, isBad, actions = {} }) =>
    element(
      "div",
      { className: isBad ? "banner bad" : "banner" },
      element("span", {}, text),
      ...Object.entries(actions).map(([label, onclick]) => element("button", { onclick }, label)),
    ),
  );
  fill(byId("banners"), ...made);
}

/**
 * @param {Session | null} session
 * @param {World | undefined} world
 * @param {Edits[]} edits those of every map that has been open
 * @param {() => void} changed hears that a banner has been dismissed
 */
export function showStatus(session, world, edits, changed) {
  const state = session?.state ?? "gone";
  const { hex_count: count } = session?.listing ?? world?.description ?? { hex_count: 0 };
  const unsaved = edits.filter(hasUnsaved).map(({ client }) => client.name);
  document.body.dataset.state = state;
  fill(
    byId("status"),
    element("b", {}, STATES[state]),
    unsaved.length > 0 && element("mark", { title: unsaved.join(", ") }, "Unsaved"),
    world &&
      element(
        "span",
        {},
        counted(count, "hex", "hexes"),
        state !== "file" && ` · v${world.version}`,
      ),
  );
  showBanners([
    ...(session ? mapBanners(session, changed) : []),
    ...edits.filter(({ error }) => error).map(failureBanner),
    ...edits
      .filter(
        (each) => each !== session?.edits && each.client instanceof FileClient && hasUnsaved(each),
      )
      .map(({ client }) => ({ text: `What you painted on ${client.name} is not saved yet.` })),
  ]);
}
