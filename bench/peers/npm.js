// The npm package in Node, from object to object: node bench/peers/npm.js
//
// The maps and the random connected pairs are those of bench/movement. ngraph.path gets a graph that
// is built beforehand and the range as its heuristic, and counts by the better of its A* and NBA*.
// Every cost is checked equal. Each time is the median of five rounds. An unindexed round takes a
// newly loaded map for every few pairs, so that none earns an index.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import createGraph from "ngraph.graph";
import ngraph from "ngraph.path";
import { load } from "../../js/dist/index.js";
import { BUILD, ROOT, makeFolder } from "../../tests/browser/support.js";

/** @import {Hex, HexMap} from "../../js/dist/index.js" */
/** @typedef {{from: Hex, to: Hex, cost: number}} Pair */

const ROUNDS = 5;
const PAIRS = 100;
const PAIRS_PER_MAP = 10;
const FRAME_MICROSECONDS = 1e6 / 60;

/**
 * Microseconds for each item.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item, index: number) => unknown} work
 */
function time(items, work) {
  const started = performance.now();
  items.forEach(work);
  return (1000 * (performance.now() - started)) / items.length;
}

/** @param {number[]} values */
function median(values) {
  return values.sort((a, b) => a - b)[values.length >> 1];
}

/**
 * @param {number} size
 * @returns {{document: string, pairs: Pair[]}}
 */
function noiseMap(size) {
  const files = ["noise.json", "pairs.json"].map((name) => path.join(makeFolder(), name));
  execFileSync(path.join(BUILD, "bench/movement"), ["--write", `${size}`, ...files]);
  const [document, listed] = files.map((file) => readFileSync(file, "utf8"));
  return { document, pairs: JSON.parse(listed).pairs.slice(0, PAIRS) };
}

/**
 * ngraph.path's two searches, each as a function that gives a pair's cost.
 * @param {HexMap} map
 * @returns {((pair: Pair) => number)[]}
 */
function peersFor(map) {
  const definitions = map.export().terrains;
  const { hexes, terrains } = map.ask("cells", {});
  const axial = map.ask("convert", { hexes, into: "axial" }).hexes;
  const idOf = ([column, row]) => row * 4096 + column;
  const graph = createGraph();
  hexes.forEach((hex, index) => {
    const { cost = 1 } = definitions[terrains[index]];
    if (cost !== null)
      graph.addNode(idOf(hex), { hex, q: axial[index][0], r: axial[index][1], cost });
  });
  graph.forEachNode(({ id, data }) => {
    for (const next of map.ask("area", { center: data.hex, radius: 1, min_radius: 1 }).hexes)
      if (graph.hasNode(idOf(next)))
        graph.addLink(id, idOf(next), graph.getNode(idOf(next)).data.cost);
  });
  const options = {
    oriented: true,
    distance: (from, to, link) => link.data,
    heuristic: ({ data: a }, { data: b }) =>
      Math.max(Math.abs(a.q - b.q), Math.abs(a.r - b.r), Math.abs(a.q + a.r - b.q - b.r)),
  };
  return [ngraph.aStar(graph, options), ngraph.nba(graph, options)].map(
    (finder) =>
      ({ from, to }) => {
        const nodes = finder.find(idOf(from), idOf(to));
        return nodes.slice(0, -1).reduce((sum, node) => sum + node.data.cost, 0);
      },
  );
}

/** @param {number} size */
async function pathRow(size) {
  const { document, pairs } = noiseMap(size);
  const indexed = await load(document);
  const ours = (map, { from, to }) => map.ask("path", { from, to }).cost;
  const [aStar, nba] = peersFor(indexed);
  for (let round = 0; round < 30; round++)
    for (const pair of pairs) assert.equal(ours(indexed, pair), pair.cost);
  for (const pair of pairs) assert.deepEqual([aStar(pair), nba(pair)], [pair.cost, pair.cost]);

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const fresh = await Promise.all(
      Array.from({ length: PAIRS / PAIRS_PER_MAP }, () => load(document)),
    );
    rounds.push([
      Math.min(time(pairs, aStar), time(pairs, nba)),
      time(pairs, (pair, index) => ours(fresh[Math.floor(index / PAIRS_PER_MAP)], pair)),
      time(pairs, (pair) => ours(indexed, pair)),
    ]);
    for (const map of fresh) map.free();
  }
  const [peer, plain, quick] = [0, 1, 2].map((column) => median(rounds.map((row) => row[column])));
  return [`${size}²`, ...[peer, plain, peer / plain, quick, peer / quick].map((n) => n.toFixed(1))];
}

async function frameRows() {
  const { document, pairs } = noiseMap(64);
  const map = await load(document);
  const units = pairs.flatMap((pair) => [pair.from, pair.to]);
  const lists = {
    blocked: units.slice(0, 20),
    no_stop: units.slice(20, 40),
    must_stop: units.slice(40, 160),
  };
  const usual = {
    "`reach`, budget 6, with 160 hexes in its lists": ({ from }) =>
      map.ask("reach", { from, budget: 6, ...lists }),
    "`view`, radius 10": ({ from }) => map.ask("view", { from, radius: 10 }),
    "`line-of-fire`": ({ from, to }) => map.ask("line-of-fire", { from, to }),
  };
  return Object.entries(usual).map(([name, ask]) => {
    const each = median(Array.from({ length: 10 * ROUNDS }, () => time(pairs, ask)));
    return [name, each.toFixed(1), `${((100 * each) / FRAME_MICROSECONDS).toFixed(2)}%`];
  });
}

/**
 * @param {string[]} headings
 * @param {string[][]} rows
 */
function printTable(headings, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const rule = `|---${"|--:".repeat(headings.length - 1)}|`;
  console.log(`${[line(headings), rule, ...rows.map(line)].join("\n")}\n`);
}

printTable(
  ["`path`", "ngraph.path µs", "No index µs", "Times", "Indexed µs", "Times"],
  [await pathRow(64), await pathRow(256)],
);
printTable(["Query", "µs", "Of a 60 Hz frame"], await frameRows());
const dist = path.join(ROOT, "js/dist");
const bytes = readdirSync(dist)
  .filter((name) => name.endsWith(".js"))
  .reduce((sum, name) => sum + gzipSync(readFileSync(path.join(dist, name))).length, 0);
console.log(`The WebAssembly and JavaScript take ${Math.round(bytes / 1000)} kB, gzipped.`);
