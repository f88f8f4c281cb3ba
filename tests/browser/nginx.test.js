// A real EventSource of another origin, through conf/nginx.conf, while the daemon restarts.

import assert from "node:assert/strict";
import { it } from "node:test";
import { TOKEN, eventually, plainMap } from "./explorer-support.js";
import { startNginx } from "./nginx-support.js";
import { makeFolder, openPage, startBrowser, startDaemon } from "./support.js";

it("a listener behind nginx misses nothing over a restart, and ends with its map", async (t) => {
  const site = await startDaemon();
  t.after(site.stop);
  const browser = await startBrowser();
  t.after(() => browser.close());
  const folder = makeFolder({ token: TOKEN });
  const options = [`--state=${folder}/state`, `--token-file=${folder}/token`, `--cors=${site.url}`];
  let daemon = await startDaemon(...options);
  t.after(() => daemon.stop());
  const { host, port } = new URL(daemon.url);
  const nginx = await startNginx(port);
  t.after(nginx.stop);

  async function write(method, body) {
    const headers = { Authorization: `Bearer ${TOKEN}`, Connection: "close" };
    const url = `${daemon.url}/v1/maps/match`;
    assert.ok((await fetch(url, { method, headers, body: JSON.stringify(body) })).ok);
  }
  const raise = (elevation) => write("PATCH", { cells: [{ hex: [0, 0], elevation }] });
  await write("PUT", plainMap({ public: true }));

  const page = await openPage(browser, `${site.url}/healthz`, {
    ignoreHTTPSErrors: true,
    bypassCSP: true,
  });
  const listener = await page.evaluateHandle((url) => {
    const source = new EventSource(url);
    const seen = { source, opened: 0, elevations: [] };
    source.addEventListener("open", () => seen.opened++);
    source.addEventListener("patch", ({ data }) => {
      seen.elevations.push(JSON.parse(data).cells[0].elevation);
    });
    return seen;
  }, `${nginx.url}/v1/maps/match/events`);
  const comesTo = (look, expected) =>
    eventually(async () => assert.deepEqual(await listener.evaluate(look), expected));

  await comesTo((seen) => seen.opened, 1);
  await raise(1);
  await comesTo((seen) => seen.elevations, [1]);

  await daemon.stop();
  await comesTo((seen) => seen.opened >= 3, true);
  daemon = await startDaemon(...options, "--listen", host);
  await raise(2);
  await comesTo((seen) => seen.elevations, [1, 2]);

  await write("DELETE");
  await comesTo((seen) => seen.source.readyState === EventSource.CLOSED, true);
});
