// Answers for a map in the user's own file, with the WebAssembly build in place of the daemon.
// Nothing is sent anywhere.

import { MapClient, urlOf } from "./api.js";
import { ProblemError } from "./follow.js";

/**
 * @import {Call, Exchange} from "./api.js"
 *
 * @typedef {object} Library The part of js/src/library.js that is used here. A map is a number.
 * @property {(document: string) => number} load
 * @property {(map: number, patch: string) => number} patch
 * @property {(map: number) => string} describe
 * @property {(map: number) => string} export
 * @property {(map: number, query: string, parameters: string) => {status: number, body: string}} ask
 * @property {(map: number) => void} release
 */

/** A file's map is named with this, since no map in the daemon has a slash in its name. */
export const FILE_PREFIX = "file/";

const LIBRARY_URL = urlOf("web", "wasm", "library.js");

/** Throws if the daemon was built without the WebAssembly. */
export async function checkFilesCanBeOpened() {
  const response = await fetch(LIBRARY_URL, { method: "HEAD" }).catch(() => null);
  if (response?.status === 404)
    throw new Error(
      "This hexmapd was built without its WebAssembly, so the page cannot open files. " +
        "Run js/build in its source, and then scripts/run, or packaging/build for a new package. " +
        "Or name the file when you start hexmapd.",
    );
}

/** @type {Library | undefined} */
let library;

/** @returns {Promise<Library>} */
async function startLibrary() {
  if (library) return library;
  await checkFilesCanBeOpened();
  try {
    return (library = await (await import(LIBRARY_URL)).startLibrary());
  } catch {
    throw new Error("The part of the page that opens files did not start. Reload the page.");
  }
}

export class FileClient extends MapClient {
  isPrivate = false;
  version = 1;
  /** @type {((patch: object) => Promise<void>) | null} */
  onPatch = null;
  #savedVersion = 1;
  #library;
  #map;

  /** @param {File} file */
  static async open(file) {
    const text = await file.text();
    if (
      /\.(tmx|tmj)$/i.test(file.name) ||
      (/"tilesets"\s*:/.test(text) && !text.includes("hexmap/"))
    )
      throw new Error(`${file.name} is a Tiled map. Make a document of it with hexmap export.`);
    const library = await startLibrary();
    try {
      return new FileClient(file.name, library, library.load(text));
    } catch (error) {
      throw new Error(`${file.name} cannot be opened: ${/** @type {Error} */ (error).message}`);
    }
  }

  /**
   * @param {string} fileName
   * @param {Library} library
   * @param {number} map
   */
  constructor(fileName, library, map) {
    super(FILE_PREFIX + fileName);
    this.fileName = fileName;
    this.#library = library;
    this.#map = map;
  }

  /** Whether the map has been painted since it was opened or last saved. */
  get isUnsaved() {
    return this.version !== this.#savedVersion;
  }

  /** Gives the map's document, which then counts as saved. */
  save() {
    const text = this.#library.export(this.#map);
    this.#savedVersion = this.version;
    return text;
  }

  /**
   * Copied requests are those for a daemon that has been given the file.
   * @param {string[]} path
   * @returns {Call}
   */
  get(...path) {
    const name = this.fileName.replace(/\.[^.]*$/, "");
    return { method: "GET", url: urlOf("v1", "maps", name, ...path), isLocal: true };
  }

  async describe() {
    const { name, version } = this;
    return { name, version, ...JSON.parse(this.#library.describe(this.#map)) };
  }

  /**
   * @param {string} query
   * @param {object} parameters
   * @returns {Promise<Exchange>}
   */
  async ask(query, parameters) {
    const started = performance.now();
    const { status, body } = this.#library.ask(this.#map, query, JSON.stringify(parameters));
    const milliseconds = performance.now() - started;
    const call = this.post(query, parameters);
    return { call, status, text: body, reply: JSON.parse(body), milliseconds, etag: "" };
  }

  /**
   * @param {"PUT" | "PATCH"} method only a patch makes sense here
   * @param {object} body
   * @returns {Promise<Exchange>}
   */
  async write(method, body) {
    const old = this.#map;
    try {
      this.#map = this.#library.patch(old, JSON.stringify(body));
    } catch (error) {
      // The library has a class of its own for problems.
      throw new ProblemError(/** @type {ProblemError} */ (error));
    }
    this.#library.release(old);
    const reply = { version: ++this.version };
    await this.onPatch?.(body);
    const call = { ...this.get(), method, body };
    return { call, status: 200, text: JSON.stringify(reply), reply, milliseconds: 0, etag: "" };
  }
}
