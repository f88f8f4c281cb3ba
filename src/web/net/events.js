// Follows a map's server-sent events. EventSource cannot send the token, so this reads the
// stream with fetch.

import { start } from "./api.js";

/**
 * @import {MapClient} from "./api.js"
 *
 * @typedef {object} Listener
 * @property {(kind: string, data: any, version: number) => Promise<void>} received
 * @property {(isConnected: boolean) => void} connected
 * @property {(error: unknown) => void} failed
 */

const RETRY_TIME = 2000;

/**
 * Yields each event of the stream, as an object of its fields.
 * @param {ReadableStream<BufferSource>} stream
 */
async function* eventsIn(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unread + chunk.value).split("\n\n");
    unread = blocks.pop() ?? "";
    for (const block of blocks) {
      const fields = block.split("\n").map((line) => line.split(/: (.*)/s));
      yield /** @type {Record<string, string>} */ (Object.fromEntries(fields));
    }
  }
}

/** @param {AbortSignal} signal */
async function untilVisible(signal) {
  while (document.hidden)
    await new Promise((resolve) => {
      document.addEventListener("visibilitychange", resolve, { once: true, signal });
    });
}

/**
 * Goes on until the map is deleted, the daemon refuses, or the signal aborts. A hidden tab
 * disconnects and catches up later, since a browser opens only six connections to a server.
 * @param {MapClient} client
 * @param {string} since the ETag of the map that the page has
 * @param {Listener} listener
 * @param {AbortSignal} signal
 */
export async function follow(client, since, listener, signal) {
  while (!signal.aborted) {
    await untilVisible(signal);
    const attempt = new AbortController();
    const hangUp = () => attempt.abort();
    signal.addEventListener("abort", hangUp, { signal: attempt.signal });
    document.addEventListener("visibilitychange", hangUp, { signal: attempt.signal });
    try {
      const call = client.get("events");
      const response = await start(
        { ...call, url: `${call.url}?${new URLSearchParams({ since })}` },
        attempt.signal,
      );
      if (response.status >= 400 && response.status < 500)
        return listener.failed((await response.json()).detail);
      if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
      listener.connected(true);
      for await (const { id, event, data } of eventsIn(response.body)) {
        if (!event) continue;
        await listener.received(event, JSON.parse(data), parseInt(id));
        since = id;
        if (event === "deleted") return;
      }
    } catch (error) {
      if (!attempt.signal.aborted)
        listener.failed(`Live updates stopped (${error}); trying again.`);
    } finally {
      hangUp();
      if (!signal.aborted) listener.connected(false);
    }
    if (!document.hidden) await new Promise((resolve) => setTimeout(resolve, RETRY_TIME));
  }
}
