// The Fire tool shows a line of fire, and the View tool a field of view.

import { INK } from "../draw/pen.js";
import { distance, mix } from "../geometry/grid.js";
import { counted } from "../ui/panel.js";

/**
 * @import {Pen} from "../draw/pen.js"
 * @import {World} from "../draw/world.js"
 * @import {Hex} from "../geometry/coords.js"
 * @import {Field, Values} from "../ui/fields.js"
 * @import {Tool} from "../ui/tool.js"
 *
 * @typedef {{hex: Hex, cause: string, between?: Hex[]}} Obstacle
 * @typedef {{hexes: Hex[], terrains: (string | null)[], barriers: (string | null)[]}} Side
 */

/** @type {Record<string, string>} */
const CAUSES = {
  opaque: "something opaque",
  height: "something tall",
  void: "a gap in the map",
  barrier: "a barrier",
  cover: "too much cover",
  arc: "the firing arc",
};

const SIDE_COLORS = ["#6fe3ff", "#ff8fb1"];
const MOST_CROSSINGS = 12;

/**
 * @param {World} world
 * @returns {Field[]}
 */
function sightFields({ description }) {
  const kinds = [description.terrains, description.barriers ?? {}].flatMap(Object.values);
  const hasCover = kinds.some(({ cover }) => cover);
  return [
    { name: "opaque", label: "Smoke", type: "hexes", color: INK.smoke },
    {
      name: "eye",
      label: "Eye height",
      type: "integer",
      min: 1,
      max: Math.max(12, 8 * description.eye),
      limit: 65535,
    },
    {
      name: "limits_cover",
      label: hasCover && description.max_cover === undefined ? "Limit cover" : "",
      type: "boolean",
    },
    {
      name: "max_cover",
      label: hasCover ? "Most cover" : "",
      type: "integer",
      max: Math.max(12, 2 * (description.max_cover ?? 0)),
      limit: 2 ** 31 - 1,
      applies: (values) => values.limits_cover,
    },
  ];
}

/** @param {World} world */
function sightStart({ description: { eye, max_cover } }) {
  return { opaque: [], eye, limits_cover: max_cover !== undefined, max_cover: max_cover ?? 2 };
}

/** @param {Values} values */
function sightParameters({ eye, opaque, limits_cover, max_cover }) {
  return {
    eye,
    opaque: opaque.length > 0 ? opaque : undefined,
    max_cover: limits_cover ? max_cover : undefined,
  };
}

/**
 * Lists what a side crosses between its ends, such as "grass × 3, wall, marsh".
 * @param {Side} side
 */
function crossings({ terrains, barriers }) {
  const names = terrains.flatMap((terrain, i) => [
    ...(barriers[i] === null ? [] : [barriers[i]]),
    ...(i === 0 || i === terrains.length - 1 ? [] : [terrain ?? "a gap"]),
  ]);
  const starts = [...names.keys()].filter((i) => names[i] !== names[i - 1]);
  const runs = starts.map((start, i) => {
    const length = (starts[i + 1] ?? names.length) - start;
    return length > 1 ? `${names[start]} × ${length}` : names[start];
  });
  if (runs.length > MOST_CROSSINGS) runs.splice(MOST_CROSSINGS, Infinity, "…");
  return runs.join(", ") || "nothing";
}

/**
 * Tints the hexes that each side crosses, and marks those whose terrain has cover.
 * @param {Pen} pen
 * @param {World} world
 * @param {Side[]} sides one, if both are the same
 */
function drawSides(pen, world, sides) {
  sides.forEach(({ hexes, terrains }, i) => {
    const crossed = pen.hexes(hexes.slice(1, -1));
    pen.fill(crossed, SIDE_COLORS[i], 0.35);
    pen.stroke(crossed, SIDE_COLORS[i], 1.2);
    const covered = hexes.filter(
      (_, k) => world.terrains.get(terrains[k] ?? "")?.cover && k > 0 && k < hexes.length - 1,
    );
    pen.outlinedStroke(pen.hexes(covered), INK.aim, pen.size(0.07, 1, 3));
  });
}

/**
 * Draws a solid line as far as the obstacle, and a dotted one beyond it.
 * @param {Pen} pen
 * @param {Hex} from
 * @param {Hex} to
 * @param {Obstacle | null} obstacle
 */
function drawShot(pen, from, to, obstacle) {
  const { grid } = pen;
  const [start, end] = [grid.center(from), grid.center(to)];
  const width = pen.size(0.13, 2.5, 5);
  if (!obstacle) return pen.outlinedStroke(pen.line([start, end]), INK.good, width);

  const edge = obstacle.between && grid.edge(obstacle.between);
  const block = grid.pointNear(
    edge ? mix(edge[0], edge[1], 0.5) : grid.center(obstacle.hex),
    mix(start, end, 0.5),
  );
  const stop = mix(start, end, distance(start, block) / distance(start, end));
  const outline = edge ? pen.line(edge) : pen.hexes([obstacle.hex]);
  pen.outlinedStroke(pen.line([stop, end]), INK.white, width, [0.1, 2.6 * width]);
  pen.fill(outline, INK.bad, 0.55);
  pen.outlinedStroke(outline, INK.bad, edge ? 1.6 * width : 0.7 * width);
  pen.outlinedStroke(pen.line([start, stop]), INK.bad, width);
}

