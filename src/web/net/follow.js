// Keeps a copy of a map in step with the daemon: it fetches the map, reads the server-sent events
// from that ETag on, and reconnects with exponential backoff. It reads the stream with fetch, since
// EventSource hides the heartbeats that tell a quiet stream from a stalled one. The npm package
// uses this file too, so it imports nothing and needs no page.

/**
 * @typedef {"live" | "reconnecting" | "gone"} State
 *
 * @typedef {object} Copy What a follower keeps up to date.
 * @property {(text: string, version: number, headers: Headers) => void | Promise<void>} replace
 *   Takes the whole map, as JSON.
 * @property {(text: string, version: number, id: string) => void | Promise<void>} patch
 *   Takes a patch, as JSON. If it throws, the whole map is fetched again.
 * @property {() => void} report Hears that `state` or `error` has changed.
 * @property {() => Promise<void>} [untilNeeded] Holds back each attempt to reconnect.
 *
 * @typedef {object} Source
 * @property {URL} map What to fetch for the whole map, such as its export.
 * @property {URL} events
 * @property {HeadersInit} [headers]
 */

// Times are in milliseconds. The daemon's default heartbeat serves until a stream states its own.
const DEFAULT_HEARTBEAT = 15000;
const NETWORK_DELAY = 1000;
const FIRST_BACKOFF = 250;
const LONGEST_BACKOFF = 10000;
const LONGEST_TIMER = 2 ** 31 - 1;

/** A refusal, with the members of the daemon's problem. */
export class ProblemError extends Error {
  /**
   * @param {{status: number, title: string, detail: string, code: string, type?: string,
   *   field?: string}} problem
   */
  constructor(problem) {
    super(problem.detail);
    this.name = "ProblemError";
    this.status = problem.status;
    this.title = problem.title;
    this.detail = problem.detail;
    this.code = problem.code;
    this.type = problem.type;
    this.field = problem.field;
  }
}

/**
 * Only the daemon's own refusal is final. A proxy may say anything while it is being set up.
 * @param {unknown} error
 */
export function isFinal(error) {
  return error instanceof ProblemError && error.status < 500 && ![408, 429].includes(error.status);
}

/** One request, which is aborted if the server stays silent for too long. */
export class WatchedRequest {
  #controller = new AbortController();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #patience = 0;
  #deadline = Infinity;

  get signal() {
    return this.#controller.signal;
  }

  /** The clock can tell before the timer does, as after a computer's sleep. */
  get isOverdue() {
    return Date.now() > this.#deadline;
  }

  /** Starts the wait again, for this long. */
  allowSilence(patience = this.#patience) {
    this.#patience = Math.min(patience, LONGEST_TIMER);
    this.#deadline = Date.now() + this.#patience;
    clearTimeout(this.#timer);
    if (this.#controller.signal.aborted) return;
    this.#timer = setTimeout(() => {
      const message = `the server has been silent for ${this.#patience / 1000} s`;
      this.abort(new DOMException(message, "TimeoutError"));
    }, this.#patience);
  }

  /** @param {unknown} [reason] */
  abort(reason) {
    clearTimeout(this.#timer);
    this.#controller.abort(reason);
  }

  /**
   * Gives the response, unless it is a failure.
   * @param {URL} url
   * @param {HeadersInit | undefined} headers
   */
  async send(url, headers) {
    const response = await fetch(url, { headers, signal: this.signal, cache: "no-store" });
    if (response.ok) return response;
    if (response.headers.get("Content-Type")?.startsWith("application/problem+json"))
      throw new ProblemError(await response.json());
    throw new Error(`${url.origin}${url.pathname} answered with status ${response.status}`);
  }

  /**
   * Yields the body as it arrives.
   * @param {Response} response
   */
  async *read(response) {
    if (!response.body) return;
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    const next = () =>
      reader.read().catch((error) => {
        this.signal.throwIfAborted(); // some browsers' own error drops the reason
        throw error;
      });
    for (let chunk = await next(); !chunk.done; chunk = await next()) {
      this.allowSilence();
      yield decoder.decode(chunk.value, { stream: true });
    }
  }
}

/**
 * Yields each whole event as an object of its fields. A comment is the field with no name.
 * @param {AsyncIterable<string>} chunks
 * @returns {AsyncGenerator<Record<string, string>>}
 */
export async function* eventsIn(chunks) {
  /** @type {Record<string, string>} */
  let fields = {};
  let unfinished = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line) {
        const [name, value = ""] = line.split(/: ?(.*)/s);
        fields[name] = value;
      } else {
        yield fields;
        fields = {};
      }
    }
  }
}

