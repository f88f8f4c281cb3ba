// What one would write in Node.js instead: node fastify.js PORT
import Fastify from "fastify";
import { defineHex, Grid, spiral } from "honeycomb-grid";

const Hex = defineHex();
const app = Fastify();

/**
 * @param {import("fastify").FastifyRequest} request
 * @returns {{q: number, r: number, radius: number}}
 */
function readArea(request) {
  const query = /** @type {{center: string, radius: string}} */ (request.query);
  const [q, r] = query.center.split(",").map(Number);
  return { q, r, radius: Number(query.radius) };
}

app.get("/loop/area", (request, reply) => {
  const { q, r, radius } = readArea(request);
  const hexes = [];
  for (let dr = -radius; dr <= radius; dr++) {
    const last = Math.min(radius, radius - dr);
    for (let dq = Math.max(-radius, -radius - dr); dq <= last; dq++) hexes.push([q + dq, r + dr]);
  }
  reply.send({ hexes });
});

app.get("/honeycomb/area", (request, reply) => {
  const { q, r, radius } = readArea(request);
  const grid = new Grid(Hex, spiral({ start: [q, r], radius }));
  reply.send({ hexes: grid.toArray().map((hex) => [hex.q, hex.r]) });
});

await app.listen({ host: "127.0.0.1", port: Number(process.argv[2]) });
