// The maps that the package's tests ask about.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { BUILD, ROOT } from "../browser/support.js";

function generate(...options) {
  const size = ["--width=24", "--height=18", "--water=15", "--quiet"];
  return JSON.parse(execFileSync(path.join(BUILD, "hexmap"), ["generate", ...size, ...options]));
}

/** Adds sight's and movement's rarer rules to a generated map. */
function withEveryRule(map) {
  Object.assign(map.terrains.forest, { cover: 3 });
  const ground = Object.keys(map.terrains).filter((name) => map.terrains[name].cost !== null);
  const profiles = {
    marines: { costs: { sea: 1 }, transitions: [{ from: ground, to: ["sea"], cost: 4 }] },
    scouts: {
      extends: "marines",
      climb: 1,
      descend: 2,
      road_slopes: true,
      road_costs: { road: 3 },
    },
    tank: { rotate_cost: 1, reverse_cost: 2 },
    giant: { footprint: [[1, 0]] },
  };
  const barriers = { ...map.barriers, stream: { cost: 2, cover: 1, height: 1 } };
  return { ...map, max_cover: 5, barriers, profiles: { ...map.profiles, ...profiles } };
}

const fixture = path.join(ROOT, "tests/fixtures/every-feature.json");

export const DOCUMENTS = {
  "every-feature": JSON.parse(readFileSync(fixture, "utf8")),
  plain: generate("--seed=3"),
  "every-rule": withEveryRule(generate("--seed=5")),
  torus: withEveryRule(generate("--seed=6", "--wrap=both")),
  squashed: {
    ...generate("--seed=4", "--coords=even-q"),
    layout: { orientation: "flat", width: 71.3, height: 40.7, side: 33.1, origin: [0.1, -7.7] },
  },
};
