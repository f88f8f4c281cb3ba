// Shows a shot and a move on the demo island, and follows a live copy of it as it is edited.
// The page's address says where to look: #daemon=URL&map=NAME&key=KEY

import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

type Schemas = components["schemas"];

const options = new URLSearchParams(location.hash.slice(1));
const daemon = options.get("daemon") ?? "http://127.0.0.1:8066";
const map = options.get("map") ?? "demo";
const key = options.get("key") ?? undefined;

const client = createClient<paths>({ baseUrl: daemon });
const from: Schemas["Hex"] = [23, 17];
const to: Schemas["Hex"] = [26, 17];

function show(id: string, text: string): void {
  document.getElementById(id)!.textContent = text;
}

let etag: string | undefined;
let version = 0;

/** A GET, in which a hex is text. Gives false if the map has not changed since the last one. */
async function showShot(): Promise<boolean> {
  const { data, error, response } = await client.GET("/v1/maps/{map}/line-of-fire", {
    params: {
      path: { map },
      query: { from: from.join(), to: to.join(), key },
      header: { "If-None-Match": etag },
    },
  });
  if (response.status === 304) return false;
  if (!data) throw new Error(error.detail);
  etag = response.headers.get("ETag") ?? undefined;
  version = Number(response.headers.get("Map-Version"));
  const obstacle = data.blocked_by;
  show("shot", obstacle ? `Blocked at ${obstacle.hex} (${obstacle.cause})` : "Clear");
  return true;
}

/** A POST, in which a hex is an array. */
async function showMove(): Promise<void> {
  const { data, error } = await client.POST("/v1/maps/{map}/path", {
    params: { path: { map }, query: { key } },
    body: { from, to: [to], budget: 10 },
  });
  if (!data) throw new Error(error.detail);
  show("move", data.found ? `Costs ${data.cost}` : "Too far");
}

let latest = Promise.resolve();

/** Waits for the one before, so that an old reply never replaces a newer one. */
function refresh(): Promise<void> {
  latest = latest.then(async () => {
    try {
      const hasChanged = await showShot();
      if (hasChanged) await showMove();
      show("version", `Version ${version}${hasChanged ? "" : ", unchanged"}`);
      show("error", "");
    } catch (error) {
      etag = undefined;
      show("error", String(error));
    }
  });
  return latest;
}

/** EventSource cannot send headers, so the key goes in the query string. */
function listen(key: string): void {
  const query = new URLSearchParams({ key, since: etag ?? "0" });
  const events = new EventSource(`${daemon}/v1/maps/${encodeURIComponent(map)}/events?${query}`);
  events.addEventListener("open", () => show("events", "Listening"));
  events.addEventListener("error", () => show("events", "Not listening"));
  events.addEventListener("patch", (event) => {
    const patch: Schemas["Patch"] = JSON.parse(event.data);
    show(
      "events",
      `Patch ${parseInt(event.lastEventId)} changed ${Object.keys(patch).join(" and ")}`,
    );
    void refresh();
  });
  events.addEventListener("reset", refresh);
  events.addEventListener("deleted", () => {
    events.close();
    show("events", "The map was deleted");
  });
}

document.getElementById("refresh")!.addEventListener("click", refresh);
await refresh();
if (key) listen(key);
