// A real EventSource, on another origin, goes on through refusals and restarts and keeps its place.

import assert from "node:assert/strict";
import { once } from "node:events";
import { Agent, createServer, get } from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { makeFolder, openPage, startBrowser, startDaemon } from "./support.js";

const TOKEN = "a-token-for-these-tests";
const site = createServer((_, response) => response.end("A game"));
await once(site.listen(0, "127.0.0.1").unref(), "listening");
const origin = `http://127.0.0.1:${site.address().port}`;
const folder = makeFolder({ token: TOKEN });
const options = [
  ...["--demo", "--cors", origin, "--state", path.join(folder, "state")],
  ...["--token-file", path.join(folder, "token")],
];
let daemon = await startDaemon(...options);
const { url } = daemon;
const browser = await startBrowser();
after(async () => {
  await browser.close();
  await daemon.stop();
});

function write(method, body) {
  const headers = { Authorization: `Bearer ${TOKEN}`, Connection: "close" };
  return fetch(`${url}/v1/maps/m`, { method, headers, body: JSON.stringify(body) });
}

const made = await write("PUT", { fork: "demo" });
const query = new URLSearchParams({
  since: made.headers.get("ETag"),
  key: (await made.json()).key,
});
const page = await openPage(browser, origin);
await page.evaluate((address) => {
  const events = new EventSource(address);
  Object.assign(globalThis, { events, heard: [], opened: 0 });
  events.onopen = () => globalThis.opened++;
  for (const kind of ["patch", "reset"])
    events.addEventListener(kind, (event) => {
      globalThis.heard.push(`${kind} ${parseInt(event.lastEventId)}`);
    });
}, `${url}/v1/maps/m/events?${query}`);

async function patchAndHear(expected) {
  await write("PATCH", { cells: [{ hex: [24, 17], elevation: expected.length }] });
  await page.waitForFunction((count) => globalThis.heard.length >= count, expected.length);
  assert.deepEqual(await page.evaluate(() => globalThis.heard), expected);
}

/** Restarts the daemon with four connections, and holds `count` until the page has been refused. */
async function restartCrowded(count, route) {
  const address = new URL(url).host;
  await page.context().setOffline(true);
  await daemon.stop();
  daemon = await startDaemon(...options, "--listen", address, "--max-connections", "4");
  const agents = Array.from({ length: count }, () => new Agent({ keepAlive: true }));
  for (const agent of agents) {
    const [response] = await once(get(url + route, { agent }), "response");
    assert.equal(response.statusCode, 200);
    response.on("error", () => {}).resume();
  }
  await page.evaluate(() => (globalThis.opened = 0));
  const refused = page.waitForResponse((each) => each.headers()["retry-after"] === "1");
  await page.context().setOffline(false);
  await refused;
  for (const agent of agents) agent.destroy();
  await page.waitForFunction(() => globalThis.opened >= 2);
}

test("it hears a patch", () => patchAndHear(["patch 2"]));

test("it comes back after too many listeners", async () => {
  await restartCrowded(3, "/v1/maps/demo/events");
  await patchAndHear(["patch 2", "patch 3"]);
});

test("it comes back after too many connections", async () => {
  await restartCrowded(4, "/healthz");
  await patchAndHear(["patch 2", "patch 3", "patch 4"]);
});
