// Starts the WebAssembly build of libhexmap-json, and passes texts to and from its C functions.

import { ProblemError } from "./follow.js";
import packed from "./wasm.js";

/**
 * @typedef {object} Exports Those of hexmap.wasm. Every number but a size is an address.
 * @property {WebAssembly.Memory} memory
 * @property {() => void} _initialize
 * @property {(size: number) => number} malloc
 * @property {(block: number) => void} free
 * @property {(text: number) => number} strlen
 * @property {() => number} hexmap_scratch_new
 * @property {(map: number) => void} hexmap_map_release
 * @property {(document: number, problem: number) => number} hexmap_json_load
 * @property {(map: number, patch: number, problem: number) => number} hexmap_json_patch
 * @property {(map: number) => number} hexmap_json_export
 * @property {(map: number) => number} hexmap_json_describe
 * @property {(map: number, query: number, parameters: number, scratch: number, status: number)
 *   => number} hexmap_json_ask
 * @property {(text: number) => void} hexmap_json_free
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder();
// The usual request fits in a buffer that is kept, and so costs no allocation.
const BUFFER_SIZE = 65536;
const MOST_BYTES_PER_CHARACTER = 3;

function outOfMemory() {
  return new ProblemError({
    status: 503,
    title: "Out of memory",
    detail: "there is not enough memory for this; call free() on maps that are no longer needed",
    type: "urn:hexmap:problem:overloaded",
    code: "overloaded",
  });
}

/** A map is its address here, and 0 is the endless plane. */
export class Library {
  #c;
  #scratch;
  #buffer;
  /** Where a function leaves its problem or its status. */
  #result;
  #view = new Uint8Array();

  /** @param {Exports} exports */
  constructor(exports) {
    exports._initialize();
    this.#c = exports;
    this.#scratch = exports.hexmap_scratch_new();
    this.#buffer = exports.malloc(BUFFER_SIZE);
    this.#result = exports.malloc(4);
  }

  /** The whole memory. When it grows, older views of it become empty. */
  get bytes() {
    if (this.#view.length === 0) this.#view = new Uint8Array(this.#c.memory.buffer);
    return this.#view;
  }

  /** @param {string} document */
  load(document) {
    return this.#newMap(document, (text) => this.#c.hexmap_json_load(text, this.#result));
  }

  /**
   * @param {number} map
   * @param {string} patch
   */
  patch(map, patch) {
    return this.#newMap(patch, (text) => this.#c.hexmap_json_patch(map, text, this.#result));
  }

  /** @param {number} map */
  export(map) {
    return this.#takeText(this.#c.hexmap_json_export(map));
  }

  /** @param {number} map */
  describe(map) {
    return this.#takeText(this.#c.hexmap_json_describe(map));
  }

  /**
   * Gives the status and the body that the daemon would.
   * @param {number} map
   * @param {string} query
   * @param {string} parameters
   */
  ask(map, query, parameters) {
    const reply = this.#withTexts([query, parameters], ([name, text]) =>
      this.#c.hexmap_json_ask(map, name, text, this.#scratch, this.#result),
    );
    return { status: this.#readResult(), body: this.#takeText(reply) };
  }

  /** @param {number} map */
  release(map) {
    this.#c.hexmap_map_release(map);
  }

  #readResult() {
    const bytes = this.bytes;
    const at = this.#result;
    return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  }

  /**
   * @param {string} text
   * @param {(address: number) => number} make
   */
  #newMap(text, make) {
    const map = this.#withTexts([text], ([address]) => make(address));
    if (!map) throw new ProblemError(JSON.parse(this.#takeText(this.#readResult())));
    return map;
  }

  /**
   * Calls `use` with the texts as C strings.
   * @param {string[]} texts
   * @param {(addresses: number[]) => number} use
   */
  #withTexts(texts, use) {
    const size = texts.reduce((sum, text) => sum + MOST_BYTES_PER_CHARACTER * text.length + 1, 0);
    const start = size <= BUFFER_SIZE ? this.#buffer : this.#c.malloc(size);
    if (!start) throw outOfMemory();
    let end = start;
    const addresses = texts.map((text) => {
      const address = end;
      // A NUL would cut the text short. Another control character is refused, as it should be.
      const whole = text.includes("\0") ? text.replaceAll("\0", "\x01") : text;
      end += encoder.encodeInto(whole, this.bytes.subarray(address, start + size)).written;
      this.bytes[end++] = 0;
      return address;
    });
    try {
      return use(addresses);
    } finally {
      if (start !== this.#buffer) this.#c.free(start);
    }
  }

  /**
   * Reads a text that the library returned, and frees it.
   * @param {number} address
   */
  #takeText(address) {
    if (!address) throw outOfMemory();
    try {
      return decoder.decode(this.bytes.subarray(address, address + this.#c.strlen(address)));
    } finally {
      this.#c.hexmap_json_free(address);
    }
  }
}

/**
 * What emscripten's libc asks of its host. The library reads no environment and uses no files.
 * @param {() => DataView} memory
 */
function hostFunctions(memory) {
  const [success, notSupported] = [0, 52];
  let secondResult = 0;
  return {
    env: {
      emscripten_notify_memory_growth() {},
      getTempRet0: () => secondResult,
      setTempRet0: (/** @type {number} */ value) => (secondResult = value),
    },
    wasi_snapshot_preview1: {
      /** @type {(clock: number, precision: bigint, result: number) => number} */
      clock_time_get(clock, precision, result) {
        memory().setBigUint64(result, BigInt(Date.now()) * 1000000n, true);
        return success;
      },
      /** @type {(count: number, size: number) => number} */
      environ_sizes_get(count, size) {
        memory().setUint32(count, 0, true);
        memory().setUint32(size, 0, true);
        return success;
      },
      environ_get: () => success,
      fd_close: () => notSupported,
      fd_seek: () => notSupported,
      fd_write: () => notSupported,
      proc_exit() {
        throw new Error("libhexmap-json has aborted");
      },
    },
  };
}

/** The module is held in a script, gzipped, since bundlers lose track of a file beside it. */
async function instantiate() {
  const gzipped = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const host = hostFunctions(() => new DataView(exports.memory.buffer));
  const { instance } = await WebAssembly.instantiate(
    await new Response(stream).arrayBuffer(),
    host,
  );
  const exports = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  return new Library(exports);
}

/** @type {Promise<Library> | undefined} */
let started;

/** All maps share one instance, which starts when it is first needed. */
export function startLibrary() {
  return (started ??= instantiate());
}
