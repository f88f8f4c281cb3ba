// Starts real daemons on loopback, and a real Chromium to visit them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = path.resolve(process.env.HEXMAP_BUILD ?? path.join(ROOT, "build/release"));

/** A folder of these files, each a text or else a JSON value. It goes when the process ends. */
export function makeFolder(files = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), "hexmap-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    writeFileSync(path.join(folder, name), text, { mode: 0o600 });
  }
  return folder;
}

/** Gives `{url, stop, signal}`. */
export async function startDaemon(...options) {
  const daemon = spawn(path.join(BUILD, "hexmapd"), ["--listen", "127.0.0.1:0", ...options]);
  let log = "";
  daemon.stderr.on("data", (text) => (log += text));
  const closed = once(daemon, "close");
  const stop = async () => {
    daemon.kill();
    const [status] = await closed;
    if (status !== 0) throw new Error(`hexmapd exited with ${status}:\n${log}`);
  };
  for await (const line of createInterface({ input: daemon.stdout })) {
    const url = /^Listening on (\S+)/.exec(line)?.[1];
    if (url) return { url, stop, signal: (name) => daemon.kill(name) };
  }
  await closed;
  throw new Error(`hexmapd did not start:\n${log}`);
}

/** The first of these programs that is on PATH. */
export function findProgram(...names) {
  const folders = process.env.PATH.split(path.delimiter);
  const found = names
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find((file) => existsSync(file));
  if (!found) throw new Error(`${names[0]} is not on PATH; scripts/setup test installs it`);
  return found;
}

export function startBrowser() {
  return chromium.launch({
    executablePath: findProgram("chromium", "chromium-browser", "google-chrome"),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/**
 * A page with storage of its own. Its `faults` gathers uncaught errors and breaches of the
 * Content-Security-Policy. The options are those of Playwright's `newContext`.
 */
export async function openPage(browser, url, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on("console", (message) => {
    if (/Content.Security.Policy|Trusted/.test(message.text())) page.faults.push(message.text());
  });
  await page.goto(url);
  return page;
}
