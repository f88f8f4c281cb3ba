// Reads and writes the page's state in the address bar. It is all in the fragment, which browsers
// send to no server.

import { debounced } from "../base/pacing.js";

/** Browsers refuse to change the address many times a second. */
const DELAY = 200;

export function readAddress(url = location.href) {
  return new URLSearchParams(new URL(url).hash.slice(1));
}

/** @param {() => URLSearchParams | null} entriesOf */
function writeAddress(entriesOf) {
  const entries = entriesOf();
  if (!entries) return;
  const text = String(entries).replace(/%2C|%3B/g, decodeURIComponent);
  history.replaceState(null, "", `#${text}`);
}

export const writeAddressSoon = debounced(writeAddress, DELAY);
