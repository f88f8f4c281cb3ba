// A connected map in Chromium, through real nginx, while everything behind that goes wrong.

import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import { after, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../browser/explorer-support.js";
import { startNginx } from "../browser/nginx-support.js";
import { ROOT, openPage, startBrowser } from "../browser/support.js";
import { LiveDaemon, serveFolder } from "./support.js";

const HEARTBEAT = 0.3;
process.setMaxListeners(0); // Each temporary folder has one.
const site = await serveFolder(path.join(ROOT, "js/dist"));
const browser = await startBrowser();
after(() => browser.close());

/** The network between nginx and the daemon, which can be cut or can lose everything in silence. */
async function startLink(daemonPort) {
  const sockets = new Set();
  const link = { mode: "open" };
  const server = net.createServer((front) => {
    if (link.mode === "cut") return front.destroy();
    const back = net.connect(daemonPort, "127.0.0.1");
    let isLost = false;
    for (const [from, to] of [
      [front, back],
      [back, front],
    ]) {
      sockets.add(from);
      from.on("data", (bytes) => (isLost ||= link.mode === "silent") || to.write(bytes));
      from.on("error", () => {}).on("close", () => to.end());
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  link.port = server.address().port;
  link.cut = () => {
    link.mode = "cut";
    for (const socket of sockets) socket.destroy();
  };
  return link;
}

/** A private fork of the demo, and a page that is connected to it as `match`. */
async function startMatch(t, nginxChanges) {
  const daemon = await new LiveDaemon(`--cors=${site}`, `--heartbeat=${HEARTBEAT}`).start();
  t.after(() => daemon.stop());
  const link = await startLink(new URL(daemon.url).port);
  t.after(link.cut);
  const nginx = await startNginx(link.port, nginxChanges);
  t.after(nginx.stop);
  const { key } = await daemon.send("PUT", "match", { fork: "demo" });

  const page = await openPage(browser, site, { ignoreHTTPSErrors: true });
  t.after(() => page.context().close());
  const requests = [];
  page.on("request", (request) => requests.push(new URL(request.url()).pathname.split("/").pop()));
  const connect = (key) =>
    page.evaluate(
      async ([url, key]) => {
        const match = await (await import("/index.js")).connect(url, { key });
        const log = [];
        match.addEventListener("change", () => log.push(match.version));
        match.addEventListener("statechange", () => log.push(match.state));
        Object.assign(window, { match, log });
      },
      [`${nginx.url}/v1/maps/match`, key],
    );
  const comesTo = (state) =>
    eventually(async () => assert.equal(await page.evaluate("match.state"), state));
  await connect(key);
  await comesTo("live");

  return {
    ...{ daemon, link, page, connect, comesTo, key },
    count: (route) => requests.filter((each) => each === route).length,
    raise: (elevation) => daemon.send("PATCH", "match", { cells: [{ hex: [23, 17], elevation }] }),
    /** Gives the versions and states that the page has seen since it last asked. */
    takeLog: () => page.evaluate("log.splice(0)"),
    async catchesUp() {
      const { version } = await daemon.send("GET", "match");
      const document = await daemon.send("GET", "match/export");
      delete document.public; // It belongs to the store, not to the map.
      const expected = ["live", version, document];
      await eventually(async () =>
        assert.deepEqual(
          await page.evaluate("[match.state, match.version, match.export()]"),
          expected,
        ),
      );
      assert.deepEqual(page.faults, []);
    },
  };
}

describe("a connected map", { concurrency: 3 }, () => {
  it("follows patches, and answers as the daemon does", async (t) => {
    const { daemon, page, raise, catchesUp, takeLog, count } = await startMatch(t);
    await raise(9);
    await daemon.send("PATCH", "match", {
      roads: { "Old Bridge": null },
      markers: { é: { hex: [1, 1] } },
    });
    await catchesUp();
    assert.deepEqual((await takeLog()).filter(Number.isInteger), [2, 3]);
    const move = { from: [23, 17], budget: 12 };
    assert.deepEqual(
      await page.evaluate((move) => window.match.ask("reach", move), move),
      await daemon.send("POST", "match/reach", move),
    );
    assert.equal(count("export"), 1);
  });

  it("fetches the map again after a reset", async (t) => {
    const { daemon, raise, catchesUp, takeLog } = await startMatch(t);
    await raise(9);
    await catchesUp();
    await takeLog();
    await daemon.send("PUT", "match", { fork: "demo", keep_key: true });
    await catchesUp();
    assert.deepEqual((await takeLog()).slice(0, 3), ["reconnecting", 3, "live"]);
  });

  it("misses nothing over a restart, and is not live until it has caught up", async (t) => {
    const { daemon, link, raise, comesTo, catchesUp, takeLog, count } = await startMatch(t);
    await daemon.stop();
    await comesTo("reconnecting");
    await takeLog();
    const attempts = count("events");
    await eventually(() => assert.ok(count("events") >= attempts + 2));
    link.cut();
    await daemon.start();
    for (const elevation of [7, 8, 9]) await raise(elevation);
    link.mode = "open";
    await catchesUp();
    assert.deepEqual((await takeLog()).slice(0, 4), [2, 3, 4, "live"]);
    assert.equal(count("export"), 1);
  });

  it("notices other content under the same version, as after a restored backup", async (t) => {
    const { daemon, link, connect, raise, catchesUp } = await startMatch(t);
    const publish = () => daemon.send("PUT", "match", { fork: "demo", public: true });
    await publish();
    await connect();
    await raise(5);
    await catchesUp();
    link.cut();
    await daemon.stop();
    await daemon.start("another");
    await publish();
    await raise(6);
    assert.equal((await raise(7)).version, 3);
    link.mode = "open";
    await catchesUp();
  });

  const bare502 = { "error_page 502 503 504 = @reconnect;": "" };
  const readable502 = {
    ...bare502,
    "proxy_buffering off;":
      "proxy_buffering off; proxy_hide_header Access-Control-Allow-Origin; " +
      "add_header Access-Control-Allow-Origin * always;",
  };
  for (const [what, changes, message] of [
    ["that CORS hides", bare502, /fetch/],
    ["that it can read", readable502, /status 502/],
  ]) {
    it(`outlasts a proxy's 502 ${what}`, async (t) => {
      const { link, page, raise, catchesUp } = await startMatch(t, changes);
      link.cut();
      await raise(9);
      await eventually(async () => assert.match(await page.evaluate("`${match.error}`"), message));
      assert.equal(await page.evaluate("match.state"), "reconnecting");
      link.mode = "open";
      await catchesUp();
      assert.equal(await page.evaluate("match.error"), null);
    });
  }

  it("tells a silent stall by the daemon's heartbeat, and a stalled reconnection too", async (t) => {
    const { link, page, raise, catchesUp, count } = await startMatch(t);
    link.mode = "silent";
    await raise(9);
    const attempts = count("events");
    await eventually(() => assert.ok(count("events") > attempts));
    const [state, message] = await page.evaluate("[match.state, match.error.message]");
    assert.deepEqual([state, message], ["reconnecting", "the server has been silent for 1.6 s"]);
    await eventually(() => assert.ok(count("events") > attempts + 1));
    link.mode = "open";
    await catchesUp();
  });

  it("is gone when its key is changed, and the new key works", async (t) => {
    const { daemon, page, key, connect, comesTo, catchesUp } = await startMatch(t);
    const changed = await daemon.send("PUT", "match", { fork: "match" });
    await comesTo("gone");
    assert.equal(await page.evaluate("match.error.code"), "unknown_map");
    await assert.rejects(connect(key), /there is no map "match"/);
    await connect(changed.key);
    await catchesUp();
  });

  it("is gone after a delete, asks no more, and still answers", async (t) => {
    const { daemon, page, comesTo, count } = await startMatch(t);
    await daemon.send("DELETE", "match");
    await comesTo("gone");
    const attempts = count("events");
    await sleep(600);
    assert.equal(count("events"), attempts);
    assert.equal(await page.evaluate("match.ask('path', {from: [23, 17], to: [26, 17]}).cost"), 3);
  });

  it("is gone if the map was deleted while it was away", async (t) => {
    const { daemon, link, comesTo } = await startMatch(t);
    link.cut();
    await comesTo("reconnecting");
    await daemon.send("DELETE", "match");
    link.mode = "open";
    await comesTo("gone");
  });
});
