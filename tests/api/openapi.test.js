// /openapi.json is valid, and true of what the daemon really sends.

import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";
import { Validator } from "@seriousme/openapi-schema-validator";
import { makeFolder, startDaemon } from "../browser/support.js";
import { asText, CheckedClient, METHODS } from "./support.js";

const TOKEN = "a-token-for-these-tests";
const WRITER = { Authorization: `Bearer ${TOKEN}` };
const MAP = "/v1/maps/{map}";

const folder = makeFolder({
  token: TOKEN,
  "slope.json": {
    format: "hexmap/1",
    coords: "cube",
    layout: { orientation: "flat", width: 30, height: 20, side: 10 },
    terrains: { grass: {}, rock: { opaque: true } },
    shape: { type: "hexagon", radius: 2 },
    fill: "grass",
    cells: [
      { hex: [0, 0, 0], normal: [0.6, 0, 0.8] },
      { hex: [0, -1, 1], terrain: "rock" },
      { hex: [1, 0, -1], terrain: null },
    ],
  },
});
const daemon = await startDaemon(
  ...["--demo", path.join(folder, "slope.json"), "--state", path.join(folder, "state")],
  ...["--token-file", path.join(folder, "token"), "--max-body", "8192"],
  ...["--max-view-radius", "40", "--max-batch", "50"],
);
after(daemon.stop);
const client = await CheckedClient.connect(daemon.url);
const { api } = client;

const operations = Object.values(api.paths).flatMap((item) =>
  METHODS.flatMap((method) => item[method] ?? []),
);
const queries = Object.entries(api.paths)
  .filter(([, item]) => item["x-query"])
  .map(([route, item]) => ({ route, item, name: item["x-query"] }));

const exampleOf = (operation) => operation.requestBody.content["application/json"].example;

/** Asks by POST, by GET and in a batch, which must agree. */
async function askEveryWay(status, route, body, map) {
  const { data } = await client.send(status, "post", route, { map, body });
  const got = await client.send(status, "get", route, { map, query: asText(body) });
  assert.deepEqual(got.data, data);
  const query = api.paths[route]["x-query"];
  const batchRoute = route.replace(/[^/]+$/, "batch");
  const batch = { map, body: { queries: [{ query, ...body }] }, isWrong: status !== 200 };
  const { results } = (await client.send(200, "post", batchRoute, batch)).data;
  assert.deepEqual(results, [status === 200 ? data : { error: data }]);
  if (status === 200) {
    const { facing, ...defaults } = body; // a cone without an arc takes no default facing
    const shared = { map, body: { defaults, queries: [{ query, facing }] } };
    assert.deepEqual((await client.send(200, "post", batchRoute, shared)).data.results, [data]);
  }
  return data;
}

test("it is valid OpenAPI 3.1", async () => {
  const validator = new Validator();
  assert.deepEqual(await validator.validate(structuredClone(api)), { valid: true });
  assert.equal(validator.version, "3.1");
  assert.doesNotThrow(() => validator.resolveRefs());
  assert.equal(new Set(operations.map((each) => each.operationId)).size, operations.length);
});

test("each query's example succeeds, and a mistyped parameter is a problem", async () => {
  for (const { route, item } of queries) {
    const example = exampleOf(item.post);
    const reply = await askEveryWay(200, route, example);
    const shown = client.parameters(item.get).filter((each) => "example" in each);
    const query = Object.fromEntries(shown.map((each) => [each.name, each.example]));
    assert.deepEqual((await client.send(200, "get", route, { query })).data, reply);

    const mistyped = { ...example, cords: "axial" };
    assert.equal((await askEveryWay(400, route, mistyped)).code, "unknown_parameter");
    const schemaOf = (part) => part.content["application/json"].schema;
    assert.ok(client.fault(schemaOf(item.post.requestBody), mistyped));
    assert.ok(client.fault(schemaOf(item.post.responses[200]), { ...reply, undeclared: 1 }));
  }
});

