// Mistakes that the generated types catch. The build fails if one of these lines compiles.

import type { Client } from "openapi-fetch";
import type { components, paths } from "./api.js";

type Schemas = components["schemas"];

export async function mistakes(client: Client<paths>): Promise<unknown[]> {
  const from = [0, 0];

  // @ts-expect-error Sight needs a map.
  await client.POST("/v1/line-of-fire", { body: { from, to: from } });
  // @ts-expect-error `to` is missing.
  await client.POST("/v1/range", { body: { from } });
  // @ts-expect-error In a query string, a hex is text.
  await client.GET("/v1/neighbors", { params: { query: { hex: from } } });
  // @ts-expect-error There is no such coordinate system.
  await client.POST("/v1/convert", { body: { hexes: [from], into: "offset" } });

  // @ts-expect-error It is `blocked`.
  const move: Schemas["ReachRequest"] = { from, budget: 3, blocks: [] };
  // @ts-expect-error In a batch, each query has its own parameters.
  const query: Schemas["Query"] = { query: "reach", from, to: from };
  // @ts-expect-error A cost is a number or null.
  const map: Schemas["MapDocument"] = { format: "hexmap/1", terrains: { bog: { cost: "high" } } };

  const { data, error } = await client.POST("/v1/hextor", { body: { from, to: from } });
  // @ts-expect-error There is no such code.
  if (error) return [error.code === "off_the_map"];
  // @ts-expect-error From a hex to itself, the hextor is null.
  return [move, query, map, data.hextor + 1];
}
