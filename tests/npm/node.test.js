// The package's interface, in Node.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { ProblemError, connect, load } from "../../js/dist/index.js";
import { startLibrary } from "../../js/dist/library.js";
import { TOKEN, eventually } from "../browser/explorer-support.js";
import { LiveDaemon } from "./support.js";

const field = (side) => ({
  format: "hexmap/1",
  coords: "odd-r",
  terrains: { grass: { symbol: "." }, bog: { symbol: "b", cost: 9 } },
  grid: { terrain: Array(side).fill(".".repeat(side)) },
});
const STEP = { from: [0, 0], to: [1, 0] };
const BOG = { cells: [{ hex: [1, 0], terrain: "bog" }] };

test("a patch gives a new map, and each can be exported and freed", async () => {
  const map = await load(`\uFEFF${JSON.stringify(field(4))}`);
  const edited = map.patch(BOG);
  assert.equal(map.ask("path", STEP).cost, 1);
  map.free();
  map.free();
  assert.throws(() => map.ask("path", STEP), /freed/);
  assert.equal((await load(edited.export())).ask("path", STEP).cost, 9);
});

test("a refusal is an error with the problem's members", async () => {
  const map = await load(field(4));
  const offMap = { name: "ProblemError", status: 400, code: "off_map", field: "from" };
  assert.throws(() => map.ask("path", { ...STEP, from: [9, 9] }), offMap);
  assert.throws(() => map.ask("pth", STEP), { status: 404, detail: /path/ });
  assert.throws(() => map.ask("path\0", STEP), ProblemError);
  assert.throws(() => map.patch({ cells: [{ hex: [0, 0], terrain: "bóg" }] }), /bóg.*bog/);
  assert.throws(() => map.patch({ reveal: { map: "other" } }), { field: "reveal" });
  await assert.rejects(load({ format: "hexmap/2" }), { field: "format" });
  await assert.rejects(load(), ProblemError);
  await assert.rejects(load(`${JSON.stringify(field(4))}\0more`), { code: "bad_json" });
  await assert.rejects(load("[".repeat(100000)), { code: "bad_json" });
  assert.equal(map.ask("path", STEP).cost, 1);
});

test("long requests and replies survive the memory's growth", async () => {
  const map = await load(field(600));
  const { hexes } = map.ask("area", { center: [300, 300], radius: 200 });
  assert.equal(hexes.length, 1 + 3 * 200 * 201);
  assert.deepEqual(map.ask("cells", { hexes }).hexes, hexes);
});

test("running out of memory is a refusal, and the library goes on", () => {
  const script = `
    const { load } = await import("${new URL("../../js/dist/index.js", import.meta.url)}");
    for (const objects of [4e5, 2e7])
      await load("[" + "{},".repeat(objects) + "{}]").catch((error) => console.log(error.code));
    console.log((await load(${JSON.stringify(field(4))})).ask("cells", {}).hexes.length);`;
  const options = ["--wasm-max-mem-pages=512", "--input-type=module", "--eval", script];
  assert.equal(String(execFileSync(process.execPath, options)), "overloaded\noverloaded\n16\n");
});

test("a map that is dropped is freed, once", async (t) => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const release = t.mock.method(await startLibrary(), "release");
  const patch = t.mock.method(await startLibrary(), "patch");
  const map = await load(field(4));
  for (let count = 0; count < 50; count++) map.patch(BOG);
  map.patch(BOG).free();
  const made = patch.mock.calls.map((call) => call.result);
  await eventually(() => {
    collectGarbage();
    const released = release.mock.calls.map((call) => call.arguments[0]);
    assert.deepEqual(released.filter((each) => made.includes(each)).sort(), made.sort());
  });
  assert.equal(map.ask("path", STEP).cost, 1);
});

test("connect takes the token, stays live while quiet, and stops when told", async (t) => {
  const daemon = await new LiveDaemon("--heartbeat=0.2").start();
  t.after(() => daemon.stop());
  await daemon.send("PUT", "match", field(4));
  const url = `${daemon.url}/v1/maps/match/`;
  await assert.rejects(connect(url), { code: "unknown_map" });
  await assert.rejects(connect(url, { signal: AbortSignal.abort() }), { name: "AbortError" });

  const controller = new AbortController();
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const match = await connect(url, { headers, signal: controller.signal });
  t.after(() => match.free());
  await sleep(1600);
  await eventually(() => assert.equal(match.state, "live"));
  await Promise.all([once(match, "change"), daemon.send("PATCH", "match", BOG)]);
  assert.deepEqual([match.version, match.ask("path", STEP).cost], [2, 9]);
  controller.abort();
  assert.equal(match.state, "gone");
});

test("a replayed patch that a new one could not be leads to the right map", async (t) => {
  for (const old of [
    { description: "no edits" },
    { cells: [{ hex: [9, 9], terrain: null, elevation: 1 }] },
  ]) {
    let version = 1;
    const server = createServer((request, response) => {
      response.setHeader("ETag", `"${version}-a"`);
      if (request.url.endsWith("/export"))
        return response.setHeader("Map-Version", version).end(JSON.stringify(field(version + 1)));
      const replay = `id: 2-a\nevent: patch\ndata: ${JSON.stringify(old)}\n\n`;
      response.setHeader("Map-Version", 2).write(request.url.includes("1-a") ? replay : ":\n\n");
      version = 2;
    });
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    const match = await connect(`http://127.0.0.1:${server.address().port}/v1/maps/old`);
    t.after(() => match.close());
    await eventually(() => assert.deepEqual([match.state, match.version], ["live", 2]));
    assert.equal(match.ask("cells", {}).hexes.length, 9);
  }
});