test("the examples show a clear shot and legal moves", async () => {
  const verdicts = { "line-of-fire": "clear", path: "found", "check-path": "valid" };
  for (const [name, verdict] of Object.entries(verdicts)) {
    const body = exampleOf(api.paths[`${MAP}/${name}`].post);
    assert.equal((await client.send(200, "post", `${MAP}/${name}`, { body })).data[verdict], true);
  }
});

test("a query is on the plane exactly if the description says so", async () => {
  for (const { name, item } of queries) {
    const body = JSON.stringify(exampleOf(item.post));
    const response = await fetch(`${daemon.url}/v1/${name}`, { method: "POST", body });
    assert.equal(response.ok, `/v1/${name}` in api.paths, await response.text());
  }
});

test("optional, null and nested members are declared", async () => {
  // prettier-ignore
  const cases = [
    ["hextor", { from: [3, 3], to: [3, 3] }, /"direction":null/],
    ["hextor", { from: [3, 3], to: [3, 5], layout: { orientation: "flat" } }, /"tie":\d/],
    ["transform", { hexes: [[1e6, 1e6]], mirror: "q", coords: "axial" }, /2000000/],
    ["centers", { hexes: [[-9, -9]] }, /"heights":\[null/],
    ["locate", { points: [[-1e5, 0.5]] }, /\[null\]/],
    ["angles", { from: [1, 2, 3], to: [1, 2, 3] }, /"yaw16":null/],
    ["road-curve", { road: "Old Bridge", width: 2.5, steps: 2 }, /"line".*"triangles"/],
    ["road-curve", { space: "points", from1: [-1.5, 0], node1: [0, 0], node2: [4, 4], from2: [4, 9] }, /"arc"/],
    ["cells", { viewport: [-1, -1, 30.5, 1] }, /"normals":\[.*null/, "slope"],
    ["line-of-fire", { from: [22, 14], to: [22, 10], strict: true }, /"barrier","between"/],
    ["line-of-fire", { from: [14, 18], to: [30, 12] }, /"height"/],
    ["line-of-fire", { from: [0, 0, 0], to: [0, -2, 2] }, /"opaque"/, "slope"],
    ["line-of-fire", { from: [0, 0, 0], to: [2, 0, -2] }, /"void"/, "slope"],
    ["path", { from: [22, 18], to: [[0, 0], [1, 0]], profile: "cavalry" }, /"found":false/],
    ["reach", { from: [0, 0], budget: 1, profile: { costs: { sea: 1, river: null } } }, /\[1,0\]/],
    ["check-path", { hexes: [[22, 18], [21, 18]], blocked: [[21, 18]] }, /"reason":"blocked"/],
  ];
  for (const [name, body, expected, map] of cases) {
    assert.match(JSON.stringify(await askEveryWay(200, `${MAP}/${name}`, body, map)), expected);
  }
});

test("the other routes that read are as described", async () => {
  for (const [route, item] of Object.entries(api.paths)) {
    if (item["x-query"] || route.endsWith("/events")) continue;
    const request = item.get ? {} : { body: exampleOf(item.post) };
    const { data } = await client.send(200, item.get ? "get" : "post", route, request);
    assert.ok(!data.results?.some((result) => result.error));
  }
  await client.send(200, "get", MAP, { map: "slope" });
  await client.send(200, "get", `${MAP}/export`, { map: "slope" });
});

test("each route takes exactly the methods described", async () => {
  for (const [route, item] of Object.entries(api.paths)) {
    const response = await fetch(daemon.url + route.replace("{map}", "demo"), { method: "LINK" });
    client.check({ $ref: "#/components/schemas/Problem" }, await response.json(), route);
    const allowed = response.headers.get("Allow").toLowerCase().split(", ");
    for (const method of METHODS) assert.equal(allowed.includes(method), method in item, route);
  }
});

test("each route on a map has its 304 and 404", async () => {
  const etag = (await client.send(200, "get", MAP)).headers.get("ETag");
  for (const [route, item] of Object.entries(api.paths)) {
    if (!route.startsWith(MAP)) continue;
    const body = item.post && exampleOf(item.post);
    const query = asText(body ?? {});
    if (item.post) await client.send(404, "post", route, { map: "nowhere", body });
    if (item.get) await client.send(404, "get", route, { map: "nowhere", query });
    if (item.get?.responses[304]) {
      await client.send(304, "get", route, { query, headers: { "If-None-Match": etag } });
    }
  }
});

test("writes, guards, keys and events are as described", async () => {
  const map = "match";
  const write = (status, method, body, guard) =>
    client.send(status, method, MAP, { map, body, headers: { ...WRITER, ...guard } });
  const fork = exampleOf(api.paths[MAP].put);
  const patch = exampleOf(api.paths[MAP].patch);
  await write(201, "put", fork, { "If-None-Match": "*" });
  await write(412, "put", fork, { "If-None-Match": "*" });
  await write(400, "put", { format: "hexmap/1" });
  const stored = await write(200, "put", (await client.send(200, "get", `${MAP}/export`)).data);
  const { key, version } = stored.data;
  const guard = { "If-Match": stored.headers.get("ETag") };
  await write(200, "patch", patch, guard);
  await write(413, "patch", { description: "long".repeat(3000) });
  for (const [method, body] of [["put", fork], ["patch", patch], ["delete"]]) {
    await write(412, method, body, guard);
    await client.send(401, method, MAP, { map, body });
    await client.send(403, method, MAP, { map: "demo", body, headers: WRITER });
  }

  await client.send(200, "get", MAP, { map, query: { key, min_version: version + 1 } });
  await client.send(200, "get", MAP, { map, headers: { Authorization: `Bearer ${key}` } });
  const listed = await client.send(200, "get", "/v1/maps", { headers: WRITER });
  assert.ok(listed.data.maps.some((each) => each.name === map));

  const query = { key, since: version };
  const events = await client.send(200, "get", `${MAP}/events`, { map, query });
  await write(204, "delete");
  const text = await new Response(events.data).text();
  const sent = [...text.matchAll(/^event: (.*)\ndata: (.*)$/gm)];
  assert.equal(sent.at(-1)[1], "deleted");
  assert.ok(sent.length > 1);
  for (const [, event, data] of sent) {
    const schema = { $ref: `#/components/schemas/${event === "patch" ? "Patch" : "Versioned"}` };
    client.check(schema, JSON.parse(data), event);
  }
  await write(404, "delete");
});

test("the limits are this daemon's own, and refusals are as described", async () => {
  assert.equal(api.info["x-limits"]["max-body"], 8192);
  const { ViewRequest, Batch } = api.components.schemas;
  const from = [[14, 18]];
  const radius = ViewRequest.properties.radius.anyOf[0].maximum;
  await askEveryWay(200, `${MAP}/view`, { from, radius });
  await client.send(400, "post", `${MAP}/view`, { body: { from, radius: radius + 1 } });

  const query = { query: "range", from: [0, 0], to: [1, 1] };
  const batch = (size) => ({ body: { queries: Array(size).fill(query) } });
  await client.send(200, "post", `${MAP}/batch`, batch(Batch.properties.queries.maxItems));
  await client.send(400, "post", `${MAP}/batch`, batch(Batch.properties.queries.maxItems + 1));
  await client.send(413, "post", "/v1/batch", batch(500));
  await client.send(503, "get", MAP, { query: { min_version: 99 } });
});

test("every declared success has been seen, and every kind of problem", () => {
  const declared = operations.flatMap(({ operationId, responses }) =>
    Object.keys(responses).map((status) => ({ status, both: `${operationId} ${status}` })),
  );
  const seen = declared.filter(({ both }) => client.seen.has(both));
  const statuses = new Set(seen.map(({ status }) => status));
  const missed = declared.filter(({ status, both }) =>
    status < 400 ? !client.seen.has(both) : !statuses.has(status),
  );
  assert.deepEqual(missed, []);
});
