// Which map and which tool are open, and keeping them up with the daemon.

import { writeAddressSoon } from "./address.js";
import { MapClient, hasToken, replyOf, send, urlOf } from "./api.js";
import { follow } from "./follow.js";
import { Gestures } from "./gestures.js";
import { around, holds } from "./grid.js";
import { showMaps, showStatus, showTools } from "./header.js";
import { dismissNotice, messageOf, notify } from "./notice.js";
import { showNoMap } from "./panel.js";
import { Stage } from "./stage.js";
import { TOOLS } from "./tools.js";
import { Workbench } from "./workbench.js";
import { World } from "./world.js";

/**
 * @import {Hex} from "./coords.js"
 * @import {Tool} from "./tools.js"
 *
 * @typedef {object} Patch One from an older store may have null for a part that it lacks.
 * @property {{hex: Hex}[] | null} [cells]
 * @property {{between: Hex[]}[] | null} [edges]
 */

/** A map opens no smaller than this, so that a tool can be seen on it. */
const OPENING_ZOOM = 24;
/** But a narrow screen shows at least this many hexes across. */
const OPENING_HEXES = 26;

export class Explorer {
  /** @type {Workbench | null} */
  #bench = null;
  /** @type {World | undefined} */
  #world;
  #tool = TOOLS[0];
  /** @type {Map<Tool, Workbench>} how each tool was left, on this map */
  #benches = new Map();
  /** @type {Map<string, string>} the read keys of stored maps */
  #keys = new Map();
  /** Aborted when another map is opened. */
  #visit = new AbortController();
  #isLive = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.stage = new Stage(canvas, {
      draw: (pen) => this.#bench?.draw(pen),
      moved: () => this.changed(),
      glided: () => gestures.hoverAgain(),
    });
    const gestures = new Gestures(canvas, this.stage.camera, {
      hover: (point) => this.#bench?.hover(point),
      click: (point) => this.#bench?.click(point),
      grab: (point) => this.#bench?.grab(point) ?? null,
    });
  }

  /** Null while no map is open. */
  get address() {
    if (!this.#bench) return null;
    const { client, grid } = this.#bench.world;
    const { center, zoom } = this.stage.camera;
    // In hexes from the layout's origin, so that two decimals suit every map.
    const at = center.map((each, axis) => ((each - grid.origin[axis]) / grid.unit).toFixed(2));
    return new URLSearchParams([
      ["map", client.name],
      ...(client.key ? [["key", client.key]] : []),
      ["at", at.join()],
      ["zoom", String(Number(zoom.toPrecision(4)))],
      ["tool", this.#tool.id],
      ...this.#bench.address,
    ]);
  }

  changed() {
    writeAddressSoon(() => this.address);
  }

  /**
   * @param {string} name
   * @param {string} key
   */
  async openFork(name, key) {
    const address = new URLSearchParams(this.address ?? "");
    address.set("map", name);
    address.set("key", key);
    await this.open(address);
  }

  /** @param {URLSearchParams} address */
  async open(address) {
    this.#visit.abort();
    const { signal } = (this.#visit = new AbortController());
    this.#useBench(null);
    this.#benches.clear();
    this.#isLive = false;
    dismissNotice();
    this.#tool = TOOLS.find(({ id }) => id === address.get("tool")) ?? this.#tool;
    showTools(this.#tool, (tool) => this.choose(tool).catch(notify));
    try {
      const world = await World.open(await this.#chooseMap(address));
      if (signal.aborted) return;
      this.#show(world);
      this.#aim(world, address);
      this.#follow(world, signal);
      await this.#prepare(address).catch(notify);
    } catch (error) {
      if (signal.aborted) return;
      this.#show(undefined);
      showNoMap(messageOf(error));
    }
  }

  /** @param {Tool} tool */
  async choose(tool) {
    this.#tool = tool;
    const left = this.#benches.get(tool);
    await this.#prepare(left?.isElsewhere ? left.settings : left?.address);
  }

  /** Sets the tool's pieces out afresh in the middle of the view. */
  async bringHere() {
    await this.#prepare(this.#bench?.settings);
  }

  /** @param {URLSearchParams} address */
  async #chooseMap(address) {
    const call = { method: "GET", url: urlOf("v1", "maps"), needsToken: hasToken() };
    /** @type {{maps: {name: string}[]}} */
    const { maps } = replyOf(await send(call));
    const names = maps.map(({ name }) => name);
    const name = address.get("map") ?? (names.includes("demo") ? "demo" : names.at(0));
    const key = address.get("key");
    if (name && key) this.#keys.set(name, key);
    showMaps([...names, ...this.#keys.keys()], name, (map) => {
      location.hash = String(new URLSearchParams({ map }));
    });
    if (!name) throw new Error("The daemon has no maps. Start it with --demo, or a map's file.");
    return new MapClient(name, this.#keys.get(name));
  }

  /** @param {World | undefined} world */
  #show(world) {
    this.#world = world;
    this.stage.show(world ?? null);
    showStatus(world, this.#isLive);
  }

  /**
   * @param {World} world
   * @param {URLSearchParams} address
   */
  #aim(world, address) {
    const { camera } = this.stage;
    const { origin, unit } = world.grid;
    const at = (address.get("at") ?? "").split(",").map(Number);
    const zoom = Number(address.get("zoom"));
    const least = Math.min(OPENING_ZOOM, camera.width / OPENING_HEXES);
    if (at.length === 2 && [...at, zoom].every(Number.isFinite) && zoom > 0)
      camera.jumpTo([origin[0] + at[0] * unit, origin[1] + at[1] * unit], zoom);
    else if (camera.wholeZoom >= least) camera.showWhole();
    else camera.jumpTo(world.landNear(camera.mapCenter), least);
  }

  /** @param {URLSearchParams} [settings] */
  async #prepare(settings) {
    const [tool, world] = [this.#tool, this.#world];
    const { signal } = this.#visit;
    if (!world) return;
    const bench = await Workbench.prepare(tool, world, this.stage, this, settings);
    if (tool === this.#tool && world === this.#world && !signal.aborted) this.#useBench(bench);
  }

  /** @param {Workbench | null} bench */
  #useBench(bench) {
    this.#bench?.close();
    this.#bench = bench;
    if (!bench) return;
    this.#benches.set(bench.tool, bench);
    bench.open();
    this.changed();
  }

  /**
   * @param {World} world
   * @param {AbortSignal} signal
   */
  #follow({ client, about }, signal) {
    /** @type {import("./follow.js").Follower} */
    const follower = {
      heard: async (kind, data, version) => {
        if (kind === "deleted") return notify("This map has been deleted.");
        if (kind === "patch" && this.#applyPatch(data, version)) return;
        const world = await World.open(client);
        if (signal.aborted) return;
        this.#show(world);
        if (this.#bench?.tool === this.#tool && this.#bench.suits(world)) this.#bench.update(world);
        else await this.#prepare(this.#benches.get(this.#tool)?.address);
      },
      connected: (isLive) => {
        if (isLive) dismissNotice();
        showStatus(this.#world, (this.#isLive = isLive));
      },
      failed: notify,
    };
    follow(client, about.etag, follower, signal);
  }

  /**
   * Repaints where the patch fell. False if it changes the map's description too.
   * @param {Patch} patch
   * @param {number} version
   */
  #applyPatch({ cells, edges, ...others }, version) {
    const world = this.#world;
    if (world && version <= world.version) return true;
    const definesThings = Object.values(others).some((part) => part instanceof Object);
    if (!world || definesThings) return false;
    const hexes = [
      ...(cells ?? []).map(({ hex }) => hex),
      ...(edges ?? []).flatMap(({ between }) => between),
    ];
    const points = hexes.map(world.grid.center, world.grid);
    if (!points.every((point) => holds(world.bounds, point))) return false;
    world.version = version;
    if (points.length > 0) this.stage.tiles?.invalidate(around(points, 2 * world.grid.extent));
    showStatus(world, this.#isLive);
    this.#bench?.update(world);
    return true;
  }
}
