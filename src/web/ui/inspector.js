// Shows the requests behind an answer, and their replies.

import { byId, element, fill, segments } from "../base/dom.js";
import { asCurl, asFetch } from "../net/snippets.js";
import { notify } from "./notice.js";

/** @import {Exchange} from "../net/api.js" */

const LONGEST_LIST = 140;
const LONGEST_TEXT = 4000;
const TOKENS =
  /("(?:[^"\\]|\\.)*"(?=:))|("(?:[^"\\]|\\.)*")|(-?\b\d[\d.e+-]*|\b(?:true|false|null)\b)/g;

/** @type {Exchange[]} */
let exchanges = [];
let chosenName = "";
let snippetOf = asCurl;

/** The exchanges' names. A query that is asked again gets a number. */
function names() {
  const plain = exchanges.map(({ call: { method, url } }) =>
    method === "POST" ? url.slice(url.lastIndexOf("/") + 1) : method,
  );
  return plain.map((name, i) => {
    const count = plain.slice(0, i + 1).filter((each) => each === name).length;
    return count > 1 ? `${name} ${count}` : name;
  });
}

function chosenIndex() {
  return Math.max(names().indexOf(chosenName), 0);
}

function chosen() {
  return exchanges[chosenIndex()];
}

/** @param {string} code */
function highlight(code) {
  const parts = [];
  let done = 0;
  for (const { 0: text, 1: name, 2: string, index } of code.matchAll(TOKENS)) {
    const className = name ? "name" : string ? "string" : "literal";
    parts.push(code.slice(done, index), element("span", { className }, text));
    done = index + text.length;
  }
  return [...parts, code.slice(done)];
}

/**
 * Writes a value as JSON. A long list is cut short, with a count of the rest.
 * @param {unknown} value
 */
function abridge(value) {
  if (!Array.isArray(value)) return JSON.stringify(value).slice(0, LONGEST_TEXT);
  const items = [];
  for (let length = 0; items.length < value.length && length < LONGEST_LIST;) {
    const item = JSON.stringify(value[items.length]).slice(0, LONGEST_TEXT);
    items.push(item);
    length += item.length + 2;
  }
  if (items.length < value.length) items.push(`… ${value.length - items.length} more`);
  return `[${items.join(", ")}]`;
}

/** @param {Exchange} exchange */
function replyLines({ reply, text }) {
  if (!reply) return [text.slice(0, LONGEST_TEXT)];
  const members = Object.entries(reply).map(([name, value], i, all) => {
    const code = `"${name}": ${abridge(value)}${i + 1 < all.length ? "," : ""}`;
    return element("span", { className: "member" }, ...highlight(code));
  });
  return ["{", ...members, "}"];
}

/** @param {number} bytes */
function sizeText(bytes) {
  return bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`;
}

function showChosen() {
  const exchange = chosen();
  const { status, milliseconds, text, call } = exchange;
  fill(byId("request"), snippetOf(call));
  byId("local-note").hidden = !call.isLocal;
  fill(byId("reply"), ...replyLines(exchange));
  fill(
    byId("timing"),
    element("b", { className: status >= 200 && status < 300 ? "good" : "bad" }, `${status}`),
    ` · ${milliseconds.toFixed(1)} ms · ${sizeText(new Blob([text]).size)}`,
  );
}

/** @param {Exchange[]} latest */
export function inspect(latest) {
  const before = names().join();
  exchanges = latest;
  byId("inspector").hidden = latest.length === 0;
  if (latest.length === 0) return;
  if (names().join() !== before) {
    const options = names().map((value) => ({ value, label: [value] }));
    const tabs = segments(options, names()[chosenIndex()], (name) => {
      chosenName = name;
      showChosen();
    });
    fill(byId("exchanges"), tabs);
  }
  showChosen();
}

/**
 * @param {string} id of the button
 * @param {string} shown the id of the element to select if the browser refuses to copy
 * @param {() => string} textOf
 */
function copyOnClick(id, shown, textOf) {
  const button = byId(id);
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(textOf());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1200);
    } catch {
      getSelection()?.selectAllChildren(byId(shown));
      notify("The browser does not let this page copy. The text is selected: copy it yourself.");
    }
  };
}

export function setUpInspector() {
  const languages = [
    { value: asCurl, label: ["curl"] },
    { value: asFetch, label: ["fetch"] },
  ];
  const tabs = segments(languages, snippetOf, (value) => {
    snippetOf = value;
    showChosen();
  });
  fill(byId("languages"), tabs);
  copyOnClick("copy-request", "request", () => snippetOf(chosen().call));
  copyOnClick("copy-reply", "reply", () => chosen().text);
}
