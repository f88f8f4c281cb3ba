// A client that checks every exchange against the daemon's own description.

import assert from "node:assert/strict";
import Ajv from "ajv/dist/2020.js";

export const METHODS = ["get", "post", "put", "patch", "delete"];

/** Strict, so that a mistyped keyword is an error and not a rule that is silently dropped. */
export function newValidator(options = {}) {
  const lenient = { strictTypes: false, strictTuples: false };
  const formats = { "date-time": /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/ };
  return new Ajv({ ...lenient, formats, inlineRefs: false, code: { optimize: false }, ...options });
}

/** The parameters as a query string has them: a hex is "3,-2", and an object is its JSON. */
export function asText(parameters) {
  const text = (value) => {
    if (Array.isArray(value)) return Array.isArray(value[0]) ? value.map(text) : value.join(",");
    return typeof value === "object" ? JSON.stringify(value) : value;
  };
  return Object.fromEntries(Object.entries(parameters).map(([name, value]) => [name, text(value)]));
}

export class CheckedClient {
  /** Each "operationId status" that has been seen. */
  seen = new Set();
  #compiled = new Map();

  static async connect(url) {
    return new CheckedClient(url, await (await fetch(`${url}/openapi.json`)).json());
  }

  constructor(url, api) {
    this.url = url;
    this.api = api;
    this.ajv = newValidator({ keywords: ["x-limit"] });
    for (const [name, schema] of Object.entries(api.components.schemas)) {
      this.ajv.addSchema(this.#relink(schema), name);
    }
  }

  #relink(schema) {
    return JSON.parse(JSON.stringify(schema).replaceAll("#/components/schemas/", ""));
  }

  resolve(part) {
    const steps = part.$ref?.split("/").slice(1);
    return steps ? steps.reduce((parent, step) => parent[step], this.api) : part;
  }

  /** What is wrong with the value, or null. */
  fault(schema, value) {
    const key = JSON.stringify(schema);
    if (!this.#compiled.has(key)) this.#compiled.set(key, this.ajv.compile(this.#relink(schema)));
    const validate = this.#compiled.get(key);
    return validate(value) ? null : this.ajv.errorsText(validate.errors);
  }

  check(schema, value, what) {
    const fault = this.fault(schema, value);
    if (fault) assert.fail(`${what}: ${fault}`);
  }

  parameters(operation) {
    return (operation.parameters ?? []).map((parameter) => this.resolve(parameter));
  }

  #checkRequest(operation, { query = {}, headers = {}, body }) {
    const { Authorization, ...others } = headers;
    const given = { query, header: others };
    const declared = this.parameters(operation);
    for (const [place, values] of Object.entries(given)) {
      for (const [name, value] of Object.entries(values)) {
        const parameter = declared.find((each) => each.name === name && each.in === place);
        assert.ok(parameter, `${operation.operationId} does not declare ${name}`);
        this.check(parameter.schema, value, name);
      }
    }
    for (const { name, required, in: place } of declared) {
      assert.ok(!required || name in given[place], `${name} is declared as required`);
    }
    const security = operation.security ?? this.api.security;
    assert.ok(security.some((way) => "bearer" in way === Boolean(Authorization)));
    if (body) this.check(operation.requestBody.content["application/json"].schema, body, "request");
  }

  async #checkReply(operation, response) {
    const what = `${operation.operationId} ${response.status}`;
    assert.ok(operation.responses[response.status], `${what} is not declared`);
    this.seen.add(what);
    const declared = this.resolve(operation.responses[response.status]);
    for (const [name, header] of Object.entries(declared.headers ?? {})) {
      const { schema } = this.resolve(header);
      const text = response.headers.get(name) ?? undefined;
      const isNumber = ["integer", "number"].includes(schema.type);
      this.check(schema, isNumber ? Number(text) : text, `${what} ${name}`);
    }
    if (!declared.content) return assert.equal(await response.text(), "");
    const type = response.headers.get("Content-Type").split(";")[0];
    assert.ok(declared.content[type], `${what} is not declared as ${type}`);
    if (type === "text/event-stream") return response.body;
    const data = await (type.endsWith("json") ? response.json() : response.text());
    this.check(declared.content[type].schema, data, what);
    return data;
  }

  /** Expects the status. A request that succeeds must be as declared, unless it `isWrong`. */
  async send(status, method, path, request = {}) {
    const { map = "demo", query = {}, headers, body } = request;
    const pairs = Object.entries(query).flatMap(([name, value]) =>
      [value].flat().map((item) => [name, item]),
    );
    const url = `${this.url}${path.replace("{map}", map)}?${new URLSearchParams(pairs)}`;
    const options = { method: method.toUpperCase(), headers, body: JSON.stringify(body) };
    const response = await fetch(url, options);
    if (response.status !== status) {
      assert.fail(`${method} ${url} gave ${response.status}: ${await response.text()}`);
    }
    const operation = this.api.paths[path][method];
    if (status < 400 && !request.isWrong) this.#checkRequest(operation, request);
    return { data: await this.#checkReply(operation, response), headers: response.headers };
  }
}
