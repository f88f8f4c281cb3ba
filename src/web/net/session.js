// Holds what the page knows of the open map: whether it is up to date, and what has happened to it.
// Changes come by the event stream. The daemon's list of maps is polled for what no event tells: a
// file that failed to reload, a map that has come back, and a stream that has fallen behind.

import { oneAtATime } from "../base/pacing.js";
import { hasToken, headersOf } from "./api.js";
import { Follower, ProblemError } from "./follow.js";
import { traffic } from "./traffic.js";

/**
 * @import {Listing, MapClient} from "./api.js"
 * @import {Edits} from "./edits.js"
 * @import {FileClient} from "./file.js"
 *
 * @typedef {"connecting" | "live" | "waiting" | "reconnecting" | "gone" | "file"} State
 * @typedef {"replaced" | "changed" | "deleted" | "restored" | "locked" | "unlocked"} News
 *   `changed` is a replacement that the page was not there to see. `locked` is a refusal to
 *   read, which the daemon words as it does a deletion.
 * @typedef {DaemonSession | FileSession} Session
 *
 * @typedef {object} Viewer What shows the map. It gets one description or patch at a time.
 * @property {(description: any, isReplacement: boolean) => Promise<void>} show
 * @property {(patch: any, version: number) => boolean} patch false if it needs a new description
 * @property {() => void} askAgain the daemon answers again, after a request has failed
 * @property {() => void} report anything else in the session has changed
 */

const POLL_TIME = 2000;

async function untilVisible() {
  while (document.hidden)
    await new Promise((resolve) => {
      document.addEventListener("visibilitychange", resolve, { once: true });
    });
}

/** A map in the daemon. */
export class DaemonSession {
  /** @type {News | null} the last thing that happened to the map as a whole */
  news = null;
  /** @type {Listing | undefined} */
  listing;
  #viewer;
  #follower;
  #closing = new AbortController();
  /** That of the map on show, or 0 before there is one. */
  #version = 0;
  /** A version that a poll found, which the stream should bring, and when it was found. */
  #awaited = { version: 0, since: 0 };
  #wasCutOff = false;
  #poll = oneAtATime(() => this.#readListing());

  /**
   * @param {MapClient} client
   * @param {Edits} edits
   * @param {Viewer} viewer
   */
  constructor(client, edits, viewer) {
    this.client = client;
    this.edits = edits;
    this.#viewer = viewer;
    this.#follower = this.#follow();
    const { signal } = this.#closing;
    const timer = setInterval(() => document.hidden || this.#poll(), POLL_TIME);
    signal.addEventListener("abort", () => clearInterval(timer));
    // A hidden tab catches up later, since a browser opens only six connections to a server.
    const hangUpIfHidden = () => document.hidden && this.#follower.hangUp();
    document.addEventListener("visibilitychange", hangUpIfHidden, { signal });
  }

  /** @returns {State} */
  get state() {
    const { state, error } = this.#follower;
    if (state === "gone") return "gone";
    if (state === "reconnecting") return error || traffic.hasFailed ? "reconnecting" : "connecting";
    if (traffic.hasFailed) return "reconnecting";
    return traffic.isSlow || this.#lag > POLL_TIME / 2 ? "waiting" : "live";
  }

  /** Why the map is not being followed, if a failure is the reason. */
  get error() {
    return this.#follower.error;
  }

  get canPaint() {
    return hasToken() && this.listing?.modified !== undefined;
  }

  close() {
    this.#closing.abort();
    this.#follower.close();
  }

  /** For how many milliseconds the stream has been known to be behind. */
  get #lag() {
    const { version, since } = this.#awaited;
    return version > this.#version ? Math.max(Date.now() - since, 1) : 0;
  }

  get #isClosed() {
    return this.#closing.signal.aborted;
  }

  #follow() {
    const call = this.client.get();
    const events = new URL(this.client.get("events").url);
    const follower = new Follower(
      { map: new URL(call.url), events, headers: headersOf({ ...call, needsToken: !call.key }) },
      {
        replace: (text, _, headers) => this.#replace(JSON.parse(text), headers),
        patch: (text, version, id) => this.#patch(JSON.parse(text), version, id),
        report: () => this.#report(),
        untilNeeded: untilVisible,
      },
    );
    follower.start();
    return follower;
  }

  /**
   * @param {any} description
   * @param {Headers} headers
   */
  async #replace(description, headers) {
    this.client.isPrivate = /private/.test(headers.get("Cache-Control") ?? "");
    const listing = await this.client.listing();
    if (this.#isClosed) return;
    this.listing = listing;
    await this.#viewer.show(description, true);
    this.edits.fetched(headers.get("ETag") ?? "");
    if (this.#version > 0) {
      if (this.news === "deleted") this.news = "restored";
      else if (this.news === "locked") this.news = "unlocked";
      else this.news = this.#wasCutOff ? "changed" : "replaced";
    }
    this.#version = description.version;
    this.#awaited.version = 0;
    this.#viewer.report();
  }

  /**
   * @param {any} patch
   * @param {number} version
   * @param {string} id of its event
   */
  async #patch(patch, version, id) {
    if (!this.#viewer.patch(patch, version))
      await this.#viewer.show(await this.client.describe(), false);
    this.#version = version;
    this.edits.shown = id;
    // Only a new terrain can add or remove a hex, and so change the count.
    if (patch.cells?.some((/** @type {object} */ cell) => "terrain" in cell)) this.#poll();
    this.#viewer.report();
  }

  #report() {
    if (this.#isClosed) return;
    const { state, error } = this.#follower;
    if (state === "live") this.#wasCutOff = false;
    else if (state === "reconnecting" && error) this.#wasCutOff = true;
    else if (state === "gone") this.#lose(error);
    this.#viewer.report();
  }

  /** @param {Error | null} error null if the daemon said that the map was deleted */
  #lose(error) {
    if (error instanceof ProblemError && this.client.key && hasToken()) {
      // The key is out of date, and the token may still read the map.
      this.client.key = undefined;
      this.#follower = this.#follow();
    } else if (this.#version > 0 && this.news !== "deleted") {
      this.news = error ? "locked" : "deleted";
    }
  }

  async #readListing() {
    try {
      this.listing = await this.client.listing();
    } catch {
      // The failure is in `traffic`, and so in the state.
      return;
    }
    if (this.#isClosed) return;
    if (this.#follower.state === "gone" && this.listing) this.#follower = this.#follow();
    this.#follower.hurry();
    if (traffic.hasFailed) {
      traffic.hasFailed = false;
      this.#viewer.askAgain();
    }
    if (this.#lag === 0) this.#awaited = { version: this.listing?.version ?? 0, since: Date.now() };
    else if (this.#lag > 1.5 * POLL_TIME && this.#follower.state === "live")
      this.#follower.hangUp();
    this.#viewer.report();
  }
}

/** A map from the user's own file, which only this page has. */
export class FileSession {
  /** @type {State} */
  state = "file";
  news = null;
  error = null;
  canPaint = true;
  /** @type {Listing | undefined} */
  listing;

  /**
   * @param {FileClient} client
   * @param {Edits} edits
   * @param {Viewer} viewer
   */
  constructor(client, edits, viewer) {
    this.client = client;
    this.edits = edits;
    client.onPatch = async (patch) => {
      if (!viewer.patch(patch, client.version)) await viewer.show(await client.describe(), false);
      viewer.report();
    };
    client.describe().then((description) => viewer.show(description, true));
  }

  close() {
    this.client.onPatch = null;
  }
}
