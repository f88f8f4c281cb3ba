// The tarball, installed outside the checkout: in Node, a page, a worker, Vite and TypeScript.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import * as vite from "vite";
import { ROOT, makeFolder, openPage, startBrowser } from "../browser/support.js";
import { serveFolder } from "./support.js";

const ask = (specifier) => `
  import { load } from "${specifier}";
  const terrains = { grass: { symbol: ".", cost: 3 } };
  const answer = load({ format: "hexmap/1", coords: "odd-r", terrains, grid: { terrain: ["..."] } })
    .then((map) => map.ask("path", { from: [0, 0], to: [2, 0] }).cost);`;
const pageFiles = (name, specifier) => ({
  [`${name}.html`]: `<!doctype html><script type="module" src="./${name}.js"></script>`,
  [`${name}-worker.js`]: `${ask(specifier)} answer.then((cost) => postMessage(cost));`,
  [`${name}.js`]: `${ask(specifier)}
    const worker = new Worker(new URL("./${name}-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = async ({ data }) => (window.costs = [await answer, data]);`,
});

const project = makeFolder({
  "package.json": { private: true, type: "module" },
  "node.js": `${ask("hexmap")} console.log(await answer);`,
  "usage.ts": readFileSync(path.join(ROOT, "tests/npm/usage.ts"), "utf8"),
  ...pageFiles("plain", "./node_modules/hexmap/dist/index.js"),
  ...pageFiles("index", "hexmap"),
});
const installed = path.join(project, "node_modules/hexmap");

function run(program, ...options) {
  return promisify(execFile)(program, options, { cwd: project }).then(
    ({ stdout }) => stdout.trim(),
    (error) => assert.fail(error.stdout + error.stderr),
  );
}

const tarball = await run("npm", "pack", "--silent", path.join(ROOT, "js"), "--ignore-scripts");
await run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
const browser = await startBrowser();
after(() => browser.close());

async function answersAt(url) {
  const page = await openPage(browser, url);
  assert.deepEqual(await (await page.waitForFunction("window.costs")).jsonValue(), [6, 6]);
  assert.deepEqual(page.faults, []);
  await page.close();
}

test("it is private, needs nothing, has the project's version, and is under 200 kB", () => {
  const manifest = JSON.parse(readFileSync(path.join(installed, "package.json")));
  assert.deepEqual([manifest.private, manifest.license], [true, "UNLICENSED"]);
  assert.equal(manifest.dependencies, undefined);
  assert.deepEqual(Object.keys(manifest.scripts), ["build", "prepack"]);
  const configure = readFileSync(path.join(ROOT, "configure.ac"), "utf8");
  assert.ok(configure.includes(`AC_INIT([hexmapd], [${manifest.version}])`));
  const size = readdirSync(path.join(installed, "dist"))
    .filter((name) => name.endsWith(".js"))
    .map((name) => gzipSync(readFileSync(path.join(installed, "dist", name))).length)
    .reduce((sum, each) => sum + each);
  assert.ok(size < 200000, `${size} bytes`);
});

test("it runs in Node", async () => {
  assert.equal(await run(process.execPath, "node.js"), "6");
});

test("it runs in a page and a worker, with no bundler", async () => {
  await answersAt(`${await serveFolder(project)}/plain.html`);
});

test("it runs under Vite's development server, and in what Vite builds", async (t) => {
  const options = { root: project, logLevel: "error", server: { host: "127.0.0.1", port: 0 } };
  const server = await vite.createServer(options);
  t.after(() => server.close());
  await server.listen();
  await answersAt(server.resolvedUrls.local[0]);
  await vite.build(options);
  await answersAt(await serveFolder(path.join(project, "dist")));
});

test("its types catch mistakes", async () => {
  const options = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"];
  await run(path.join(ROOT, "node_modules/.bin/tsc"), ...options, "usage.ts");
});
