// The daemon, libhexmap-json and the WebAssembly build give the same bytes for the same request.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { startLibrary } from "../../js/dist/library.js";
import { BUILD, makeFolder, startDaemon } from "../browser/support.js";
import { DOCUMENTS } from "./maps.js";
import { RandomRequests } from "./random-requests.js";

const SEED = Number(process.env.HEXMAP_SEED ?? 2026);
const REQUESTS_PER_QUERY = 60;

const folder = makeFolder(
  Object.fromEntries(Object.entries(DOCUMENTS).map(([name, map]) => [`${name}.json`, map])),
);
const daemon = await startDaemon(folder);
after(daemon.stop);
const api = await (await fetch(`${daemon.url}/openapi.json`)).json();
const wasm = await startLibrary();

/** Pairs of a query's name and its request's schema, for the routes that begin so. */
function queriesAt(prefix) {
  return Object.entries(api.paths)
    .filter(([route, item]) => item.post && route.replace(/[^/]+$/, "") === prefix)
    .map(([route, { post }]) => [
      route.slice(prefix.length),
      post.requestBody.content["application/json"].schema,
    ]);
}

async function askDaemon(prefix, [query, body]) {
  const headers = { "Accept-Encoding": "identity" };
  const response = await fetch(daemon.url + prefix + query, { method: "POST", headers, body });
  return `${response.status} ${await response.text()}`;
}

function askLibrary(files, requests) {
  const input = requests.map((request) => `${request.join(" ")}\n`).join("");
  const options = { input, encoding: "utf8", maxBuffer: 2 ** 30 };
  return execFileSync(path.join(BUILD, "tests/npm/ask_lines"), files, options).split("\0");
}

const statuses = new Map(queriesAt("/v1/maps/{map}/").map(([query]) => [query, new Set()]));

async function compare(prefix, files, map, requests) {
  const fromLibrary = askLibrary(files, requests);
  for (const [index, request] of requests.entries()) {
    const expected = await askDaemon(prefix, request);
    const { status, body } = wasm.ask(map, ...request);
    const difference = (who, answer) => `${request.join(" ")}\n${expected}\n${who}:\n${answer}`;
    assert.ok(fromLibrary[index] === expected, difference("library", fromLibrary[index]));
    assert.ok(`${status} ${body}` === expected, difference("WebAssembly", `${status} ${body}`));
    statuses.get(request[0]).add(status);
  }
}

function draw(queries, random) {
  return queries.flatMap(([query, schema]) =>
    Array.from({ length: REQUESTS_PER_QUERY }, () => [query, random.text(schema)]),
  );
}

for (const [index, [name, document]] of Object.entries(DOCUMENTS).entries()) {
  test(`on the map ${name}`, async () => {
    const file = path.join(folder, `${name}.json`);
    const map = wasm.load(readFileSync(file, "utf8"));
    const prefix = `/v1/maps/${name}/`;
    assert.equal(wasm.export(map), await (await fetch(`${daemon.url}${prefix}export`)).text());
    const { hexes } = JSON.parse(wasm.ask(map, "cells", "{}").body);
    const random = new RandomRequests(api, SEED + index, hexes, document);
    await compare(prefix, [file], map, draw(queriesAt("/v1/maps/{map}/"), random));
  });
}

test("on the endless plane", async () => {
  const { hexes } = JSON.parse(wasm.ask(0, "area", '{"center":[2,-1],"radius":9}').body);
  await compare("/v1/", [], 0, draw(queriesAt("/v1/"), new RandomRequests(api, SEED, hexes, {})));
});

test("every query was both answered and refused", () => {
  assert.ok(statuses.size > 20);
  for (const [query, seen] of statuses) assert.ok(seen.has(200) && seen.has(400), query);
});
