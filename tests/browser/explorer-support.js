// Works the explorer as a person would. Where hexes lie comes from the daemon, not from the page.

import assert from "node:assert/strict";
import path from "node:path";
import { after, afterEach, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { makeFolder, openPage, startBrowser, startDaemon } from "./support.js";

export const TOKEN = "a-token-for-the-tests";
const PATIENCE = 20000;

/** Tries again until the check throws nothing. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(20)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

class Visit {
  constructor(site, page) {
    this.site = site;
    this.page = page;
  }

  get address() {
    return new URLSearchParams(new URL(this.page.url()).hash.slice(1));
  }

  async settled() {
    await this.page.waitForSelector("#answer b");
    await this.page.waitForSelector("#map[aria-busy=false]");
  }

  async shows(selector, text) {
    await eventually(async () => {
      const shown = await this.page.textContent(selector);
      assert.ok(shown.includes(text), `${selector} has "${shown}", without "${text}"`);
    });
  }

  hasInAddress(name, value) {
    return eventually(() => assert.equal(this.address.get(name), value));
  }

  /** Presses a button and, if that opens a tool, waits until the tool is open. */
  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    await this.page.waitForSelector("#controls[aria-busy=true]", { state: "detached" });
  }

  /** Asks the daemon about the open map. */
  ask(query, parameters) {
    return this.site.ask(this.address.get("map"), query, parameters);
  }

  /** Where a hex's centre is in the window, by the view in the address bar. */
  async pixelOf(hex) {
    await eventually(() => assert.ok(this.address.has("map") && this.address.has("zoom")));
    // The daemon must have been given a dropped file too.
    const map = this.address.get("map").replace(/^file\/(.*)\.json$/, "$1");
    const { layout } = await this.site.ask(map);
    const [point] = (await this.site.ask(map, "centers", { hexes: [hex] })).points;
    const along = layout.orientation === "flat" ? layout.width : layout.height;
    const area = (layout.width * layout.height * (along + layout.side)) / (2 * along);
    const unit = layout.size ? Math.sqrt(3) * layout.size : Math.sqrt((2 * area) / Math.sqrt(3));
    const at = this.address.get("at").split(",");
    const box = await this.page.locator("#map").boundingBox();
    return [box.x + box.width / 2, box.y + box.height / 2].map(
      (middle, i) =>
        middle + ((point[i] - layout.origin[i]) / unit - at[i]) * this.address.get("zoom"),
    );
  }

  async hover(hex) {
    await this.page.mouse.move(...(await this.pixelOf(hex)));
  }

  async click(hex) {
    await this.page.mouse.click(...(await this.pixelOf(hex)));
  }

  async drag(from, to) {
    await this.hover(from);
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.pixelOf(to)), { steps: 3 });
    await this.page.mouse.up();
  }

  /** The canvas's red, green, blue and alpha at a hex. */
  async colorAt(hex) {
    return this.page.locator("#map").evaluate(
      (canvas, [x, y]) => {
        const { left, top } = canvas.getBoundingClientRect();
        return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
      },
      await this.pixelOf(hex),
    );
  }

  /** Waits until the canvas has about this colour at a hex. */
  async hasColor(hex, rgb) {
    await eventually(async () => {
      const seen = await this.colorAt(hex);
      assert.ok(
        rgb.every((each, i) => Math.abs(each - seen[i]) < 12),
        `${hex} is ${seen}`,
      );
    });
  }

  /** The snippet on show, in "curl" or "fetch". */
  async snippet(language) {
    await this.press(language);
    return this.page.textContent("#request");
  }

  async giveToken(token = TOKEN) {
    await this.page.fill("#token", token);
    const before = await this.page.$("#tools .segments");
    await this.press("Use");
    await before.waitForElementState("hidden");
    await this.settled();
  }

  async fork(name) {
    await this.page.waitForSelector("#controls .primary:enabled");
    await this.page.getByRole("textbox", { name: "Fork as" }).fill(name);
    await this.press("Fork");
  }

  async chooseMap(name) {
    await this.page.getByRole("combobox", { name: "Map" }).selectOption(name);
    await this.hasInAddress("map", name);
    await this.settled();
  }

  /** Whether leaving the page would bring the browser's warning. */
  warnsOnLeaving() {
    return this.page.evaluate(
      () => !dispatchEvent(new Event("beforeunload", { cancelable: true })),
    );
  }
}

/**
 * Serves the demo and these files to a suite, with live maps on. After each test its pages are
 * closed, and must have had no uncaught error and no breach of the Content-Security-Policy.
 * `launch` starts the browser, and `newState` gives a `--state` in place of a folder.
 */
export function serveSite(files = {}, { launch = startBrowser, newState } = {}) {
  let daemon, browser, options;
  const pages = [];
  const site = {
    async request(method, route, body) {
      const headers = { Authorization: `Bearer ${TOKEN}`, Connection: "close" };
      const reply = await fetch(site.url + route, { method, headers, body: JSON.stringify(body) });
      return reply.status === 204 ? null : reply.json();
    },
    ask(map, query = "", parameters = undefined) {
      const route = `/v1/maps/${encodeURIComponent(map)}/${query}`;
      return site.request(parameters ? "POST" : "GET", route, parameters);
    },
    signal: (name) => daemon.signal(name),
    /** Stops the daemon, runs `meanwhile`, and starts it again on the same port. */
    async restart(meanwhile) {
      await daemon.stop();
      try {
        await meanwhile();
      } finally {
        daemon = await startDaemon(...options, "--listen", new URL(site.url).host);
      }
    },
    async visit(fragment = "", options = {}) {
      const page = await openPage(browser, `${options.front ?? site.url}/#${fragment}`, options);
      pages.push(page);
      const visit = new Visit(site, page);
      await visit.settled();
      await eventually(() => assert.ok(visit.address.has("zoom") || options.isRefused));
      return visit;
    },
  };
  before(async () => {
    const secrets = makeFolder({ token: TOKEN });
    const state = (await newState?.()) ?? path.join(secrets, "state");
    options = ["--demo", "--state", state, "--token-file", path.join(secrets, "token")];
    if (Object.keys(files).length > 0) options.push((site.folder = makeFolder(files)));
    // One at a time, so that `after` knows of whichever has started if the other fails.
    daemon = await startDaemon(...options);
    site.browser = browser = await launch();
    site.url = daemon.url;
  });
  afterEach(async () => {
    const used = pages.splice(0);
    await Promise.all(used.map((page) => page.context().close()));
    assert.deepEqual(
      used.flatMap((page) => page.faults),
      [],
    );
  });
  after(() => Promise.all([browser?.close(), daemon?.stop()]));
  return site;
}

export function dropFile(page, name, text) {
  return page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, text],
  );
}

export const GREEN = [0, 160, 0];
export const RED = [200, 0, 0];

/** A map document: flat green ground, with red to put on it. */
export function plainMap(fields = {}) {
  return {
    format: "hexmap/1",
    terrains: { green: { color: `rgb(${GREEN})` }, red: { color: `rgb(${RED})` } },
    shape: { type: "hexagon", radius: 6 },
    fill: "green",
    ...fields,
  };
}
