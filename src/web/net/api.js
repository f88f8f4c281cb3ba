// Sends requests to the daemon, and keeps each with its reply so that the page can show both.

import { ProblemError, WatchedRequest, eventsIn } from "./follow.js";
import { traffic } from "./traffic.js";

/**
 * @typedef {object} Call
 * @property {string} method
 * @property {string} url
 * @property {unknown} [body]
 * @property {string} [key] a stored map's read key
 * @property {boolean} [mustBeNew] a PUT that must not replace a map
 * @property {string} [ifMatch] the ETag that the map must have, for a write to be made
 * @property {boolean} [isLocal] it was answered in the page, and never sent
 * @property {boolean} [needsToken] the token itself is added only as the call is sent
 *
 * @typedef {object} Exchange
 * @property {Call} call
 * @property {number} status 0 if the daemon could not be reached
 * @property {string} text
 * @property {any} reply
 * @property {number} milliseconds
 * @property {string} etag
 */

/** The milliseconds of silence after which a request is given up: twice the daemon's usual limit. */
const PATIENCE = 10000;

/** These stand in for messages of the daemon's that are written for programmers. */
const PLAIN_MESSAGES = new Map([
  ["unauthorized", "That token is wrong. Give one from the daemon's --token-file."],
  [
    "unknown_map",
    "This map is not there. It was deleted, or is private, or its link is out of date.",
  ],
  ["stale_version", "The map was changed meanwhile. Try again."],
]);

/** Neither an answer nor a refusal came from the daemon. */
export class UnreachableError extends Error {
  constructor() {
    super("The daemon could not be reached.");
  }
}

/** The token is kept only here, so it is forgotten when the page is left. */
let token = "";

/**
 * Keeps the token if the daemon takes it, and otherwise throws the reason. The test is a patch with
 * no body, which the daemon refuses after it has looked at the token.
 * @param {string} value
 */
export async function useToken(value) {
  token = "";
  if (!value) return;
  if (!/^[!-~]+$/.test(value)) throw new Error(PLAIN_MESSAGES.get("unauthorized"));
  const exchange = await send({
    method: "PATCH",
    url: urlOf("v1", "maps", "token-test"),
    key: value,
  });
  if (exchange.reply?.code === "read_only")
    throw new Error("This daemon stores no maps. Start it with --state and --token-file.");
  if (!exchange.reply?.code || ![400, 404].includes(exchange.status)) replyOf(exchange);
  token = value;
}

export function hasToken() {
  return token !== "";
}

/**
 * The URL is relative to the page, so that a proxy may serve the daemon under any path.
 * @param {string[]} parts
 */
export function urlOf(...parts) {
  return new URL(parts.map(encodeURIComponent).join("/"), document.baseURI).href;
}

/**
 * @param {Call} call
 * @returns {Record<string, string>}
 */
export function headersOf({ key, needsToken, mustBeNew, ifMatch }) {
  const secret = needsToken ? token : key;
  return {
    ...(secret && { Authorization: `Bearer ${secret}` }),
    ...(mustBeNew && { "If-None-Match": "*" }),
    ...(ifMatch && { "If-Match": ifMatch }),
  };
}

performance.addEventListener("resourcetimingbufferfull", () => performance.clearResourceTimings());

/**
 * How long a request took. The browser's own timing is preferred, because it leaves out the time
 * that the page spent drawing meanwhile.
 * @param {string} url
 * @param {number} started
 */
function timeTaken(url, started) {
  const timings = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByName(url));
  const timing = timings.find((each) => each.startTime >= started);
  return timing ? timing.responseEnd - timing.requestStart : performance.now() - started;
}

/**
 * Whether the daemon is away, or cannot read for now. A write that it refuses is the writer's to
 * tell of, and a query that ran out of time would only do so again.
 * @param {Exchange} exchange
 */
function isOutage({ call, status, reply }) {
  if (status > 0 && status < 500) return false;
  return !reply?.code || (["GET", "POST"].includes(call.method) && reply.code !== "timed_out");
}

/**
 * Sends a call, and never rejects. `replyOf` turns a failed exchange into an error.
 * @param {Call} call
 * @returns {Promise<Exchange>}
 */
