// Starts real nginx, with conf/nginx.conf, and real PostgreSQL, both on loopback.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { ROOT, makeFolder } from "./support.js";

// Prints its port, and runs until its input ends.
const RUN_NGINX = `
import json, pathlib, sys, types
from nginx_support import Front
daemon = types.SimpleNamespace(port=sys.argv[2])
with Front(pathlib.Path(sys.argv[1]), daemon, json.loads(sys.argv[3])) as front:
    print(front.port, flush=True)
    sys.stdin.read()
`;

// Prints a database's URL, and runs until its input ends.
const RUN_POSTGRESQL = `
import sys
from postgres_cluster import Cluster
with Cluster(fsync="off") as cluster:
    print(cluster.new_database(), flush=True)
    sys.stdin.read()
`;

/** Runs one of those scripts. Gives `{printed, stop}`. */
async function startServer(name, script, ...parameters) {
  const runner = spawn("python3", ["-c", script, ...parameters], {
    cwd: path.join(ROOT, "tests/blackbox"),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(runner, "close");
  const [printed] = await Promise.race([once(runner.stdout, "data"), closed]);
  assert.equal(runner.exitCode, null, `${name} did not start`);
  return { printed: String(printed).trim(), stop: () => runner.stdin.end() && closed };
}

/** `changes` are replacements in the text of the config. Gives `{url, stop}`. */
export async function startNginx(daemonPort, changes = {}) {
  const parameters = [makeFolder(), daemonPort, JSON.stringify(changes)];
  const { printed, stop } = await startServer("nginx", RUN_NGINX, ...parameters);
  return { url: `https://127.0.0.1:${printed}`, stop };
}

/** Gives `{url, stop}`. */
export async function startPostgresql() {
  const { printed, stop } = await startServer("PostgreSQL", RUN_POSTGRESQL);
  return { url: printed, stop };
}
