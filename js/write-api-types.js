// Writes TypeScript types from a daemon's OpenAPI description: write-api-types.js HEXMAPD OUTPUT

import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import openapiTypes, { astToString } from "openapi-typescript";

/** @param {string} program */
async function describe(program) {
  // With no environment, none of the user's settings apply.
  const daemon = spawn(program, ["--demo", "--listen", "127.0.0.1:0"], { env: {} });
  try {
    for await (const line of createInterface({ input: daemon.stdout })) {
      const url = /^Listening on (\S+)/.exec(line)?.[1];
      if (url) return await (await fetch(`${url}/openapi.json`)).json();
    }
    throw new Error(`${program} did not start`);
  } finally {
    daemon.kill();
  }
}

const [program, output] = process.argv.slice(2);
const types = await openapiTypes(await describe(program), { defaultNonNullable: false });
writeFileSync(output, astToString(types));
