// Runs the tool in use. It holds the tool's settings, changes them as the user points and drags,
// asks the daemon again, and keeps the latest answer.

import { debounced, oneAtATime } from "../base/pacing.js";
import { INK } from "../draw/pen.js";
import { around, distance, middleOf } from "../geometry/grid.js";
import { replyOf } from "../net/api.js";
import { ProblemError } from "../net/follow.js";
import { fieldText, isOnMap, parseField } from "./fields.js";
import { setUpFinder } from "./finder.js";
import { drawHandles, handleNear, handlesOf, placed, removableAt } from "./handles.js";
import { showLegend } from "./legend.js";
import { messageOf } from "./notice.js";
import { showAnswer, showControls } from "./panel.js";
import { readOut, readOutAgain } from "./readout.js";

/**
 * @import {Pen} from "../draw/pen.js"
 * @import {Stage} from "../draw/stage.js"
 * @import {World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Point} from "../geometry/grid.js"
 * @import {Exchange} from "../net/api.js"
 * @import {Field, Values} from "./fields.js"
 * @import {Drag} from "./gestures.js"
 * @import {Answer, Host, Tool, ToolContext} from "./tool.js"
 */

const PREVIEW_NOTE = "Preview: click to keep this, and to put it in the link.";
const OFF_MAP_NOTE = "A piece is off the map. Drag it back, or press Bring here.";
/** The view counts as still after this many milliseconds. */
const STILL_TIME = 150;

export class Workbench {
  /** @type {Point | null} */
  pointer = null;
  /** @type {Answer | null} */
  #answer = null;
  /** @type {Map<string, {question: string, exchange: Exchange}>} the last request of each query */
  #asked = new Map();
  #shownQuestion = "";
  #isOverHole = false;
  #isClosed = false;
  /** @type {Hex | null} the hex that "Go to" last went to */
  #found = null;

  /**
   * @param {Tool} tool
   * @param {World} world
   * @param {Stage} stage
   * @param {Host} host
   * @param {URLSearchParams} [address] settings that replace the tool's own
   */
  static async prepare(tool, world, stage, host, address) {
    await tool.load?.();
    const values = tool.start(await world.hexPickerIn(stage.camera), world);
    for (const field of tool.fields(world)) {
      const text = address?.get(field.name) ?? null;
      if (text !== null) values[field.name] = parseField(field, text) ?? values[field.name];
    }
    return new Workbench(tool, world, stage, host, values);
  }

