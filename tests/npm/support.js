// A static web server, and a daemon with live maps that can be restarted.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { TOKEN } from "../browser/explorer-support.js";
import { makeFolder, startDaemon } from "../browser/support.js";

/** Serves the folder's pages and scripts, and gives the origin. With no index, `/` is blank. */
export async function serveFolder(folder) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const file = path.join(folder, pathname === "/" ? "index.html" : pathname);
    const content = await readFile(file).catch(() => null);
    const type = file.endsWith(".js") ? "text/javascript" : "text/html";
    response.writeHead(content || pathname === "/" ? 200 : 404, { "Content-Type": type });
    response.end(content);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

export class LiveDaemon {
  #running;

  constructor(...options) {
    this.folder = makeFolder({ token: TOKEN });
    this.options = ["--demo", `--token-file=${this.folder}/token`, ...options];
  }

  /** A later start takes the same port. `state` names a folder, which may be a new one. */
  async start(state = "state") {
    const listen = this.url ? ["--listen", new URL(this.url).host] : [];
    this.#running = await startDaemon(
      ...this.options,
      `--state=${this.folder}/${state}`,
      ...listen,
    );
    this.url = this.#running.url;
    return this;
  }

  stop() {
    return this.#running.stop();
  }

  /** Sends the token, expects success, and gives the reply. */
  async send(method, route, body) {
    const headers = { Authorization: `Bearer ${TOKEN}`, Connection: "close" };
    const options = { method, headers, body: JSON.stringify(body) };
    const response = await fetch(`${this.url}/v1/maps/${route}`, options);
    const text = await response.text();
    assert.ok(response.ok, text);
    return text && JSON.parse(text);
  }
}
