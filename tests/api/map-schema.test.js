// The published schemas accept what the reader accepts, and refuse what it refuses for its form.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { BUILD, makeFolder, ROOT, startDaemon } from "../browser/support.js";
import { newValidator } from "./support.js";

const TOKEN = "a-token-for-these-tests";
const SAMPLES = process.env.HEXMAP_SAMPLE_MAPS;

const folder = makeFolder({ token: TOKEN });
const daemon = await startDaemon(
  ...["--demo", "--state", path.join(folder, "state"), "--token-file", path.join(folder, "token")],
);
after(daemon.stop);

const readJson = (...steps) => JSON.parse(readFileSync(path.join(...steps), "utf8"));
const get = async (route) => (await fetch(daemon.url + route)).json();
const hexmap = (...options) =>
  execFileSync(path.join(BUILD, "hexmap"), options, { stdio: "pipe", maxBuffer: 1 << 28 });

const ajv = newValidator();
const NAMES = ["map.schema.json", "patch.schema.json"];
for (const name of NAMES) ajv.addSchema(readJson(ROOT, "schema", name), name);
const [isMap, isPatch] = NAMES.map((name) => ajv.getSchema(name));

function assertIsMap(document) {
  assert.ok(isMap(document), ajv.errorsText(isMap.errors));
}

async function write(method, body) {
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const request = { method, headers, body: JSON.stringify(body) };
  const response = await fetch(`${daemon.url}/v1/maps/trial`, request);
  const reply = await response.json();
  assert.ok(response.ok || response.status === 400, reply.detail);
  return response.ok;
}

test("the schema is what the tables of fields give", () => {
  const fresh = path.join(folder, "fresh.json");
  const script = path.join(ROOT, "scripts", "write-schema");
  execFileSync("python3", [script, "--build", BUILD, "--output", fresh]);
  assert.deepEqual(readJson(ROOT, "schema", NAMES[0]), readJson(fresh), "run scripts/write-schema");
});

const NOTES = { description: "A note", $schema: "a.json" };
const LABEL = { color: "#123456", properties: [1], ...NOTES };
const TERRAINS = { grass: {} };

// prettier-ignore
const CONTENTS = {
  coords: "odd-r",
  terrains: { grass: {}, wood: { cost: 2, height: 2, opaque: true, symbol: "🌲", ...LABEL } },
  cells: [{ hex: [1, 0], terrain: "grass", elevation: 1, normal: [0, 0, 1], ...NOTES }],
  barriers: { wall: {}, ditch: { cost: 1, opaque: true, ...LABEL } },
  edges: [{ between: [[0, 0], [1, 0]], barrier: "wall", ...NOTES }],
  roads: {
    lane: {
      hexes: [[0, 0]], cost: 1, one_way: true, bridge: true,
      join: [[0, 0], [1, 0], [2, 1], [2, 2]], ...LABEL,
    },
  },
  markers: { camp: { hex: [0, 0], ...LABEL } },
  profiles: {
    horse: {
      costs: { grass: 1 }, barriers: { wall: 1 }, climb: 1, max_up: 1, max_down: 1, roads: true,
      properties: {}, ...NOTES,
    },
  },
  ...NOTES,
};
const FULL = {
  format: "hexmap/1",
  layout: { orientation: "flat", size: 2, origin: [1, 1], level: 1, base: 0, ...NOTES },
  grid: {
    terrain: ["..", ["grass", null]],
    elevation: ["0 1", [1, 0]],
    normals: ["0 0 1"],
    corner: [0, 0],
    coords: "odd-r",
    legend: { ".": "grass" },
  },
  eye: 1,
  void: "clear",
  public: true,
  ...CONTENTS,
};

/** Each place in the value, as a list of keys. */
function places(value, trail = []) {
  const members = value && typeof value === "object" ? Object.entries(value) : [];
  return [trail, ...members.flatMap(([key, member]) => places(member, [...trail, key]))];
}

const at = (root, trail) => trail.reduce((parent, key) => parent[key], root);

function replaced(root, trail, value) {
  const copy = structuredClone(root);
  at(copy, trail.slice(0, -1))[trail.at(-1)] = value;
  return copy;
}

