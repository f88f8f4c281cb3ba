// Builds examples/typescript from a daemon's description, and runs it from another origin.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import path from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import createClient from "openapi-fetch";
import { TOKEN } from "../browser/explorer-support.js";
import { makeFolder, openPage, ROOT, startBrowser, startDaemon } from "../browser/support.js";
import { serveFolder } from "./support.js";

const site = makeFolder();
const [allowed, stranger] = [await serveFolder(site), await serveFolder(site)];
const folder = makeFolder({ token: TOKEN });
const daemon = await startDaemon(
  ...["--demo", "--cors", allowed, "--state", path.join(folder, "state")],
  ...["--token-file", path.join(folder, "token")],
);
const browser = await startBrowser();
after(async () => {
  await browser.close();
  await daemon.stop();
});
const writer = createClient({ baseUrl: daemon.url, headers: { Authorization: `Bearer ${TOKEN}` } });

function visit(origin, options) {
  return openPage(browser, `${origin}/#${new URLSearchParams({ daemon: daemon.url, ...options })}`);
}

function shows(page, id, text) {
  return page.locator(`#${id}`).getByText(text, { exact: true }).waitFor();
}

test("the example compiles against the generated types", async () => {
  const build = promisify(execFile)(path.join(ROOT, "examples/typescript/build"), [
    daemon.url,
    site,
  ]);
  await build.catch((error) => assert.fail(error.stdout + error.stderr));
});

test("it previews moves with no request, and follows a private map's edits", async () => {
  const params = { path: { map: "match" } };
  const { data } = await writer.PUT("/v1/maps/{map}", { params, body: { fork: "demo" } });
  const page = await visit(allowed, { map: "match", key: data.key });
  await shows(page, "version", "Version 1");
  await shows(page, "state", "live");

  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const threeHexesEast = { position: { x: 450 + 3 * 32 * Math.sqrt(3), y: 300 } };
  await page.hover("svg", threeHexesEast);
  await shows(page, "move", "Costs 3");
  await shows(page, "shot", "Clear");
  assert.equal((await page.getAttribute("#path", "points")).split(" ").length, 4);
  assert.deepEqual(requests, []);
  await page.click("svg", threeHexesEast);
  await shows(page, "referee", "Costs 3");

  const body = { cells: [{ hex: [24, 17], terrain: "peak" }], roads: { "Old Bridge": null } };
  await writer.PATCH("/v1/maps/{map}", { params, body });
  await shows(page, "version", "Version 2");
  await shows(page, "shot", "Blocked at 24,17 (opaque)");
  await shows(page, "move", "Too far");

  await writer.DELETE("/v1/maps/{map}", { params });
  await shows(page, "state", "gone");
  await page.click("svg", threeHexesEast);
  await shows(page, "error", /there is no map "match"/);
  assert.deepEqual(page.faults, []);
});

test("a page from an origin that is not allowed can read nothing", async () => {
  const page = await visit(stranger);
  await shows(page, "error", /Failed to fetch/);
  assert.equal(await page.textContent("#shot"), "");
});

test("the client's GET sends lists and objects as the daemon reads them", async () => {
  const query = { hexes: ["0,0", "3,-2"], layout: JSON.stringify({ origin: [1, 2], size: 2 }) };
  const { data } = await writer.GET("/v1/centers", { params: { query } });
  assert.deepEqual(
    data.points.map(([, y]) => y),
    [2, -4],
  );
});
