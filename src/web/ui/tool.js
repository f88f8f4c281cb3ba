// The types that a tool is written against. The tools themselves are in ../tools.

/**
 * @import {Child} from "../base/dom.js"
 * @import {Pen} from "../draw/pen.js"
 * @import {HexPicker, World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Grid, Point} from "../geometry/grid.js"
 * @import {Exchange} from "../net/api.js"
 * @import {Session} from "../net/session.js"
 * @import {Field, Values} from "./fields.js"
 * @import {Drag} from "./gestures.js"
 * @import {Workbench} from "./workbench.js"
 *
 * @typedef {object} Answer
 * @property {string} headline
 * @property {string} detail
 * @property {string[]} [notes] more lines, below the detail
 * @property {"good" | "bad" | ""} [tone]
 * @property {boolean} [isForView] it covers only what is in view, so it is asked for again when that moves
 * @property {(pen: Pen) => void} [draw]
 * @property {{point: Point, text: string}[]} [tags]
 *
 * @typedef {object} ToolContext Each of its functions throws if the daemon refuses.
 * @property {Workbench} bench
 * @property {Grid} grid
 * @property {(query: string, parameters: object) => Promise<any>} ask sends a query, and shows it in the inspector
 * @property {(query: string, parameters: object) => Promise<any>} askQuietly sends one without showing it
 * @property {(hexes: Hex[], center: Hex) => Promise<Point[][]>} outline of the copies nearest to the centre
 * @property {(exchange: Exchange) => any} show shows a request that the tool sent itself
 *
 * @typedef {object} Host what the page does for a tool
 * @property {() => void} changed
 * @property {(name: string, key: string) => Promise<void>} openFork
 * @property {() => void} report shows the status afresh
 * @property {Session | null} session the open map
 *
 * @typedef {object} Tool
 * @property {string} id
 * @property {string} label
 * @property {string} title
 * @property {string} hint
 * @property {string} icon
 * @property {boolean} [needsToken]
 * @property {(world: World) => Field[]} fields
 * @property {(pick: HexPicker, world: World) => Values} start gives the first settings
 * @property {(values: Values, context: ToolContext) => Promise<Answer>} run asks the daemon
 * @property {() => Promise<void>} [load] fetches what it needs before it can be shown
 * @property {(bench: Workbench) => Child[]} [panel] makes controls besides those of its fields
 * @property {(bench: Workbench, point: Point) => void} [click]
 * @property {(bench: Workbench, point: Point) => Drag | null} [grab]
 */

export {};
