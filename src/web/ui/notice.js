// Shows errors in a banner. A tool's own errors go in its answer instead.

import { byId } from "../base/dom.js";

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function notify(error) {
  byId("notice-text").textContent = messageOf(error);
  byId("notice").hidden = false;
}

export function dismissNotice() {
  byId("notice").hidden = true;
}
