// Times the npm package for queries.py, from object to object: node repeat_queries.js MAP_FILE...
// It reads and answers lines as repeat_queries.c does.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { load } from "../js/dist/index.js";

const maps = await Promise.all(
  process.argv.slice(2).map((file) => load(readFileSync(file, "utf8"))),
);
for await (const line of createInterface({ input: process.stdin })) {
  const [index, count, query] = line.split(" ", 3);
  const map = maps[Number(index)];
  const parameters = JSON.parse(line.slice(line.indexOf("{")));
  const started = process.cpuUsage();
  for (let left = Number(count); left > 0; left--) map.ask(query, parameters);
  const { user, system } = process.cpuUsage(started);
  console.log((user + system) / 1e6);
}