/** Each field in turn left out, null or of a wrong type, and each object with a stray field. */
function* variants(root) {
  for (const trail of places(root)) {
    const value = at(root, trail);
    const isNote = trail.at(-1) in NOTES;
    if (value?.constructor === Object) yield [[...trail, "stray"], true];
    if (trail.length === 0 || isNote) continue;
    yield [trail, typeof value === "boolean" ? "true" : true];
    yield [trail, null];
    if (!Array.isArray(at(root, trail.slice(0, -1)))) yield [trail, undefined];
  }
}

/** Gives the changes that only the daemon refuses. There must be none that only the schema does. */
async function disagreements(root, changes, method, validate) {
  const found = [];
  const verdicts = new Set();
  for (const [trail, value] of changes) {
    const body = JSON.parse(JSON.stringify(replaced(root, trail, value)));
    const isRead = await write(method, body);
    verdicts.add(isRead);
    const change = `${trail.join(".")}=${JSON.stringify(value)}`;
    if (isRead) assert.ok(validate(body), change);
    else if (validate(body)) found.push(change);
    if (isRead && method === "PATCH") await write("PUT", FULL);
  }
  assert.equal(verdicts.size, 2);
  return found;
}

test("the daemon serves the published schemas, which know every coordinate system", async () => {
  for (const name of NAMES) {
    assert.deepEqual(await get(`/schema/${name}`), readJson(ROOT, "schema", name));
  }
  const { detail } = await get("/v1/range?from=0,0&to=0,0&coords=no-such-system");
  const known = detail.match(/one of (.*), not /)[1].split(", ");
  assert.deepEqual(isMap.schema.$defs.Coords.enum, known);
});

test("exports of every form are valid", async () => {
  assertIsMap(await get("/v1/maps/demo/export"));
  const plain = { format: "hexmap/1", terrains: TERRAINS };
  const cells = [0, 99].map((each) => ({ hex: [each, each], terrain: "grass" }));
  const shape = { type: "circle", radius: 130 };
  const large = { ...plain, coords: "cube", shape, fill: "grass" };
  for (const document of [FULL, { ...plain, cells }, large]) {
    assertIsMap(document);
    assert.ok(await write("PUT", { ...document, public: true }));
    assertIsMap(await get("/v1/maps/trial/export"));
  }
});

test("the sample documents and their exports are valid", { skip: !SAMPLES }, () => {
  const names = readdirSync(path.join(SAMPLES, "documents"));
  assert.ok(names.length > 0);
  for (const file of names.map((name) => path.join(SAMPLES, "documents", name))) {
    assertIsMap(readJson(file));
    assertIsMap(JSON.parse(hexmap("export", file)));
  }
});

test("the schema and the reader agree on each field's type and presence", async () => {
  const found = await disagreements(FULL, variants(FULL), "PUT", isMap);
  // A schema cannot know that something else in the document needs these.
  assert.deepEqual(found, [
    "grid=null",
    "grid=undefined",
    "grid.legend=null",
    "grid.legend=undefined",
    "grid.legend..=undefined",
    "terrains.grass=undefined",
    "cells.0.terrain=null",
    "barriers=null",
    "barriers=undefined",
    "barriers.wall=undefined",
  ]);
});

test("they agree on patches", async () => {
  assert.ok(await write("PUT", FULL));
  const changes = [...variants(CONTENTS), [["eye"], 1], [["format"], "hexmap/1"]];
  const found = await disagreements(CONTENTS, changes, "PATCH", isPatch);
  // These are in use.
  assert.deepEqual(found, ["terrains.grass=null", "cells.0.terrain=null", "barriers.wall=null"]);
});

test("they agree on the ends of each range", async () => {
  const ranges = {
    eye: [1, 65535],
    "terrains.wood.cost": [1, 10000],
    "terrains.wood.height": [0, 65535],
    "barriers.ditch.cost": [0, 10000],
    "roads.lane.cost": [1, 10000],
    "cells.0.elevation": [-32768, 32767],
    "grid.elevation.1.0": [-32768, 32767],
    "profiles.horse.costs.grass": [1, 10000],
    "profiles.horse.barriers.wall": [0, 10000],
    "profiles.horse.climb": [0, 10000],
    "profiles.horse.max_up": [0, 2 ** 31 - 1],
    "profiles.horse.max_down": [0, 2 ** 31 - 1],
    "layout.size": [1e-9, 1e9],
    "layout.level": [2.5e-10, 1e9],
  };
  const changes = Object.entries(ranges).flatMap(([place, [min, max]]) =>
    [min - 1, min, min + 0.5, max, max + 1].map((value) => [place.split("."), value]),
  );
  assert.deepEqual(await disagreements(FULL, changes, "PUT", isMap), []);
});

