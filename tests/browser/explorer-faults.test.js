// What the explorer says and keeps when writes fail, and when maps and the daemon come and go.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { describe, it } from "node:test";
import { GREEN, RED, TOKEN, eventually, plainMap, serveSite } from "./explorer-support.js";

const STROKE = [-2, -1, 0, 1, 2].map((q) => [q, 0]);

describe("the explorer, when things go wrong", () => {
  const site = serveSite({ "field.json": plainMap(), "edited.json": plainMap() });

  async function startPainting(name) {
    await site.request("PUT", `/v1/maps/${name}`, { fork: "field" });
    const visit = await site.visit(`map=${name}&tool=paint`, { isRefused: true });
    await visit.giveToken();
    await visit.press("red");
    return visit;
  }

  const strokeIs = (map, terrain) =>
    eventually(async () => {
      const { terrains } = await site.ask(map, "cells", { hexes: STROKE });
      assert.deepEqual(terrains, Array(STROKE.length).fill(terrain));
    });

  /** Hands the page's patches to `handle`, in place of the daemon. */
  const interceptPatches = ({ page }, handle) =>
    page.route("**/v1/maps/*", (route) =>
      route.request().method() === "PATCH" ? handle(route) : route.continue(),
    );

  it("keeps a stroke over a restart in the middle of it", async () => {
    const visit = await startPainting("restarted");
    const { mouse } = visit.page;
    const [start, middle, end] = await Promise.all([0, 2, 4].map((i) => visit.pixelOf(STROKE[i])));
    await mouse.move(...start);
    await mouse.down();
    await mouse.move(...middle);
    await visit.shows("#answer", "Saved");
    const box = await visit.page.locator("#map").boundingBox();
    await site.restart(async () => {
      await mouse.move(...end);
      await mouse.up();
      await visit.shows("#answer", "2 changes not saved");
      await visit.shows("#status", "Reconnecting");
      assert.ok(await visit.warnsOnLeaving());
      assert.deepEqual(await visit.page.locator("#map").boundingBox(), box);
    });
    await strokeIs("restarted", "red");
    await visit.shows("#answer", "Saved");
    await visit.shows("#status", "Live");
    assert.equal(await visit.page.textContent("#banners"), "");
    assert.ok(!(await visit.warnsOnLeaving()));
  });

  it("shows that it waits for a frozen daemon", async () => {
    const visit = await startPainting("frozen");
    const pixel = await visit.pixelOf([0, 0]);
    site.signal("SIGSTOP");
    try {
      await visit.page.mouse.click(...pixel);
      await visit.shows("#status", "Waiting");
      await visit.shows("#answer", "Saving 1 change");
    } finally {
      site.signal("SIGCONT");
    }
    await visit.shows("#answer", "Saved");
  });

  it("sends a stalled stroke to its own map, after another is opened", async () => {
    await site.request("PUT", "/v1/maps/other", { fork: "field" });
    const visit = await startPainting("stalled");
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await interceptPatches(visit, (route) => released.then(() => route.continue()));
    await visit.drag(STROKE[0], STROKE[4]);
    await visit.page.getByRole("combobox", { name: "Map" }).focus();
    await visit.chooseMap("other");
    assert.equal(await visit.page.evaluate(() => document.activeElement.id), "maps");
    await visit.shows("#status", "Unsaved");
    release();
    await strokeIs("stalled", "red");
    await strokeIs("other", "green");
  });

  it("sends a failed write again, and the first cannot land late", async () => {
    const visit = await startPainting("late");
    let lost;
    await interceptPatches(visit, (route) => {
      if (lost) return route.continue();
      lost = route.request();
      return route.fulfill({ status: 502, body: "Bad Gateway" });
    });
    await visit.drag(STROKE[0], STROKE[4]);
    await strokeIs("late", "red");
    await visit.press("Undo");
    await strokeIs("late", "green");
    const late = { method: "PATCH", headers: lost.headers(), body: lost.postData() };
    assert.equal((await fetch(lost.url(), late)).status, 412);
  });

  it("does not skip an undo on the word of a replica that lags", async () => {
    const visit = await startPainting("lagging");
    const queries = [{ query: "cells", hexes: [STROKE[0]] }];
    const before = await fetch(`${site.url}/v1/maps/lagging/batch`, {
      method: "POST",
      headers: { Authorization: `Bearer ${TOKEN}` },
      body: JSON.stringify({ queries }),
    });
    const stale = { headers: { ETag: before.headers.get("ETag") }, json: await before.json() };
    const terrain = async () =>
      (await site.ask("lagging", "cells", { hexes: [STROKE[0]] })).terrains;
    await visit.page.mouse.click(...(await visit.pixelOf(STROKE[0])));
    await visit.shows("#answer", "Saved");
    assert.deepEqual(await terrain(), ["red"]);
    await visit.page.route("**/batch", (route) => route.fulfill(stale), { times: 1 });
    await visit.press("Undo");
    await eventually(async () => assert.deepEqual(await terrain(), ["green"]));
  });

  it("holds a stroke whose map is replaced, but not one whose map is only patched", async () => {
    const visit = await startPainting("moved");
    const pixels = await Promise.all([STROKE[0], STROKE[4]].map((hex) => visit.pixelOf(hex)));
    const paintWhileCutOff = async (meanwhile) => {
      await visit.page.route("**/batch", (route) => route.abort());
      await visit.page.mouse.move(...pixels[0]);
      await visit.page.mouse.down();
      await visit.page.mouse.move(...pixels[1]);
      await visit.page.mouse.up();
      await visit.shows("#banners", "5 changes to moved not saved");
      await meanwhile();
      await visit.page.unroute("**/batch");
    };
    await paintWhileCutOff(async () => {
      await visit.press("Undo");
      await visit.page.getByText("Unsaved").waitFor({ state: "detached" });
    });
    await paintWhileCutOff(() => site.request("PUT", "/v1/maps/moved", { fork: "field" }));
    await visit.shows("#banners", "replaced since you painted");
    await visit.shows("#banners", "looking at the new one");
    await strokeIs("moved", "green");
    await visit.press("Save anyway");
    await strokeIs("moved", "red");
    await visit.press("Undo");
    await strokeIs("moved", "green");

    await visit.shows("#answer", "Saved");
    const patch = { cells: [{ hex: [0, 3], terrain: "red" }] };
    await paintWhileCutOff(() => site.request("PATCH", "/v1/maps/moved", patch));
    await strokeIs("moved", "red");
  });

  it("keeps a refused stroke until Try again saves it, or Discard drops it", async () => {
    const visit = await startPainting("refused");
    const isRefused = async (paint) => {
      await interceptPatches(visit, (route) =>
        route.continue({ headers: { ...route.request().headers(), authorization: "Bearer no" } }),
      );
      await paint();
      await visit.shows("#banners", "5 changes to refused not saved. That token is wrong");
      await visit.page.unrouteAll();
      assert.ok(await visit.warnsOnLeaving());
    };
    await isRefused(() => visit.drag(STROKE[0], STROKE[4]));
    await strokeIs("refused", "green");
    await visit.press("Try again");
    await visit.shows("#answer", "Saved");
    await strokeIs("refused", "red");

    await visit.press("green");
    await isRefused(() => visit.drag(STROKE[0], STROKE[4]));
    await visit.press("Discard");
    await visit.shows("#answer", "Ready");
    assert.equal(await visit.page.textContent("#banners"), "");
    assert.ok(!(await visit.warnsOnLeaving()));
    await visit.click([0, 3]);
    await visit.page.getByText("Unsaved").waitFor({ state: "detached" });
    await strokeIs("refused", "red");
  });

  /** Paints the first three hexes of the stroke, replaces the map, and then drags on. */
  async function replaceInMidStroke(name, replacement) {
    const visit = await startPainting(name);
    const end = await visit.pixelOf(STROKE[4]);
    await visit.hover(STROKE[0]);
    await visit.page.mouse.down();
    await visit.hover(STROKE[2]);
    await visit.shows("#answer", "Saved");
    await site.request("PUT", `/v1/maps/${name}`, replacement);
    await visit.shows("#banners", "looking at the new one");
    await visit.page.mouse.move(...end);
    await visit.page.mouse.up();
    await visit.shows("#banners", `2 changes to ${name} not saved. The map may have been replaced`);
    return visit;
  }

  it("holds the rest of a stroke whose map is replaced, and undoes none of it there", async () => {
    const visit = await replaceInMidStroke("halved", plainMap({ fill: "red" }));
    await visit.press("Discard");
    await visit.press("Dismiss");
    await visit.shows("#answer", "Ready");
    assert.ok(await visit.page.isDisabled("#undo"));
  });

  it("does not drop a stroke whose places the new map cannot read", async () => {
    const visit = await replaceInMidStroke("cubed", plainMap({ coords: "cube" }));
    await visit.press("Save anyway");
    await visit.page.getByRole("button", { name: "Try again" }).waitFor();
    await visit.shows("#answer", "2 changes not saved");
  });

  it("keeps Undo while another map is open, unless its own is replaced meanwhile", async () => {
    const visit = await startPainting("left");
    await visit.drag(STROKE[0], STROKE[4]);
    await visit.shows("#answer", "Saved");
    const leaveWhile = async (meanwhile) => {
      await visit.chooseMap("field");
      await meanwhile();
      await visit.chooseMap("left");
    };
    await leaveWhile(() => {});
    await visit.shows("#answer", "Saved");
    assert.ok(await visit.page.isEnabled("#undo"));
    await leaveWhile(() => site.request("PUT", "/v1/maps/left", plainMap({ fill: "red" })));
    await visit.shows("#answer", "Ready");
    assert.ok(await visit.page.isDisabled("#undo"));
  });

  it("shows that it waits for ground that is missing, or out of date", async () => {
    await site.request("PUT", "/v1/maps/blank", { fork: "field", public: true });
    const visit = await site.visit("map=field&tool=paint");
    const failsToShow = async (color, act) => {
      // This is refused at once, so no request is slow and the daemon is not taken to be away.
      await visit.page.route("**/blank/batch", (route) => route.fulfill({ status: 429 }));
      await act();
      await visit.shows("#notice", "Check the proxy");
      await visit.shows("#status", "Waiting");
      await visit.page.unrouteAll();
      await visit.hasColor([0, 0], color);
      await visit.shows("#status", "Live");
      await visit.press("Dismiss");
    };
    await failsToShow(GREEN, () => visit.page.evaluate(() => (location.hash = "map=blank")));
    const patch = { cells: [{ hex: [0, 0], terrain: "red" }] };
    await failsToShow(RED, () => site.request("PATCH", "/v1/maps/blank", patch));
  });

  it("notices a stream that has stalled in silence, and catches up", async () => {
    await site.request("PUT", "/v1/maps/quiet", { fork: "field", public: true });
    const visit = await site.visit("map=field&tool=paint");
    await visit.page.evaluate(() => {
      // The next stream gives its first heartbeat, and then nothing.
      const { fetch } = window;
      window.fetch = async (url, options) => {
        const response = await fetch(url, options);
        if (!String(url).includes("/events")) return response;
        window.fetch = fetch;
        const start = (stream) => {
          stream.enqueue(new TextEncoder().encode(":\n\n"));
          options.signal.onabort = () => stream.error(options.signal.reason);
        };
        return new Response(new ReadableStream({ start }), response);
      };
    });
    await visit.chooseMap("quiet");
    await visit.shows("#status", "Live");
    await site.request("PATCH", "/v1/maps/quiet", { cells: [{ hex: [0, 0], terrain: "red" }] });
    await visit.hasColor([0, 0], RED);
  });

  it("tells of a map that is replaced, deleted and put back", async () => {
    const put = (fill) => site.request("PUT", "/v1/maps/swapped", plainMap({ fill, public: true }));
    await put("green");
    const visit = await site.visit("map=swapped&tool=query");
    await visit.shows("#status", "Live127 hexes");
    await site.request("PATCH", "/v1/maps/swapped", { cells: [{ hex: [6, 0], terrain: null }] });
    await visit.shows("#status", "126 hexes");
    await put("red");
    await visit.shows("#banners", "has been replaced");
    await visit.hasColor([-4, 4], RED);
    await visit.shows("#ground", "red");
    await site.request("DELETE", "/v1/maps/swapped");
    await visit.shows("#banners", "has been deleted");
    await visit.shows("#status", "Not available");
    assert.ok(await visit.page.isVisible("#token"));
    await put("green");
    await visit.shows("#banners", "has been put back");
    await visit.hasColor([-4, 4], GREEN);
    await visit.shows("#status", "Live");
  });

  it("shows a file that was edited over a restart, and one that fails to reload", async () => {
    const write = (text) => writeFileSync(`${site.folder}/edited.json`, text);
    const visit = await site.visit("map=edited&tool=fire&from=-2,0&to=2,0");
    await visit.shows("#answer", "Clear shot");
    const walled = plainMap({
      fill: "red",
      cells: [{ hex: [0, 0], terrain: "red", elevation: 9 }],
    });
    await site.restart(() => write(JSON.stringify(walled)));
    await visit.shows("#answer", "Blocked");
    await visit.shows("#banners", "the new one");
    await visit.press("Paint");
    await visit.hasColor([-4, 4], RED);

    write("{");
    site.signal("SIGHUP");
    await visit.shows("#banners", "failed to reload");
    const { maps } = await site.request("GET", "/v1/maps");
    assert.deepEqual(
      maps.filter((map) => map.reload_failed).map(({ name }) => name),
      ["edited"],
    );
    write(JSON.stringify(walled));
    site.signal("SIGHUP");
    await visit.page.getByText("failed to reload").waitFor({ state: "detached" });
  });
});
