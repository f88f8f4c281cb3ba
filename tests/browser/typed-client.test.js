// Builds examples/typescript from a daemon's description, and runs it from another origin.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import createClient from "openapi-fetch";
import { makeFolder, openPage, ROOT, startBrowser, startDaemon } from "./support.js";

const TOKEN = "a-token-for-these-tests";
const site = makeFolder();

/** Gives the origin. */
async function serveSite() {
  const server = createServer((request, response) => {
    const name = request.url.slice(1) || "index.html";
    if (!readdirSync(site).includes(name)) return response.writeHead(404).end();
    response.setHeader("Content-Type", name.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(readFileSync(path.join(site, name)));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

const [allowed, stranger] = [await serveSite(), await serveSite()];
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

test("it revalidates with ETags, and follows a private map's events", async () => {
  const params = { path: { map: "match" } };
  const { data } = await writer.PUT("/v1/maps/{map}", { params, body: { fork: "demo" } });
  const page = await visit(allowed, { map: "match", key: data.key });
  await shows(page, "version", "Version 1");
  await shows(page, "shot", "Clear");
  await shows(page, "move", "Costs 3");
  await shows(page, "events", "Listening");

  await page.click("#refresh");
  await shows(page, "version", "Version 1, unchanged");

  const body = { cells: [{ hex: [24, 17], terrain: "peak" }], roads: { "Old Bridge": null } };
  await writer.PATCH("/v1/maps/{map}", { params, body });
  await shows(page, "events", "Patch 2 changed cells and roads");
  await shows(page, "version", "Version 2");
  await shows(page, "shot", "Blocked at 24,17 (opaque)");
  await shows(page, "move", "Too far");

  await writer.DELETE("/v1/maps/{map}", { params });
  await shows(page, "events", "The map was deleted");
  await page.click("#refresh");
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