/**
 * @param {Pen} pen
 * @param {Hex} from
 * @param {number} hextor
 * @param {number[]} [dashes]
 */
function drawHextor(pen, from, hextor, dashes) {
  const [start, next] = [from, pen.grid.neighbor(from, hextor)].map(pen.grid.center, pen.grid);
  const tip = mix(start, next, Math.max(2, 56 / pen.zoom));
  pen.outlinedStroke(
    pen.arrow(start, tip, pen.size(0.4, 12, 18)),
    INK.white,
    pen.size(0.1, 3, 5),
    dashes,
  );
}

/** @type {Tool} */
export const fireTool = {
  id: "fire",
  label: "Fire",
  title: "Line of fire",
  hint: "Point at a target. The white arrow is the hextor: the facing nearest to the shot.",
  icon: "M4.5 12a7.5 7.5 0 1015 0a7.5 7.5 0 10-15 0M12 2v5.5M12 16.5V22M2 12h5.5M16.5 12H22",

  fields: (world) => [
    { name: "to", label: "Target", type: "hex", color: INK.aim },
    { name: "from", label: "Shooter", type: "hex", color: INK.own },
    ...sightFields(world),
    { name: "strict", label: "Grazes block", type: "boolean" },
  ],

  start: (pick, world) => ({
    from: pick(-3, 4),
    to: pick(9, -4),
    strict: false,
    ...sightStart(world),
  }),

  async run(values, { ask, grid, bench }) {
    const { from, to } = values;
    const strict = values.strict || undefined;
    const shot = await ask("line-of-fire", {
      from,
      to,
      ...sightParameters(values),
      strict,
      trace: true,
    });
    const [left, right] = shot.sides;
    /** @type {Side[]} */
    const sides = String(left.hexes) === String(right.hexes) ? [left] : [left, right];
    const leads =
      sides.length === 1
        ? ["Both sides cross"]
        : ["The left side (blue) crosses", "The right side (pink) crosses"];
    const end = grid.unroll([from, ...left.hexes]).at(-1) ?? to;
    /** @type {Obstacle | null} */
    const obstacle = shot.blocked_by;
    const facts = [
      `Range ${shot.range}`,
      shot.hextor !== null && `hextor ${shot.hextor} (${shot.direction})`,
      shot.yaw !== null && `yaw ${shot.yaw.toFixed(0)}°, pitch ${shot.pitch.toFixed(1)}°`,
    ];
    return {
      headline: obstacle
        ? `Blocked by ${CAUSES[obstacle.cause]} at ${obstacle.hex.join(", ")}`
        : `Clear shot${shot.cover > 0 ? `, through cover ${shot.cover}` : ""}`,
      detail: facts.filter(Boolean).join(" · "),
      notes: sides.map((side, i) => `${leads[i]} ${crossings(side)}`),
      tone: obstacle ? "bad" : "good",
      tags: [
        {
          point: grid.center(to),
          text: obstacle ? "blocked" : shot.cover > 0 ? `cover ${shot.cover}` : "clear",
        },
      ],
      draw(pen) {
        pen.spotlight([], 0.16);
        drawSides(pen, bench.world, sides);
        drawShot(pen, from, end, obstacle);
        if (shot.tie !== null) drawHextor(pen, from, shot.tie, [1, 6]);
        if (shot.hextor !== null) drawHextor(pen, from, shot.hextor);
      },
    };
  },
};

/** @type {Tool} */
export const viewTool = {
  id: "view",
  label: "View",
  title: "Field of view",
  hint: "Point anywhere to look from there. Hills, woods, walls and smoke cast shadows.",
  icon: "M2 12q4-7 10-7t10 7q-4 7-10 7t-10-7zM9 12a3 3 0 106 0a3 3 0 10-6 0",

  fields: (world) => [
    { name: "from", label: "Watcher", type: "hex", color: INK.own },
    ...sightFields(world),
    { name: "radius", label: "Radius", type: "integer", min: 1, max: 80, limit: 256 },
  ],

  start: (pick, world) => ({ from: pick(-1, 1), radius: 14, ...sightStart(world) }),

  async run(values, { ask, outline }) {
    const { from, radius } = values;
    const { hexes } = await ask("view", { from: [from], radius, ...sightParameters(values) });
    const rings = await outline(hexes, from);
    return {
      headline: `${counted(hexes.length, "hex", "hexes")} in sight`,
      detail: `From ${from.join(", ")}, out to a range of ${radius}`,
      draw: (pen) => pen.spotlight(rings, 0.5),
    };
  },
};
