// The table of tools, and what a tool is.

import { curveTool } from "./tool-curve.js";
import { formTool } from "./tool-form.js";
import { flowTool, moveTool } from "./tool-movement.js";
import { paintTool } from "./tool-paint.js";
import { rangeTool } from "./tool-range.js";
import { fireTool, viewTool } from "./tool-sight.js";

/**
 * @import {Exchange} from "./api.js"
 * @import {Hex} from "./coords.js"
 * @import {Child} from "./dom.js"
 * @import {Field, Values} from "./fields.js"
 * @import {Drag} from "./gestures.js"
 * @import {Grid, Point} from "./grid.js"
 * @import {Pen} from "./pen.js"
 * @import {Workbench} from "./workbench.js"
 * @import {Spot, World} from "./world.js"
 *
 * @typedef {object} Answer
 * @property {string} headline
 * @property {string} detail
 * @property {"good" | "bad" | ""} [tone]
 * @property {(pen: Pen) => void} [draw]
 * @property {{point: Point, text: string}[]} [tags]
 *
 * @typedef {object} Asking Each of its functions throws if the daemon refuses.
 * @property {Workbench} bench
 * @property {Grid} grid
 * @property {(query: string, parameters: object) => Promise<any>} ask and show the request
 * @property {(query: string, parameters: object) => Promise<any>} askQuietly
 * @property {(hexes: Hex[]) => Promise<Point[][]>} outline
 * @property {(exchange: Exchange) => any} show a request that the tool sent itself
 *
 * @typedef {object} Host what the page does for a tool
 * @property {() => void} changed
 * @property {(name: string, key: string) => Promise<void>} openFork
 *
 * @typedef {object} Tool
 * @property {string} id
 * @property {string} label
 * @property {string} title
 * @property {string} hint
 * @property {string} icon
 * @property {boolean} [needsToken]
 * @property {(world: World) => Field[]} fields
 * @property {(spot: Spot, world: World) => Values} start
 * @property {(values: Values, asking: Asking) => Promise<Answer>} run
 * @property {() => Promise<void>} [load] what it needs before it can be shown
 * @property {(bench: Workbench) => Child[]} [panel] controls besides its fields'
 * @property {(bench: Workbench, point: Point) => void} [click]
 * @property {(bench: Workbench, point: Point) => Drag | null} [grab]
 */

/** The page opens with the first. */
export const TOOLS = [
  moveTool,
  fireTool,
  viewTool,
  flowTool,
  rangeTool,
  curveTool,
  formTool,
  paintTool,
];
