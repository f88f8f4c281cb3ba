// A map in WebAssembly's memory, as a JavaScript object.

import { ProblemError } from "./follow.js";
import { startLibrary } from "./library.js";

/**
 * @import {Library} from "./library.js"
 * @import {MapDocument, Parameters, Patch, QueryName, Reply, Schemas} from "./types.js"
 */

/** @type {FinalizationRegistry<{library: Library, address: number}>} */
const dropped = new FinalizationRegistry(({ library, address }) => library.release(address));

/** @param {unknown} value An object, or its JSON. */
function asJson(value) {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}

/** A map that never changes. Get one from `load` or `patch`. */
export class HexMap {
  #library;
  #address;

  /**
   * @param {Library} library
   * @param {number} address
   */
  constructor(library, address) {
    this.#library = library;
    this.#address = address;
    dropped.register(this, { library, address }, this);
  }

  /**
   * Gives the daemon's reply, or throws its refusal as a ProblemError.
   * @template {QueryName} Query
   * @param {Query} query
   * @param {Parameters<Query>} parameters
   * @returns {Reply<Query>}
   */
  ask(query, parameters) {
    const text = asJson(parameters ?? {});
    const { status, body } = this.#library.ask(this.#checkedAddress, String(query), text);
    if (status !== 200) throw new ProblemError(JSON.parse(body));
    return JSON.parse(body);
  }

  /**
   * Gives a new map, which shares what is unchanged with this one.
   * @param {Patch | string} patch
   * @returns {HexMap}
   */
  patch(patch) {
    const text = asJson(patch);
    return new HexMap(this.#library, this.#library.patch(this.#checkedAddress, text));
  }

  /**
   * Gives the map's document.
   * @returns {Schemas["MapDocument"]}
   */
  export() {
    return JSON.parse(this.#library.export(this.#checkedAddress));
  }

  /** Frees the map now. Otherwise that waits for the garbage collector. */
  free() {
    if (dropped.unregister(this)) this.#library.release(this.#address);
    this.#address = 0;
  }

  get #checkedAddress() {
    if (!this.#address) throw new TypeError("this map has been freed");
    return this.#address;
  }
}

/**
 * Reads a map document, or throws a ProblemError that names the field at fault.
 * @param {MapDocument | string} document An object, or JSON text.
 */
export async function load(document) {
  const text = asJson(document);
  const library = await startLibrary();
  return new HexMap(library, library.load(text));
}
