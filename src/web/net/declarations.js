// Reads the queries and their parameters from /openapi.json.

import { replyOf, send, urlOf } from "./api.js";

/**
 * @typedef {object} Parameter
 * @property {string} name
 * @property {string} description
 * @property {boolean} isRequired
 * @property {string} type such as "integer" or "list of Hex"
 * @property {string[]} [choices]
 *
 * @typedef {{summary: string, parameters: Parameter[], example: Record<string, any>}} Declaration
 */

/**
 * The name of the schema that this one refers to, if any.
 * @param {any} schema
 * @returns {string | undefined}
 */
function referenceOf(schema) {
  return schema.$ref?.split("/").at(-1);
}

/**
 * @param {any} schema
 * @returns {string}
 */
function typeOf(schema) {
  if (schema.anyOf) return typeOf(schema.anyOf[0]);
  if (schema.type === "array") return `list of ${typeOf(schema.items)}`;
  return referenceOf(schema)?.replace(/(Input|Choice)$/, "") ?? schema.type;
}

/** @returns {Promise<Map<string, Declaration>>} */
export async function fetchDeclarations() {
  const { paths, components } = replyOf(await send({ method: "GET", url: urlOf("openapi.json") }));
  /** @param {any} schema */
  const resolve = (schema) => ({ ...components.schemas[referenceOf(schema) ?? ""], ...schema });

  const declarations = new Map();
  for (const [path, { post }] of Object.entries(paths)) {
    const name = /^\/v1\/maps\/\{map\}\/(.+)/.exec(path)?.[1];
    if (!name || !post) continue;
    const { schema, example } = post.requestBody.content["application/json"];
    const { properties, required = [] } = resolve(schema.anyOf?.[0] ?? schema);
    const parameters = Object.entries(properties).map(([name, property]) => ({
      name,
      description: resolve(property).description,
      isRequired: required.includes(name),
      type: typeOf(property),
      choices: property.type === "boolean" ? ["true", "false"] : resolve(property).enum,
    }));
    declarations.set(name, { summary: post.summary, parameters, example });
  }
  return declarations;
}