/** Follows one map, from `start` until it is deleted, the daemon refuses, or `close`. */
export class Follower {
  /**
   * Why the copy is not live, if a failure is the reason.
   * @type {Error | null}
   */
  error = null;
  /** @type {State} */
  #state = "reconnecting";
  #source;
  #copy;
  #request = new WatchedRequest();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retryTimer;
  /** The ETag or event id of the copy's content. It is empty while the map must be fetched. */
  #position = "";
  #heartbeat = DEFAULT_HEARTBEAT;
  // These two count from when the copy was last live.
  #attempts = 0;
  #timeouts = 0;

  /**
   * @param {Source} source
   * @param {Copy} copy
   */
  constructor(source, copy) {
    this.#source = source;
    this.#copy = copy;
  }

  /** @returns {State} */
  get state() {
    return this.#state === "live" && this.#request.isOverdue ? "reconnecting" : this.#state;
  }

  start() {
    clearTimeout(this.#retryTimer);
    this.#retryTimer = undefined;
    void this.#attempt();
  }

  close() {
    this.#enter("gone");
  }

  /** Cuts short any wait before the next attempt. */
  hurry() {
    if (this.#retryTimer && !this.#isGone) this.start();
  }

  /** Drops the connection, which is then made again. */
  hangUp() {
    this.#request.abort();
  }

  /** One late heartbeat is forgiven. */
  get #patience() {
    return 2 * this.#heartbeat + NETWORK_DELAY;
  }

  get #isGone() {
    return this.#state === "gone";
  }

  /**
   * @param {State} state
   * @param {Error | null} error
   */
  #enter(state, error = null) {
    if (this.#isGone || (state === this.#state && error === this.error)) return;
    this.#state = state;
    this.error = error;
    if (state === "live") this.#attempts = this.#timeouts = 0;
    if (state === "gone") {
      clearTimeout(this.#retryTimer);
      this.#request.abort();
    }
    this.#copy.report();
  }

  async #attempt() {
    if (this.#position) await this.#copy.untilNeeded?.();
    if (this.#isGone) return;
    this.#request = new WatchedRequest();
    try {
      if (!this.#position) await this.#fetchMap();
      await this.#listen();
    } catch (caught) {
      const error = /** @type {Error} */ (caught);
      if (error.name === "TimeoutError") this.#timeouts++;
      this.#enter(isFinal(error) ? "gone" : "reconnecting", error);
    }
    this.#request.abort();
    if (!this.#isGone) this.#retryTimer = setTimeout(() => this.start(), this.#nextBackoff());
  }

  /** The jitter keeps a restarted daemon's clients from all coming back at once. */
  #nextBackoff() {
    const longest = Math.min(LONGEST_BACKOFF, this.#patience);
    return Math.min(FIRST_BACKOFF * 2 ** this.#attempts++, longest) * Math.random();
  }

  /**
   * A large map may take longer to prepare than a heartbeat, so each timeout allows more time.
   * @param {URL} url
   */
  #send(url) {
    this.#request.allowSilence(this.#patience * Math.max(1, this.#timeouts));
    return this.#request.send(url, this.#source.headers);
  }

  async #fetchMap() {
    const response = await this.#send(this.#source.map);
    const etag = response.headers.get("ETag");
    const version = response.headers.get("Map-Version");
    if (!etag || !version)
      throw new Error(`${this.#source.map.pathname} came with no ETag or no Map-Version`);
    let text = "";
    for await (const chunk of this.#request.read(response)) text += chunk;
    if (this.#isGone) return;
    await this.#copy.replace(text, Number(version), response.headers);
    this.#position = etag;
  }

  /** Returns when the map must be fetched again or is gone, and throws if the stream breaks. */
  async #listen() {
    const url = new URL(this.#source.events);
    url.searchParams.set("since", this.#position);
    const response = await this.#send(url);
    this.#heartbeat = 1000 * Number(response.headers.get("Heartbeat")) || this.#heartbeat;
    this.#request.allowSilence(this.#patience);
    const newest = Number(response.headers.get("Map-Version"));

    // Status 200 does not make the copy live: a proxy may have sent it, or a replay may follow.
    for await (const { id, event, data, "": comment } of eventsIn(this.#request.read(response))) {
      if (this.#isGone) return;
      if (event === "deleted") return this.#enter("gone");
      if (event === "reset" || (event === "patch" && !(await this.#apply(data, id)))) {
        this.#position = "";
        return this.#enter("reconnecting");
      }
      // The daemon sends a heartbeat only when it has nothing else to say.
      if (comment === "" || (event === "patch" && parseInt(id) >= newest)) this.#enter("live");
    }
    throw new Error("the event stream ended");
  }

  /**
   * False if the copy refuses the patch, as it may one that another release of hexmapd stored.
   * @param {string} patch
   * @param {string} id
   */
  async #apply(patch, id) {
    try {
      await this.#copy.patch(patch, parseInt(id), id);
    } catch {
      return false;
    }
    this.#position = id;
    return true;
  }
}
