// Holds what has been painted on one map until the map has it, and what it painted over, for undo.
// Each write reads its places first, and is guarded by that read's ETag. So it can be sent again
// after any failure, and one that was given up cannot land later, on top of newer strokes.
// Nothing is written onto a map that has replaced the one that it was painted on.

import { oneAtATime } from "../base/pacing.js";
import { replyOf } from "./api.js";
import { ProblemError, isFinal } from "./follow.js";

/**
 * @import {Hex} from "../geometry/coords.js"
 * @import {Exchange, MapClient} from "./api.js"
 *
 * @typedef {object} Change
 * @property {Hex[]} hexes one for a terrain, or the two of an edge for a barrier
 * @property {number[]} viewport a rectangle that overlaps the first of them
 * @property {string | null} value the terrain or barrier to put there
 * @property {string | null} [expected] if given, the change is made only where this is found
 * @property {object} [definition] of a barrier that the map lacks
 *
 * @typedef {Map<string, Change>} Stroke The changes that would undo it, by their places.
 * @typedef {{stroke: Stroke, change: Change} | {undo: Stroke}} Step
 */

const MOST_IN_A_WRITE = 200;
const RETRY_TIME = 1000;

const REPLACED = new Error("The map may have been replaced since you painted.");
const BEHIND = new Error("The replica that answered has yet to catch up.");

