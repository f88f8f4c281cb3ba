// Starts real nginx on loopback, with conf/nginx.conf, in front of a daemon.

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

/** `changes` are replacements in the text of the config. Gives `{url, stop}`. */
export async function startNginx(daemonPort, changes = {}) {
  const runner = spawn(
    "python3",
    ["-c", RUN_NGINX, makeFolder(), daemonPort, JSON.stringify(changes)],
    {
      cwd: path.join(ROOT, "tests/blackbox"),
      stdio: ["pipe", "pipe", "inherit"],
    },
  );
  const closed = once(runner, "close");
  const [port] = await Promise.race([once(runner.stdout, "data"), closed]);
  assert.equal(runner.exitCode, null, "nginx did not start");
  return { url: `https://127.0.0.1:${Number(port)}`, stop: () => runner.stdin.end() && closed };
}
