// The explorer as it is deployed: behind conf/nginx.conf, with its maps in PostgreSQL.

import assert from "node:assert/strict";
import { after, describe, it } from "node:test";
import { RED, eventually, plainMap, serveSite } from "./explorer-support.js";
import { startNginx, startPostgresql } from "./nginx-support.js";

describe("the explorer behind nginx, on PostgreSQL", () => {
  let database;
  const newState = async () => (database = await startPostgresql()).url;
  const site = serveSite({ "field.json": plainMap() }, { newState });
  after(() => database?.stop());

  it("paints over a restart, while a second tab follows", async (t) => {
    const nginx = await startNginx(new URL(site.url).port);
    t.after(nginx.stop);
    const options = { front: nginx.url, ignoreHTTPSErrors: true };
    const painter = await site.visit("map=field&tool=paint", options);
    await painter.giveToken();
    await painter.fork("match");
    await painter.hasInAddress("map", "match");
    const watcher = await site.visit(String(painter.address), options);
    await painter.press("red");
    await painter.drag([-1, 0], [1, 0]);
    await watcher.hasColor([1, 0], RED);

    const pixel = await painter.pixelOf([0, 2]);
    await site.restart(async () => {
      await painter.page.mouse.click(...pixel);
      await painter.shows("#banners", "1 change to match not saved");
      await watcher.shows("#status", "Reconnecting");
    });
    await eventually(async () =>
      assert.deepEqual((await painter.ask("cells", { hexes: [0, 2] })).terrains, ["red"]),
    );
    await watcher.hasColor([0, 2], RED);
    await watcher.shows("#status", "Live");
  });
});
