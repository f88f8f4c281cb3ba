// The explorer on a generated map of 2048 x 2048 hexes: node bench/explorer.js [MAP_FILE]
//
// Headless Chromium draws in software, in a window of 1440 x 900, on the same cores as the daemon.
// Each row opens a fresh page with the move tool on show, then pans or zooms for two seconds by an
// input event in every frame, always over ground that is not yet fetched. A frame's time is the gap
// between animation frames, so 16.7 ms is the least. Bytes are as sent, headers included.

import { execFileSync } from "node:child_process";
import path from "node:path";
import {
  BUILD,
  makeFolder,
  openPage,
  startBrowser,
  startDaemon,
} from "../tests/browser/support.js";

const SECONDS = 2;
const PAN_SPEED = 600;
const RUNS = [
  { what: "Pan, 24 px a hex", zoom: 24 },
  { what: "Pan, 6 px a hex (most hexes drawn)", zoom: 6 },
  { what: "Pan, 1.5 px a hex", zoom: 1.5 },
  { what: "Zoom from the whole map to 50 px", zoom: 0.4, doublings: 7 },
];

function generateMap() {
  const file = path.join(makeFolder(), "world.json");
  execFileSync(path.join(BUILD, "hexmap"), [
    "generate",
    "--width=2048",
    "--height=2048",
    "-o",
    file,
  ]);
  return file;
}

/**
 * Runs in the page, with the mouse button down. Gives the frames' times.
 * @param {{seconds: number, speed: number, doublings?: number}} run
 * @returns {Promise<number[]>}
 */
async function move({ seconds, speed, doublings }) {
  const canvas = document.getElementById("map");
  const nextFrame = () => new Promise(requestAnimationFrame);
  const times = [];
  const start = await nextFrame();
  for (let last = start; last - start < 1000 * seconds;) {
    const now = await nextFrame();
    const deltaY = (-240 * doublings * (now - last)) / (1000 * seconds);
    const clientX = 900 - (speed * (now - start)) / 1000;
    canvas.dispatchEvent(
      doublings
        ? new WheelEvent("wheel", { deltaY, clientX: 500, clientY: 400 })
        : new PointerEvent("pointermove", { pointerId: 1, clientX, clientY: 800 }),
    );
    times.push(now - last);
    last = now;
  }
  return times;
}

/**
 * Waits for the map to be drawn. Gives the kilobytes fetched since the last call.
 * @param {import("playwright-core").Page} page
 */
async function settle(page) {
  await page.waitForSelector("#answer b");
  await page.waitForSelector("#map[aria-busy=false]");
  return page.evaluate(() => {
    const sizes = performance.getEntriesByType("resource").map((each) => each.transferSize);
    performance.clearResourceTimings();
    performance.setResourceTimingBufferSize(10000);
    return Math.round(sizes.reduce((sum, size) => sum + size, 0) / 1000);
  });
}

const daemon = await startDaemon(process.argv[2] ?? generateMap());
const browser = await startBrowser();
console.log(
  "| | Opening, ms | Opening, kB | Median frame, ms | p95, ms | Worst, ms | Fetched, kB |",
);
console.log("|---|--:|--:|--:|--:|--:|--:|");
for (const { what, zoom, doublings } of RUNS) {
  const viewport = { width: 1440, height: 900 };
  const page = await openPage(browser, `${daemon.url}/#at=900,700&zoom=${zoom}`, { viewport });
  const opening = await settle(page);
  const openedAt = await page.evaluate(() => Math.round(performance.now()));
  await page.mouse.move(900, 800);
  await page.mouse.down();
  const times = await page.evaluate(move, { seconds: SECONDS, speed: PAN_SPEED, doublings });
  times.sort((a, b) => a - b);
  const frames = [0.5, 0.95, 1].map((share) =>
    times[Math.ceil(share * times.length) - 1].toFixed(1),
  );
  console.log(`| ${[what, openedAt, opening, ...frames, await settle(page)].join(" | ")} |`);
  await page.context().close();
}
await Promise.all([browser.close(), daemon.stop()]);
