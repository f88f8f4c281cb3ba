// What the package offers: hexmapd's answers with no request, from a document or a live map.

export { connect } from "./connect.js";
export { ProblemError } from "./follow.js";
export { load } from "./map.js";

/**
 * @typedef {import("./connect.js").ConnectedMap} ConnectedMap
 * @typedef {import("./connect.js").ConnectOptions} ConnectOptions
 * @typedef {import("./follow.js").State} State
 * @typedef {import("./map.js").HexMap} HexMap
 * @typedef {import("./types.js").Hex} Hex
 * @typedef {import("./types.js").MapDocument} MapDocument
 * @typedef {import("./types.js").Patch} Patch
 * @typedef {import("./types.js").QueryName} QueryName
 * @typedef {import("./types.js").Schemas} Schemas
 */

/**
 * @template {QueryName} Query
 * @typedef {import("./types.js").Parameters<Query>} Parameters
 */

/**
 * @template {QueryName} Query
 * @typedef {import("./types.js").Reply<Query>} Reply
 */