test("they agree on extents, layouts and symbols", async () => {
  const hexagon = { type: "hexagon", radius: 1 };
  const grid = { terrain: [["grass"]] };
  const cell = (hex) => ({ cells: [{ hex, terrain: "grass" }] });
  const drawnAs = (symbol) => ({ cells: [], terrains: { grass: { symbol } } });
  const good = [
    { cells: [] },
    ...["e\u0301", "\u26f0\ufe0f"].map(drawnAs),
    cell([1e6, -1e6]),
    { shape: hexagon, fill: "grass", grid: null },
    { shape: { type: "rectangle", width: 1, height: 2 }, fill: "grass" },
    { grid, coords: "user" },
    { grid: { ...grid, coords: "canon" }, coords: "cube" },
    { cells: [], layout: { width: 3, height: 2, side: 0, size: null } },
  ];
  const bad = [
    {},
    { cells: [], format: "hexmap/2" },
    { cells: [], coords: "offset" },
    { cells: [], void: "black" },
    { cells: [], fill: "grass" },
    ...[[1e6 + 1, 0], [0], [0, 0, 0, 0], [0.5, 0]].map(cell),
    { shape: hexagon },
    { shape: hexagon, fill: "grass", grid, coords: "axial" },
    { shape: { ...hexagon, radius: -1 }, fill: "grass" },
    { shape: { ...hexagon, width: 2 }, fill: "grass" },
    { shape: { type: "rectangle", width: 0, height: 2 }, fill: "grass" },
    { grid },
    { grid, coords: "cube" },
    { grid: { ...grid, coords: "doubled-width" } },
    { grid: { ...grid, elevation: ["high"] }, coords: "axial" },
    { grid: { ...grid, legend: { ab: "grass" } }, coords: "axial" },
    { cells: [], layout: { width: 3, height: 2 } },
    { cells: [], layout: { size: 1, width: 3, height: 2, side: 1 } },
    { cells: [], roads: { lane: { hexes: [] } } },
    ...["", " ", "ab"].map(drawnAs),
  ];
  for (const fields of [...good, ...bad]) {
    const document = { format: "hexmap/1", terrains: TERRAINS, ...fields };
    const expected = good.includes(fields);
    const verdicts = [isMap(document), await write("PUT", document)];
    assert.deepEqual(verdicts, [expected, expected], JSON.stringify(fields));
  }
});

test("they agree on documents that import a Tiled map", () => {
  const level = `<map orientation="hexagonal" width="1" height="1" tilewidth="28" tileheight="32"
      hexsidelength="16" staggeraxis="y" staggerindex="odd">
    <tileset firstgid="1" name="ground" tilecount="1"/>
    <layer name="Land" width="1" height="1"><data encoding="csv">1</data></layer></map>`;
  const file = "level.tmx";
  const rule = (fields) => ({ import: { file, rules: [fields] } });
  const good = [
    { import: { file }, layout: { side: 8 } },
    rule({ when: { layer: "L*", id: [0, "1"], wet: true }, terrain: null, elevation: 2 }),
  ];
  const bad = [
    { import: {} },
    { import: { file }, shape: { type: "circle", radius: 1 } },
    rule({ terrain: null }),
    rule({ when: { layer: {} } }),
    rule({ when: {}, height: 1 }),
  ];
  for (const fields of [...good, ...bad]) {
    const document = { format: "hexmap/1", ...fields };
    const maps = makeFolder({ [file]: level, "wrapper.json": document });
    const load = () => hexmap("export", path.join(maps, "wrapper.json"));
    assert.equal(isMap(document), good.includes(fields), JSON.stringify(fields));
    if (good.includes(fields)) load();
    else assert.throws(load, /wrapper\.json: (import|shape)/);
  }
  assertIsMap(JSON.parse(hexmap("rules", path.join(makeFolder({ [file]: level }), file))));
});