export async function send(call) {
  const { method, url, body } = call;
  const started = performance.now();
  /** @type {Exchange} */
  const exchange = { call, status: 0, text: "", reply: null, etag: "", milliseconds: 0 };
  const request = new WatchedRequest();
  const finish = traffic.begin();
  request.allowSilence(PATIENCE);
  try {
    const response = await fetch(url, {
      method,
      headers: headersOf(call),
      body: JSON.stringify(body),
      signal: request.signal,
      // Otherwise a browser holds a request back until a stalled one for the same URL has ended.
      cache: "no-store",
    });
    for await (const chunk of request.read(response)) exchange.text += chunk;
    exchange.status = response.status;
    exchange.etag = response.headers.get("ETag") ?? "";
    exchange.milliseconds = timeTaken(url, started);
    exchange.reply = JSON.parse(exchange.text);
  } catch {
    exchange.text ||= "No reply came.";
  }
  request.abort();
  finish(isOutage(exchange));
  return exchange;
}

/**
 * Gives the reply of an exchange that succeeded, or else throws the reason.
 * @param {Pick<Exchange, "status" | "reply">} exchange
 */
export function replyOf({ status, reply }) {
  if (status >= 200 && status < 300 && reply) return reply;
  if (reply?.detail) throw new ProblemError({ ...reply, detail: plainDetail(reply) });
  if (status === 0 || status >= 500) throw new UnreachableError();
  throw new Error("Something other than the daemon answered. Check the proxy in front of it.");
}

/** @param {{code: string, detail: string}} problem */
export function plainDetail({ code, detail }) {
  return PLAIN_MESSAGES.get(code) ?? detail;
}

/**
 * @typedef {object} Listing A map's entry in the daemon's list.
 * @property {string} name
 * @property {number} version
 * @property {number} hex_count
 * @property {boolean} [reload_failed]
 * @property {string | null} [modified] only a stored map has it, and only for the token
 * @property {string | null} [expires]
 */

/**
 * @param {string} [key]
 * @param {Record<string, string>} [range]
 * @returns {Promise<Listing[]>}
 */
export async function listMaps(key, range) {
  const url = `${urlOf("v1", "maps")}?${new URLSearchParams(range)}`;
  return replyOf(await send({ method: "GET", url, key, needsToken: hasToken() })).maps;
}

/** Makes the calls for one map. */
export class MapClient {
  /** Until the daemon says otherwise, the map may need the token. */
  isPrivate = true;

  /**
   * @param {string} name
   * @param {string} [key]
   */
  constructor(name, key) {
    this.name = name;
    this.key = key;
  }

  get needsToken() {
    return this.isPrivate && !this.key && hasToken();
  }

  /**
   * @param {string[]} path the segments after the map's name
   * @returns {Call}
   */
  get(...path) {
    const url = urlOf("v1", "maps", this.name, ...path);
    return { method: "GET", url, key: this.key, needsToken: this.needsToken };
  }

  /**
   * @param {string} query
   * @param {object} body
   * @returns {Call}
   */
  post(query, body) {
    return { ...this.get(query), method: "POST", body };
  }

  /**
   * @param {"PUT" | "PATCH"} method
   * @param {object} body
   * @param {Pick<Call, "ifMatch" | "mustBeNew">} [guard]
   */
  write(method, body, guard) {
    return send({ method, url: this.get().url, body, needsToken: true, ...guard });
  }

  async describe() {
    return replyOf(await send(this.get()));
  }

  /**
   * Whether only patches lead from an earlier content to the present map. Its events tell.
   * @param {string} position an ETag or an event's id
   */
  async descendsFrom(position) {
    const call = this.get("events");
    const url = new URL(`${call.url}?${new URLSearchParams({ since: position })}`);
    const request = new WatchedRequest();
    request.allowSilence(PATIENCE);
    try {
      const response = await request.send(url, headersOf({ ...call, needsToken: true }));
      for await (const { event, "": comment } of eventsIn(request.read(response)))
        if (event || comment === "") return !event || event === "patch";
    } catch (error) {
      if (error instanceof ProblemError) throw error;
    } finally {
      request.abort();
    }
    throw new UnreachableError();
  }

  /** The map's entry in the daemon's list, if it has one. */
  async listing() {
    const maps = await listMaps(this.key, { prefix: this.name, limit: "1" });
    return maps.find(({ name }) => name === this.name);
  }

  /**
   * @param {string} query
   * @param {object} parameters
   */
  ask(query, parameters) {
    return send(this.post(query, parameters));
  }

  /**
   * @param {string} query
   * @param {object} parameters
   */
  async query(query, parameters) {
    return replyOf(await this.ask(query, parameters));
  }

  /**
   * @param {object[]} queries
   * @returns {Promise<any[]>} with an `error` in place of each that failed
   */
  async batch(queries) {
    return (await this.query("batch", { queries })).results;
  }
}
