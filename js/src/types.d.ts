// Each query's parameters and reply, by its name. The build generates api.d.ts from the daemon's
// OpenAPI description, which in turn comes from the query declarations.

import type { components, paths } from "./api.js";

export type Schemas = components["schemas"];
export type Hex = Schemas["Hex"];

type Json<Body> = { content: { "application/json": Body } };

type Operations = {
  [
    Path in keyof paths as Path extends `/v1/maps/{map}/${infer Name}`
      ? paths[Path] extends { post: object }
        ? Name
        : never
      : never
  ]: paths[Path]["post"];
};

/** The library changes nothing that it is given, so constants will do. */
type Input<Value> = Value extends object
  ? { readonly [Key in keyof Value]: Input<Value[Key]> }
  : Value;

/** One hex may stand for a list of them. */
type OneOrMore<Value> = Value extends Hex[] ? Value | Hex : Value;

/** The daemon also takes null for a parameter that may be left out. */
type Lenient<Request> = {
  [Key in keyof Request]: Key extends "queries"
    ? Request[Key] extends (infer Query)[]
      ? Lenient<Query>[]
      : never
    : OneOrMore<Request[Key]> | (undefined extends Request[Key] ? null : never);
};

export type QueryName = keyof Operations;

export type Parameters<Query extends QueryName> = Operations[Query] extends {
  requestBody: Json<infer Request>;
}
  ? Input<Lenient<Request>>
  : never;

export type Reply<Query extends QueryName> = Operations[Query] extends {
  responses: { 200: Json<infer Body> };
}
  ? Body
  : never;

export type MapDocument = Input<Schemas["MapDocument"]>;

/** The library knows no other maps, so it has nothing to reveal from. */
export type Patch = Input<Omit<Schemas["Patch"], "reveal">>;