/** @param {string} position an ETag or an event's id, which is the same without the quotes */
function bare(position) {
  return position.replace(/^W\/|"/g, "");
}

/** @param {string} position as for `bare`. It starts with the version; an empty one gives NaN */
function versionOf(position) {
  return parseInt(bare(position), 10);
}

/** @param {Hex[]} hexes */
function placeOf(hexes) {
  return hexes.map(String).sort().join(" ");
}

/**
 * The queries that tell what is in a change's place.
 * @param {Change} change
 */
function queriesFor({ hexes, viewport }) {
  const cells = { query: "cells", hexes };
  return hexes.length === 1 ? [cells] : [cells, { query: "edges", viewport }];
}

/**
 * What those queries found: a terrain, a barrier, null for no barrier, or undefined off the map.
 * @param {Change} change
 * @param {any[]} replies
 * @returns {string | null | undefined}
 */
function valueFound({ hexes }, [cells, edges]) {
  if (cells.hexes?.length !== hexes.length) return undefined;
  if (!edges) return cells.terrains[0];
  return edges.barriers[edges.between.map(placeOf).indexOf(placeOf(cells.hexes))] ?? null;
}

/** @param {Change[]} changes */
function patchOf(changes) {
  const cells = changes.filter(({ hexes }) => hexes.length === 1);
  const edges = changes.filter(({ hexes }) => hexes.length === 2);
  const defining = edges.find(({ definition }) => definition);
  return {
    ...(defining && { barriers: { [String(defining.value)]: defining.definition } }),
    ...(cells.length > 0 && {
      cells: cells.map(({ hexes, value }) => ({ hex: hexes[0], terrain: value })),
    }),
    ...(edges.length > 0 && {
      edges: edges.map(({ hexes, value }) => ({ between: hexes, barrier: value })),
    }),
  };
}

export class Edits {
  /** @type {Error | null} why the last attempt to save failed */
  error = null;
  /** @type {Exchange | null} */
  lastWrite = null;
  /** The ETag or event id of the map on show. A file's map has none. */
  shown = "";
  /** That of the map which the queue was painted on. */
  #base = "";
  /** @type {Step[]} what the map does not yet have, oldest first */
  #queue = [];
  /** @type {Stroke[]} */
  #history = [];
  #changed;
  #save = oneAtATime(() => this.#saveAll());

  /**
   * @param {MapClient} client
   * @param {() => void} changed
   */
  constructor(client, changed) {
    this.client = client;
    this.#changed = changed;
  }

  /** The changes that the map is not known to have. */
  get unsaved() {
    return this.#queue.flatMap((step) => ("undo" in step ? [...step.undo.values()] : step.change));
  }

  /** Whether saving has stopped, since trying the same again would not help. */
  get isRefused() {
    return isFinal(this.error) || this.isHeld;
  }

  /** Whether saving has stopped because the map was replaced. */
  get isHeld() {
    return this.error === REPLACED;
  }

  get canUndo() {
    return this.#history.some((stroke) => this.#changesAnything(stroke));
  }

  /** Gives a function that adds changes to a new stroke. */
  beginStroke() {
    /** @type {Stroke} */
    const stroke = new Map();
    const visited = new Set();
    return (/** @type {Change[]} */ changes) => {
      for (const change of changes) {
        if (visited.has(placeOf(change.hexes))) continue;
        if (visited.size === 0) {
          this.#history.push(stroke);
          this.#startOnShownMap();
        }
        visited.add(placeOf(change.hexes));
        this.#queue.push({ stroke, change });
      }
      this.#saveSoon();
    };
  }

  /** Puts back what the last stroke painted over, except where someone has painted since. */
  undo() {
    this.#history = this.#history.filter((stroke) => this.#changesAnything(stroke));
    const stroke = this.#history.pop();
    if (!stroke) return;
    this.#startOnShownMap();
    this.#queue.push({ undo: stroke });
    // What has never been sent need not be. What has may yet land, so it is saved and then undone.
    this.#queue = this.#queue.filter(
      (step) => "undo" in step || step.stroke !== stroke || stroke.has(placeOf(step.change.hexes)),
    );
    if (this.unsaved.length === 0) this.error = null;
    this.#saveSoon();
  }

  /**
   * Hears that the map has been fetched whole. Unless it is as the page last saw or wrote it, it
   * may be another map, of which nothing that was saved or painted over is true.
   * @param {string} etag
   */
  fetched(etag) {
    if (![this.shown, this.#base].map(bare).includes(bare(etag))) {
      for (const stroke of this.#history) stroke.clear();
      this.lastWrite = null;
    }
    this.shown = etag;
  }

  retry() {
    this.error = null;
    this.#saveSoon();
  }

  /** Saves what was held onto the new map. */
  saveAnyway() {
    this.#base = "";
    this.retry();
  }

  /** Gives up what was refused. */
  discard() {
    this.#queue = [];
    this.lastWrite = null;
    this.retry();
  }

  /** @param {Stroke} stroke */
  #isQueued(stroke) {
    return this.#queue.some((step) => "stroke" in step && step.stroke === stroke);
  }

  /** @param {Stroke} stroke */
  #changesAnything(stroke) {
    return stroke.size > 0 || this.#isQueued(stroke);
  }

  /** Call only as a stroke or an undo starts, so that a stroke cannot run on onto a new map. */
  #startOnShownMap() {
    if (this.#queue.length === 0) this.#base = this.shown;
  }

  #saveSoon() {
    this.#changed();
    this.#save();
  }

  async #saveAll() {
    while (this.#queue.length > 0 && !this.isRefused) {
      try {
        await this.#saveSome();
        this.error = null;
      } catch (error) {
        this.error = this.unsaved.length > 0 ? /** @type {Error} */ (error) : null;
      }
      this.#changed();
      if (this.error && !this.isRefused)
        await new Promise((resolve) => setTimeout(resolve, RETRY_TIME));
    }
  }

  /** Writes the oldest changes, which all belong to one stroke. */
  async #saveSome() {
    const [first] = this.#queue;
    if ("undo" in first) {
      // Only now that the stroke is saved is it known what it painted over.
      const stroke = new Map();
      const steps = [...first.undo.values()].map((change) => ({ stroke, change }));
      this.#queue = [...steps, ...this.#queue.slice(1)];
      return;
    }
    const changes = [];
    for (const step of this.#queue.slice(0, MOST_IN_A_WRITE)) {
      if ("undo" in step || step.stroke !== first.stroke) break;
      changes.push(step.change);
    }
    if (!(await this.#write(changes, first.stroke))) return;
    const saved = new Set(changes);
    this.#queue = this.#queue.filter((step) => "undo" in step || !saved.has(step.change));
  }

  /**
   * False if the map changed between the read and the write, which was therefore not made.
   * @param {Change[]} changes
   * @param {Stroke} stroke
   */
  async #write(changes, stroke) {
    const read = await this.client.ask("batch", { queries: changes.flatMap(queriesFor) });
    const results = [...replyOf(read).results];
    const isSameMap =
      !this.#base ||
      bare(this.#base) === bare(read.etag) ||
      (await this.client.descendsFrom(this.#base));
    if (!isSameMap) throw REPLACED;
    if (versionOf(read.etag) < versionOf(this.#base)) throw BEHIND;
    this.#base = read.etag;
    const refusal = results.find(({ error }) => error)?.error;
    if (refusal) throw new ProblemError(refusal);
    const needed = [];
    for (const change of changes) {
      const { hexes, viewport, value, expected } = change;
      const found = valueFound(change, results.splice(0, hexes.length));
      if (found === undefined || found === value) continue;
      if (expected !== undefined && found !== expected) continue;
      stroke.set(placeOf(hexes), { hexes, viewport, value: found, expected: value });
      needed.push(change);
    }
    if (needed.length === 0) return true;
    const ifMatch = read.etag.replace(/^W\//, "");
    const write = await this.client.write("PATCH", patchOf(needed), { ifMatch });
    if (write.reply?.code === "stale_version") return false;
    this.lastWrite = write;
    replyOf(write);
    this.#base = write.etag;
    return true;
  }
}
