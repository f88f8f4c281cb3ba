// What the package's types allow and refuse. A line that expects an error must not compile.

import { connect, load, ProblemError, type Hex, type Reply } from "hexmap";

const map = await load({ format: "hexmap/1", terrains: { grass: { cost: 1 } } });
const from: Hex = [0, 0];
const goals = [
  [1, 0],
  [2, 0],
] as const;

const path: Reply<"path"> = map.ask("path", { from, to: [1, 0], budget: null });
const found: boolean = map.ask("path", { from, to: goals, profile: { climb: 1 } }).found;
const results = map.ask("batch", { queries: [{ query: "view", from, radius: 3 }] }).results;
const format: "hexmap/1" = map.patch({ roads: { old: null } }).export().format;

// @ts-expect-error There is no such query.
map.ask("pth", { from, to: from });
// @ts-expect-error That route is no query.
map.ask("export", {});
// @ts-expect-error `to` is missing.
map.ask("path", { from });
// @ts-expect-error It is `blocked`.
map.ask("reach", { from, budget: 3, blocks: [] });
// @ts-expect-error A budget is a number.
map.ask("reach", { from, budget: "3" });
// @ts-expect-error A path starts at one hex.
map.ask("path", { from: goals, to: from });
// @ts-expect-error There is no such coordinate system.
map.ask("convert", { hexes: [from], into: "offset" });
// @ts-expect-error That belongs to another query's reply.
map.ask("range", { from, to: from }).hexes;
// @ts-expect-error From a hex to itself, the hextor is null.
map.ask("hextor", { from, to: from }).hextor + 1;
// @ts-expect-error It is `cells`.
map.patch({ cell: [] });
// @ts-expect-error A cost is a number or null.
await load({ format: "hexmap/1", terrains: { bog: { cost: "high" } } });

const match = await connect("http://127.0.0.1:8066/v1/maps/match", { key: "key" });
const hexes: Hex[] = match.ask("reach", { from, budget: 5 }).hexes;
const code: string | false = match.error instanceof ProblemError && match.error.code;
// @ts-expect-error There is no such state.
const isClosed = match.state === "closed";
// @ts-expect-error `radius` is missing.
match.ask("view", { from });

export const used = [path, found, results, format, hexes, code, isClosed];