  /**
   * @param {Tool} tool
   * @param {World} world
   * @param {Stage} stage
   * @param {Host} host
   * @param {Values} values
   */
  constructor(tool, world, stage, host, values) {
    this.tool = tool;
    this.world = world;
    this.stage = stage;
    this.host = host;
    this.values = values;
    this.fields = tool.fields(world);
    /** The field that follows the pointer, and that a click sets. */
    this.placing = this.fields.find((field) => isOnMap(field) && field.type !== "point");
    /** Runs the tool again, after any run that is under way. */
    this.refresh = oneAtATime(() => this.#run());
    this.viewMoved = debounced(() => {
      if (this.#answer?.isForView && !this.#isClosed) this.refresh();
    }, STILL_TIME);
  }

  open() {
    showControls(this);
    this.#showGuides();
    this.refresh();
    const { grid } = this.world;
    readOut(
      this.world,
      grid.own(grid.locate(this.#handles(this.values)[0]?.point ?? this.stage.camera.center)),
    );
  }

  close() {
    this.#isClosed = true;
  }

  /**
   * Whether the controls on show also fit this version of the map.
   * @param {World} world
   */
  suits(world) {
    return JSON.stringify(this.tool.fields(world)) === JSON.stringify(this.fields);
  }

  /** @param {World} world a later version of the map, or the same one since patched */
  update(world) {
    const isNew = world !== this.world;
    this.world = world;
    if (isNew) this.#showGuides();
    this.#asked = new Map();
    this.refresh();
    readOutAgain(world);
    this.#point(this.pointer);
  }

  /** The text of every field, for the address bar. */
  get address() {
    return this.#textOf(this.fields);
  }

  /** The text of the fields that are not handles on the map. */
  get settings() {
    return this.#textOf(this.fields.filter((field) => !isOnMap(field)));
  }

  /** @param {Field[]} fields */
  #textOf(fields) {
    return new URLSearchParams(
      fields.map((field) => [field.name, fieldText(field, this.values[field.name])]),
    );
  }

  /** Moves the pieces to open ground in the middle of the view, and keeps their arrangement. */
  async bringHere() {
    const { grid } = this.world;
    const before = this.values;
    const handles = this.#handles(before);
    if (handles.length === 0) return;
    const points = handles.map(({ point }) => grid.pointNear(point, handles[0].point));
    const box = around(points, 0);
    const middle = middleOf(box);
    const pick = await this.world.hexPickerIn(
      this.stage.camera,
      1 + distance(box, middle) / grid.unit,
    );
    if (this.values !== before) return;
    /** @type {Values} */
    const changes = {};
    handles.forEach(({ field }, i) => {
      const [right, down] = points[i].map((each, axis) => (each - middle[axis]) / grid.unit);
      changes[field.name] = placed(
        grid,
        field,
        changes[field.name] ?? [],
        grid.center(pick(right, down)),
      );
    });
    this.set(changes);
  }

  #showGuides() {
    showLegend(this.world);
    setUpFinder(this.world, this.stage.camera, (hex) => {
      this.#found = hex;
      readOut(this.world, hex);
    });
  }

  /** @param {Values} changes */
  set(changes) {
    this.values = { ...this.values, ...changes };
    this.host.changed();
    this.#askIfChanged();
  }

  /** @param {Point | null} point */
  hover(point) {
    this.#point(point);
    this.stage.canvas.classList.toggle("grabbing", Boolean(point && this.#handleNear(point)));
    this.#askIfChanged();
  }

  /** @param {Point} point */
  async click(point) {
    this.#point(point);
    const { placing } = this;
    const handle = this.#removableAt(point);
    if (this.tool.click) {
      this.tool.click(this, point);
    } else if (handle) {
      /** @type {unknown[]} */
      const hexes = this.values[handle.field.name];
      // Forgetting the pointer stops the removed handle from coming straight back as a preview.
      this.pointer = null;
      this.set({ [handle.field.name]: hexes.filter((_, index) => index !== handle.index) });
    } else if (placing && !(await this.#isHole(point))) {
      this.#place(placing, point);
    }
  }

  /**
   * @param {Point} point
   * @returns {Drag | null}
   */
  grab(point) {
    const handle = this.#handleNear(point);
    const drag = handle
      ? (/** @type {Point} */ to) => this.#place(handle.field, to, handle.index)
      : this.tool.grab?.(this, point);
    if (!drag) return null;
    return (to) => {
      this.#point(to);
      if (handle) this.pointer = null;
      drag(to);
    };
  }

  /** @param {Pen} pen */
  draw(pen) {
    this.#answer?.draw?.(pen);
    if (this.pointer && pen.zoom > 5)
      pen.stroke(pen.hexes([pen.grid.locate(this.pointer)]), `${INK.white}d0`, 1.5);
    if (this.#found) pen.outlinedStroke(pen.hexes([this.#found]), INK.aim, 3);
    this.world.markers.draw(pen);
    const { placing } = this;
    const previewed = this.#previewed();
    const preview =
      placing && previewed !== this.values && !this.#isOverHole
        ? handlesOf(pen.grid, [placing], previewed).at(-1)
        : undefined;
    drawHandles(pen, this.#handles(this.values), preview);
    for (const { point, text } of this.#answer?.tags ?? []) pen.tag(point, text);
  }

  /** @param {Point | null} point */
  #point(point) {
    const { grid } = this.world;
    this.pointer = point;
    if (point) readOut(this.world, grid.own(grid.locate(point)));
    this.stage.redraw();
  }

  /** @param {Values} values */
  #handles(values) {
    return handlesOf(this.world.grid, this.fields, values);
  }

  /** @param {Point} point */
  #handleNear(point) {
    return handleNear(this.#handles(this.values), this.world.grid, point, this.stage.camera.scale);
  }

  /** @param {Point} point */
  #removableAt(point) {
    return removableAt(this.#handles(this.values), this.world.grid, point, this.stage.camera.scale);
  }

  /**
   * @param {Field} field
   * @param {Point} point
   * @param {number} [index]
   */
  #place(field, point, index) {
    this.set({
      [field.name]: placed(this.world.grid, field, this.values[field.name], point, index),
    });
  }

  /** The settings as a click would leave them. */
  #previewed() {
    const { pointer, placing, values, world } = this;
    if (!pointer || !placing || !world.spans(pointer)) return values;
    if (this.#handleNear(pointer) || this.#removableAt(pointer)) return values;
    const value = placed(world.grid, placing, values[placing.name], pointer);
    return String(value) === String(values[placing.name])
      ? values
      : { ...values, [placing.name]: value };
  }

  /**
   * Whether the daemon says that the map has no hex there. If it is away, the answer will say so.
   * @param {Point} point
   */
  async #isHole(point) {
    const { reply } = await this.#exchange("cells", { hexes: [this.world.grid.locate(point)] });
    return reply?.hexes?.length === 0;
  }

  /** The settings to answer for: the preview, unless the pointer is over a hole in the map. */
  async #settingsToShow() {
    const { pointer, values } = this;
    const previewed = this.#previewed();
    this.#shownQuestion = this.#question;
    if (!pointer || previewed === values) return { values, isPreview: false };
    this.#isOverHole = await this.#isHole(pointer);
    return this.#isOverHole ? { values, isPreview: false } : { values: previewed, isPreview: true };
  }

  /** A text that changes when the answer must: with the settings, or as a preview is kept. */
  get #question() {
    const previewed = this.#previewed();
    return JSON.stringify([previewed, previewed === this.values]);
  }

  #askIfChanged() {
    this.stage.redraw();
    if (this.#question !== this.#shownQuestion) this.refresh();
  }

  /**
   * A query is not sent again while its parameters and the map stay the same.
   * @param {string} query
   * @param {object} parameters
   */
  async #exchange(query, parameters) {
    const question = JSON.stringify([this.world.version, parameters]);
    const asked = this.#asked;
    const last = asked.get(query);
    if (last?.question === question && last.exchange.status === 200) return last.exchange;
    const exchange = await this.world.client.ask(query, parameters);
    asked.set(query, { question, exchange });
    return exchange;
  }

  async #run() {
    const { grid } = this.world;
    /** @type {Exchange[]} */
    const exchanges = [];
    /** @param {Exchange} exchange */
    const show = (exchange) => {
      exchanges.push(exchange);
      return replyOf(exchange);
    };
    /** @type {(query: string, parameters: object) => Promise<any>} */
    const askQuietly = async (query, parameters) =>
      replyOf(await this.#exchange(query, parameters));
    try {
      const { values, isPreview } = await this.#settingsToShow();
      const answer = await this.tool.run(values, {
        bench: this,
        grid,
        show,
        ask: async (query, parameters) => show(await this.#exchange(query, parameters)),
        askQuietly,
        outline: async (hexes, center) =>
          (await askQuietly("outline", { hexes: hexes.map((hex) => grid.copyNear(hex, center)) }))
            .rings,
      });
      const notes = [...(answer.notes ?? []), ...(isPreview ? [PREVIEW_NOTE] : [])];
      this.#answer = { ...answer, notes };
    } catch (error) {
      const isOffMap = error instanceof ProblemError && error.code === "off_map";
      const detail = isOffMap && this.placing ? OFF_MAP_NOTE : messageOf(error);
      this.#answer = { headline: "That did not work", detail, tone: "bad" };
    }
    if (this.#isClosed) return;
    showAnswer(this.#answer, exchanges);
    this.stage.redraw();
  }
}
