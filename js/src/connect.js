// A local copy of one of the daemon's maps, which follow.js keeps up to date. The build brings that
// file here from src/web/net.

import { Follower } from "./follow.js";
import { startLibrary } from "./library.js";
import { HexMap } from "./map.js";

/**
 * @import {Source} from "./follow.js"
 * @import {Library} from "./library.js"
 * @import {Parameters, Patch, QueryName} from "./types.js"
 *
 * @typedef {object} ConnectOptions
 * @property {string} [key] The key of a private map.
 * @property {HeadersInit} [headers] Sent with each request, such as a server's Authorization.
 * @property {AbortSignal} [signal] Gives up connecting, or closes the map later.
 */

/**
 * Get one from `connect`. It fires `change` when its content has changed, and `statechange` when
 * its `state` has.
 */
export class ConnectedMap extends EventTarget {
  #follower;
  /** @type {HexMap | undefined} */
  #map;
  #version = 0;
  #announcedState = "";

  /**
   * @param {Library} library
   * @param {Source} source
   * @param {(error?: Error) => void} settle Hears when there is a copy to use, or why there is none.
   */
  constructor(library, source, settle) {
    super();
    this.#follower = new Follower(source, {
      replace: (text, version) => this.#adopt(new HexMap(library, library.load(text)), version),
      patch: (text, version) => this.#adopt(this.patch(text), version),
      report: () => {
        const { state, error } = this.#follower;
        settle(this.#map ? undefined : (error ?? undefined));
        if (state === this.#announcedState) return;
        this.#announcedState = state;
        this.dispatchEvent(new Event("statechange"));
      },
    });
    this.#follower.start();
  }

  /** The version that the copy has. */
  get version() {
    return this.#version;
  }

  /** Only a `live` copy is known to be up to date. One that is `gone` will not change again. */
  get state() {
    return this.#follower.state;
  }

  /** Why the copy is not live, if a failure is the reason. */
  get error() {
    return this.#follower.error;
  }

  /**
   * Answers from the copy, whatever its state.
   * @template {QueryName} Query
   * @param {Query} query
   * @param {Parameters<Query>} parameters
   * @returns {import("./types.js").Reply<Query>}
   */
  ask(query, parameters) {
    return this.#current.ask(query, parameters);
  }

  /**
   * Gives a new local map, which follows nothing. The daemon's map is not changed.
   * @param {Patch | string} patch
   */
  patch(patch) {
    return this.#current.patch(patch);
  }

  /** Gives the copy's document. */
  export() {
    return this.#current.export();
  }

  /** Stops following. The copy still answers. */
  close() {
    this.#follower.close();
  }

  /** Stops following, and frees the copy. */
  free() {
    this.close();
    this.#map?.free();
  }

  get #current() {
    return /** @type {HexMap} */ (this.#map);
  }

  /**
   * @param {HexMap} map
   * @param {number} version
   */
  #adopt(map, version) {
    this.#map?.free();
    this.#map = map;
    this.#version = version;
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * Fetches a map, and follows its events until `close`. It fails if that first fetch does.
 * @param {string | URL} url The map's, such as https://maps.example/v1/maps/match-1
 * @param {ConnectOptions} options
 * @returns {Promise<ConnectedMap>}
 */
export async function connect(url, { key, headers, signal } = {}) {
  /** @param {string} name */
  function route(name) {
    const address = new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href);
    address.pathname = address.pathname.replace(/\/?$/, `/${name}`);
    if (key) address.searchParams.set("key", key);
    return address;
  }
  const source = { map: route("export"), events: route("events"), headers };
  const library = await startLibrary();
  signal?.throwIfAborted();

  return new Promise((resolve, reject) => {
    const map = new ConnectedMap(library, source, (error) => (error ? fail(error) : resolve(map)));
    const abort = () => fail(signal?.reason);
    /** @param {unknown} error */
    function fail(error) {
      reject(error);
      map.close();
    }
    signal?.addEventListener("abort", abort);
    map.addEventListener("statechange", () => {
      if (map.state === "gone") signal?.removeEventListener("abort", abort);
    });
  });
}
