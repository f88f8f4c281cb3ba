// Opens maps and tools, and keeps the open map up to date with the daemon's events.

import { Stage } from "./draw/stage.js";
import { World } from "./draw/world.js";
import { around, holds } from "./geometry/grid.js";
import { MapClient, hasToken, replyOf, send, urlOf } from "./net/api.js";
import { follow } from "./net/events.js";
import { TOOLS } from "./tools/table.js";
import { writeAddressSoon } from "./ui/address.js";
import { Gestures } from "./ui/gestures.js";
import { showMaps, showStatus, showTools } from "./ui/header.js";
import { dismissNotice, messageOf, notify } from "./ui/notice.js";
import { showBusy, showNoMap } from "./ui/panel.js";
import { Workbench } from "./ui/workbench.js";

/**
 * @import {Hex} from "./geometry/coords.js"
 * @import {Tool} from "./ui/tool.js"
 *
 * @typedef {object} Patch A patch from an older store may have null for a part that it lacks.
 * @property {{hex: Hex}[] | null} [cells]
 * @property {{between: Hex[]}[] | null} [edges]
 */

/** A map opens with at least this many pixels to a hex, so that a tool can be seen on it. */
const OPENING_ZOOM = 24;
/** A narrow screen zooms out further, to show this many hexes across. */
const OPENING_HEXES = 26;

export class Explorer {
  /** @type {Workbench | null} */
  #bench = null;
  /** @type {World | undefined} */
  #world;
  #tool = TOOLS[0];
  /** @type {Map<Tool, Workbench>} the last state of each tool that was used on this map */
  #benches = new Map();
  /** @type {Map<string, string>} the read keys of stored maps */
  #keys = new Map();
  /** This is aborted when another map is opened. */
  #mapRequests = new AbortController();
  #isLive = false;
  /** @type {Promise<Workbench> | null} set while the chosen tool waits for the daemon */
  #opening = null;
  /** @type {URLSearchParams | undefined} */
  #openingSettings;
  #gestures;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.stage = new Stage(canvas, {
      draw: (pen) => this.#bench?.draw(pen),
      moved: () => this.changed(),
      failed: notify,
      glided: () => this.#gestures.hoverAgain(),
    });
    this.#gestures = new Gestures(canvas, this.stage.camera, {
      hover: (point) => this.#bench?.hover(point),
      click: async (point) => {
        while (this.#opening) await Promise.allSettled([this.#opening]);
        this.#bench?.click(point);
      },
      grab: (point) => (this.#opening ? null : (this.#bench?.grab(point) ?? null)),
    });
  }

  /** The page's state, for the address bar. It is null while no map is open. */
  get address() {
    if (!this.#bench) return null;
    const { client, grid } = this.#bench.world;
    const { center, zoom } = this.stage.camera;
    // The position is in hexes from the layout's origin, so that two decimals suit every map.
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
    this.#mapRequests.abort();
    const { signal } = (this.#mapRequests = new AbortController());
    this.#setOpening(null);
    this.#useBench(null);
    this.#benches.clear();
    this.#isLive = false;
    dismissNotice();
    this.#tool = TOOLS.find(({ id }) => id === address.get("tool")) ?? this.#tool;
    showTools(TOOLS, this.#tool, (tool) => this.choose(tool).catch(notify));
    try {
      const world = await World.open(await this.#chooseMap(address));
      if (signal.aborted) return;
      this.#show(world);
      this.#placeCamera(world, address);
      this.#follow(world, signal);
      await this.#prepare(address).catch(notify);
    } catch (error) {
      if (signal.aborted) return;
      this.#setOpening(null);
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

  /** Puts the tool's handles back in the middle of the view. */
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
  #placeCamera(world, address) {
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

  /**
   * Opens the chosen tool, which takes a request. Of calls that overlap, the last one wins.
   * @param {URLSearchParams} [settings]
   */
  async #prepare(settings) {
    if (!this.#world) return;
    const opening = Workbench.prepare(this.#tool, this.#world, this.stage, this, settings);
    this.#setOpening(opening);
    this.#openingSettings = settings;
    try {
      const bench = await opening;
      if (opening === this.#opening) this.#useBench(bench);
    } finally {
      if (opening === this.#opening) this.#setOpening(null);
    }
  }

  /** @param {Promise<Workbench> | null} opening */
  #setOpening(opening) {
    this.#opening = opening;
    showBusy(opening !== null);
  }

  /** @param {Workbench | null} bench */
  #useBench(bench) {
    this.#bench?.close();
    this.#bench = bench;
    if (!bench) return;
    this.#benches.set(bench.tool, bench);
    bench.open();
    this.#gestures.hoverAgain();
    this.changed();
  }

  /**
   * @param {World} world
   * @param {AbortSignal} signal
   */
  #follow({ client, description }, signal) {
    /** @type {import("./net/events.js").Listener} */
    const listener = {
      received: async (kind, data, version) => {
        if (kind === "deleted") return notify("This map has been deleted.");
        if (kind === "patch" && this.#applyPatch(data, version)) return;
        const world = await World.open(client);
        if (signal.aborted) return;
        this.#show(world);
        if (this.#opening) await this.#prepare(this.#openingSettings);
        else if (this.#bench?.tool === this.#tool && this.#bench.suits(world))
          this.#bench.update(world);
        else await this.#prepare(this.#benches.get(this.#tool)?.address);
      },
      connected: (isLive) => {
        if (isLive) dismissNotice();
        showStatus(this.#world, (this.#isLive = isLive));
      },
      failed: notify,
    };
    follow(client, description.etag, listener, signal);
  }

  /**
   * Repaints the hexes that a patch changed. Gives false if the map must be opened again instead,
   * because its description may have changed.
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
