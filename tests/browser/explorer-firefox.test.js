// The explorer's main flows in Debian's Firefox, which Puppeteer drives by WebDriver BiDi.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { describe, it } from "node:test";
import puppeteer from "puppeteer-core";
import { TOKEN, dropFile, eventually, plainMap, serveSite } from "./explorer-support.js";
import { BUILD, findProgram } from "./support.js";

function launch() {
  const executablePath = findProgram("firefox-esr", "firefox");
  const defaultViewport = { width: 1280, height: 800 };
  return puppeteer.launch({ browser: "firefox", executablePath, defaultViewport, timeout: 120000 });
}

describe("the explorer in Firefox", () => {
  const site = serveSite({ "field.json": plainMap() }, { launch });
  let page;

  const shows = (selector, pattern) =>
    eventually(async () =>
      assert.match(await page.$eval(selector, (each) => each.textContent), pattern),
    );

  async function press(name) {
    await page.waitForSelector("#controls[aria-busy=false]");
    await eventually(() => page.click(`xpath///button[normalize-space()="${name}"]`));
    await page.waitForSelector("#controls[aria-busy=false]");
  }

  async function paintRed() {
    await press("red");
    await page.mouse.move(350, 400);
    await page.mouse.down();
    await page.mouse.move(500, 400, { steps: 3 });
    await page.mouse.up();
  }

  const redsIn = async (map) =>
    (await site.ask(map, "cells")).terrains.filter((each) => each === "red").length;

  it("asks, forks, paints, undoes, follows a restart, and opens a file", async () => {
    const faults = [];
    page = await site.browser.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(`${site.url}/#map=field`);
    await shows("#answer", /in reach/);
    await shows("#status", /Live/);
    await press("Fire");
    await shows("#answer", /Clear shot/);
    await press("Query");
    await shows("#answer", /hexes: 6 items/);

    await press("Paint");
    await page.type("#token", `${TOKEN}\n`);
    await shows("#answer", /Fork it first/);
    await press("Fork");
    await shows("#answer", /Ready/);
    const fork = await page.$eval("#maps", (menu) => menu.value);
    await site.restart(async () => {
      await paintRed();
      await shows("#banners", /not saved/);
    });
    await shows("#answer", /Saved/);
    assert.ok((await redsIn(fork)) >= 2);
    await press("Undo");
    await eventually(async () => assert.equal(await redsIn(fork), 0));
    await shows("#status", /Live/);

    await dropFile(page, "mine.json", JSON.stringify(plainMap()));
    if (existsSync(`${BUILD}/wasm/hexmap.wasm`)) {
      await shows("#answer", /Nothing to save/);
      await paintRed();
      await shows("#answer", /Not saved yet/);
    } else {
      await shows("#notice", /js\/build/);
    }
    assert.deepEqual(faults, []);
  });
});
