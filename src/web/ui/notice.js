// Words errors for people, and shows them in a banner. A tool's own go in its answer instead.

import { byId } from "../base/dom.js";
import { UnreachableError, plainDetail } from "../net/api.js";
import { ProblemError } from "../net/follow.js";

const CODES_IN_STATUS = ["unknown_map", "overloaded", "store_unavailable"];

/** @param {unknown} error */
export function messageOf(error) {
  if (error instanceof ProblemError) return plainDetail(error);
  if ([TypeError, RangeError, ReferenceError].some((kind) => error instanceof kind)) {
    console.error(error);
    return "The explorer has gone wrong. Reload the page; the browser's console has the details.";
  }
  return error instanceof Error ? error.message : String(error);
}

/** @param {unknown} error */
export function notify(error) {
  byId("notice-text").textContent = messageOf(error);
  byId("notice").hidden = false;
}

/**
 * For a request that nobody pressed a button for. A failure that the status tells of is left to
 * the status, which also tells when it is over.
 * @param {unknown} error
 */
export function notifyUnlessInStatus(error) {
  if (error instanceof ProblemError && CODES_IN_STATUS.includes(error.code)) return;
  if (!(error instanceof UnreachableError)) notify(error);
}

export function dismissNotice() {
  byId("notice").hidden = true;
}
