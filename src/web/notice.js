// The banner for errors that are not a tool's own.

import { byId } from "./dom.js";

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
