// Opens maps and tools, and shows each change that the open map's session brings.

import { Stage } from "./draw/stage.js";
import { World } from "./draw/world.js";
import { around, holds, middleOf, overlap } from "./geometry/grid.js";
import { MapClient, UnreachableError, listMaps } from "./net/api.js";
import { Edits } from "./net/edits.js";
import { FILE_PREFIX, FileClient } from "./net/file.js";
import { DaemonSession, FileSession } from "./net/session.js";
import { traffic } from "./net/traffic.js";
import { TOOLS } from "./tools/table.js";
import { writeAddressSoon } from "./ui/address.js";
import { Gestures } from "./ui/gestures.js";
import { showMaps, showTools } from "./ui/header.js";
import { dismissNotice, messageOf, notify, notifyUnlessInStatus } from "./ui/notice.js";
import { showBusy, showControls, showNoMap, showOpening, showTokenBox } from "./ui/panel.js";
import { hasUnsaved, showStatus } from "./ui/status.js";
import { Workbench } from "./ui/workbench.js";

/**
 * @import {Hex} from "./geometry/coords.js"
 * @import {Point} from "./geometry/grid.js"
 * @import {Session, Viewer} from "./net/session.js"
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

const RETRY_TIME = 2000;

export class Explorer {
  /** @type {Session | null} */
  session = null;
  /** @type {Workbench | null} */
  #bench = null;
  /** @type {World | undefined} */
  #world;
  #tool = TOOLS[0];
  /** @type {Map<Tool, Workbench>} the last state of each tool that was used on this map */
  #benches = new Map();
  /** @type {Map<string, Edits>} each map that has been open, whose saving goes on after it is left */
  #edits = new Map();
  /** @type {string[]} */
  #listedNames = [];
  /** This is aborted when another map is opened. */
  #mapRequests = new AbortController();
  /** @type {Promise<Workbench> | null} set while the chosen tool waits for the daemon */
  #opening = null;
  /** @type {URLSearchParams | undefined} */
  #openingSettings;
  #gestures;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.stage = new Stage(canvas, {
      draw: (pen) => this.#bench?.draw(pen),
      moved: () => {
        this.changed();
        this.#bench?.viewMoved();
      },
      failed: notifyUnlessInStatus,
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
    traffic.addEventListener("change", () => this.report());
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

  get hasUnsaved() {
    return [...this.#edits.values()].some(hasUnsaved);
  }

  retrySaving() {
    for (const edits of this.#edits.values()) edits.retry();
  }

  report() {
    const { session } = this;
    showStatus(session, this.#world, [...this.#edits.values()], () => this.report());
    if (this.#bench) showTokenBox(this.#bench);
    if (this.#bench?.tool.needsToken) this.#bench.refresh();
    if (this.#world || !session?.error) return;
    showNoMap(messageOf(session.state === "gone" ? session.error : new UnreachableError()));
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

  /** @param {File} file */
  async openFile(file) {
    const client = await FileClient.open(file);
    const earlier = this.#edits.get(client.name);
    const question = `Open ${file.name} afresh, and lose what you painted on it and did not save?`;
    if (earlier && hasUnsaved(earlier) && !confirm(question)) return;
    this.#keep(client);
    await this.open(new URLSearchParams({ map: client.name }));
  }

  /** @param {URLSearchParams} address */
  async open(address) {
    this.#mapRequests.abort();
    const { signal } = (this.#mapRequests = new AbortController());
    this.session?.close();
    this.session = null;
    this.#setOpening(null);
    this.#useBench(null);
    this.#benches.clear();
    this.#show(undefined);
    showOpening();
    dismissNotice();
    this.#tool = TOOLS.find(({ id }) => id === address.get("tool")) ?? this.#tool;
    showTools(TOOLS, this.#tool, (tool) => this.choose(tool).catch(notify));
    try {
      const name = address.get("map") ?? (await this.#firstMap());
      if (signal.aborted) return;
      this.session = this.#startSession(name, address, signal);
      this.#showMaps();
      this.report();
      this.#listMaps().catch(notifyUnlessInStatus);
    } catch (error) {
      if (signal.aborted) return;
      showNoMap(messageOf(error));
      this.#showMaps();
      if (!(error instanceof UnreachableError)) return this.#listMaps().catch(notifyUnlessInStatus);
      setTimeout(() => signal.aborted || this.open(address), RETRY_TIME);
    }
  }

  /** @param {Tool} tool */
  async choose(tool) {
    this.#tool = tool;
    await this.#prepare(this.#benches.get(tool)?.address);
  }

  /** Puts the tool's handles back in the middle of the view. */
  async bringHere() {
    await this.#bench?.bringHere();
  }

  async #listMaps() {
    this.#listedNames = (await listMaps()).map(({ name }) => name);
    this.#showMaps();
  }

  #showMaps() {
    const unlisted = [...this.#edits.values()]
      .map(({ client }) => client)
      .filter((client) => client.key || client instanceof FileClient);
    showMaps(
      [...this.#listedNames, ...unlisted.map(({ name }) => name)],
      this.session?.client.name,
    );
  }

  async #firstMap() {
    await this.#listMaps();
    const name = this.#listedNames.includes("demo") ? "demo" : this.#listedNames.at(0);
    if (!name) throw new Error("The daemon has no maps. Start it with --demo, or a map's file.");
    return name;
  }

  /** @param {MapClient} client */
  #keep(client) {
    const edits = new Edits(client, () => this.report());
    this.#edits.set(client.name, edits);
    return edits;
  }

  /**
   * @param {string} name
   * @param {URLSearchParams} address
   * @param {AbortSignal} signal
   */
  #startSession(name, address, signal) {
    if (name.startsWith(FILE_PREFIX) && !this.#edits.has(name))
      throw new Error(`A link cannot hold a file. Open ${name.slice(FILE_PREFIX.length)} again.`);
    const edits = this.#edits.get(name) ?? this.#keep(new MapClient(name));
    const { client } = edits;
    client.key = address.get("key") ?? client.key;
    const viewer = this.#viewerOf(client, address, signal);
    if (client instanceof FileClient) return new FileSession(client, edits, viewer);
    return new DaemonSession(client, edits, viewer);
  }

  /**
   * @param {MapClient} client
   * @param {URLSearchParams} address
   * @param {AbortSignal} signal
   * @returns {Viewer}
   */
  #viewerOf(client, address, signal) {
    return {
      show: async (description, isReplacement) => {
        const world = await World.open(client, description);
        const start = this.#world ? null : await world.landNear(middleOf(world.bounds));
        if (signal.aborted) return;
        // Nothing of a replaced map may show through while the new one's tiles load.
        if (isReplacement) this.stage.show(null);
        this.#show(world);
        if (start) {
          this.#placeCamera(world, address, start);
          this.#openingSettings = address;
        } else if (isReplacement && !overlap(this.stage.camera.rect, world.bounds)) {
          this.stage.camera.showWhole();
        }
        this.#updateTool(isReplacement);
      },
      patch: (patch, version) => this.#applyPatch(patch, version),
      askAgain: () => this.#updateTool(false),
      report: () => this.report(),
    };
  }

  /**
   * Has the chosen tool ask again, and opens it if it is not open or no longer suits the map.
   * @param {boolean} isReplacement
   */
  #updateTool(isReplacement) {
    const world = this.#world;
    const bench = this.#bench;
    if (!world) return;
    if (this.#opening || bench?.tool !== this.#tool) {
      this.#prepare(this.#openingSettings).catch(notifyUnlessInStatus);
    } else if (world.description.coords !== bench.world.description.coords) {
      this.#prepare(bench.settings).catch(notifyUnlessInStatus);
    } else if (!bench.suits(world)) {
      this.#prepare(bench.address).catch(notifyUnlessInStatus);
    } else {
      bench.update(world);
      if (isReplacement) showControls(bench);
      this.changed();
    }
  }

  /** @param {World | undefined} world */
  #show(world) {
    this.#world = world;
    this.stage.show(world ?? null);
    this.report();
  }

  /**
   * @param {World} world
   * @param {URLSearchParams} address
   * @param {Point} start where to look, if the address does not say and the map is large
   */
  #placeCamera(world, address, start) {
    const { camera } = this.stage;
    const { origin, unit } = world.grid;
    const at = (address.get("at") ?? "").split(",").map(Number);
    const zoom = Number(address.get("zoom"));
    const least = Math.min(OPENING_ZOOM, camera.width / OPENING_HEXES);
    if (at.length === 2 && [...at, zoom].every(Number.isFinite) && zoom > 0)
      camera.jumpTo([origin[0] + at[0] * unit, origin[1] + at[1] * unit], zoom);
    else if (camera.wholeZoom >= least) camera.showWhole();
    else camera.jumpTo(start, least);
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
    this.#bench?.update(world);
    return true;
  }
}
