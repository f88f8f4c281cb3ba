// Sends requests to the daemon, and keeps each with its reply so that the page can show both.

/**
 * @typedef {object} Call
 * @property {string} method
 * @property {string} url
 * @property {unknown} [body]
 * @property {string} [key] a stored map's read key
 * @property {boolean} [mustBeNew] a PUT that must not replace a map
 * @property {boolean} [needsToken] the token itself is added only as the call is sent
 *
 * @typedef {object} Exchange
 * @property {Call} call
 * @property {number} status 0 if the daemon could not be reached
 * @property {string} text
 * @property {any} reply
 * @property {number} milliseconds
 * @property {string} etag
 * @property {boolean} isPrivate
 */

/** The token is kept only here, so it is forgotten when the page is left. */
let token = "";

/** @param {string} value */
export function setToken(value) {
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
 * @param {AbortSignal} [signal]
 */
export function start({ method, url, body, key, needsToken, mustBeNew }, signal) {
  const secret = needsToken ? token : key;
  return fetch(url, {
    method,
    headers: {
      ...(secret && { Authorization: `Bearer ${secret}` }),
      ...(mustBeNew && { "If-None-Match": "*" }),
    },
    body: JSON.stringify(body),
    signal,
  });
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
 * Sends a call, and never rejects. `replyOf` turns a failed exchange into an error.
 * @param {Call} call
 * @returns {Promise<Exchange>}
 */
export async function send(call) {
  const started = performance.now();
  const exchange = {
    call,
    status: 0,
    text: "",
    reply: null,
    etag: "",
    milliseconds: 0,
    isPrivate: false,
  };
  try {
    const response = await start(call);
    exchange.text = await response.text();
    exchange.status = response.status;
    exchange.etag = response.headers.get("ETag") ?? "";
    exchange.isPrivate = /private/.test(response.headers.get("Cache-Control") ?? "");
    exchange.milliseconds = timeTaken(call.url, started);
    exchange.reply = JSON.parse(exchange.text);
  } catch (error) {
    exchange.text ||= String(error);
  }
  return exchange;
}

/**
 * Gives the reply of an exchange that succeeded, or else throws the daemon's message.
 * @param {Pick<Exchange, "status" | "text" | "reply">} exchange
 */
export function replyOf({ status, text, reply }) {
  if (status >= 200 && status < 300 && reply) return reply;
  if (reply?.detail) throw new Error(reply.detail);
  if (status === 0) throw new Error(`The daemon could not be reached (${text}).`);
  throw new Error(`The reply, with status ${status}, was not the daemon's JSON.`);
}

/** Makes the calls for one map. */
export class MapClient {
  /**
   * @param {string} name
   * @param {string} [key]
   */
  constructor(name, key) {
    this.name = name;
    this.key = key;
    this.needsToken = !key && hasToken();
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
   * @returns {Call}
   */
  write(method, body) {
    return { method, url: this.get().url, body, needsToken: true };
  }

  async describe() {
    const exchange = await send(this.get());
    this.needsToken &&= exchange.isPrivate;
    return { ...replyOf(exchange), etag: exchange.etag };
  }

  /**
   * @param {string} query
   * @param {object} parameters
   */
  async query(query, parameters) {
    return replyOf(await send(this.post(query, parameters)));
  }

  /**
   * @param {object[]} queries
   * @returns {Promise<any[]>} with an `error` in place of each that failed
   */
  async batch(queries) {
    return (await this.query("batch", { queries })).results;
  }
}
