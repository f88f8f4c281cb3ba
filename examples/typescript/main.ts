// Previews a move and a shot at the hex under the mouse, from a local copy of the daemon's map. A
// click asks the daemon itself. The page's address says where to look: #daemon=URL&map=NAME&key=KEY

import { connect, type ConnectedMap, type Hex } from "hexmap";
import createClient from "openapi-fetch";
import type { paths } from "./api.js";

const options = new URLSearchParams(location.hash.slice(1));
const daemon = options.get("daemon") ?? "http://127.0.0.1:8066";
const name = options.get("map") ?? "demo";
const key = options.get("key") ?? undefined;

const board = document.querySelector("svg")!;
const unit = { from: [23, 17], budget: 10 };
let target: Hex = unit.from;

function show(id: string, text: string): void {
  document.getElementById(id)!.textContent = text;
}

function showError(error: unknown): void {
  show("error", String(error));
}

function outline(map: ConnectedMap, hexes: Hex[]): string {
  const { rings } = map.ask("outline", { hexes });
  return rings.map((ring) => `M${ring.join(" ")}Z`).join("");
}

function drawGround(map: ConnectedMap): void {
  const { hexes, terrains } = map.ask("cells", {});
  const shapes = Object.entries(map.export().terrains ?? {}).map(([terrain, { color }]) => {
    const shape = document.createElementNS(board.namespaceURI, "path");
    const own = hexes.filter((_, index) => terrains[index] === terrain);
    shape.setAttribute("d", own.length > 0 ? outline(map, own) : "");
    shape.setAttribute("fill", color ?? "gray");
    return shape;
  });
  board.querySelector("#ground")!.replaceChildren(...shapes);
  board.querySelector("#reach")!.setAttribute("d", outline(map, map.ask("reach", unit).hexes));
  const [x, y] = map.ask("centers", { hexes: [unit.from] }).points[0]!;
  board.setAttribute("viewBox", `${x! - 450} ${y! - 300} 900 600`);
  show("version", `Version ${map.version}`);
}

/** It makes no request, so it can run on every move of the mouse. */
function drawPreview(map: ConnectedMap): void {
  const move = map.ask("path", { ...unit, to: target });
  const points = move.hexes ? map.ask("centers", { hexes: move.hexes }).points : [];
  board.querySelector("#path")!.setAttribute("points", points.join(" "));
  show("move", move.found ? `Costs ${move.cost}` : "Too far");
  const obstacle = map.ask("line-of-fire", { from: unit.from, to: target }).blocked_by;
  show("shot", obstacle ? `Blocked at ${obstacle.hex} (${obstacle.cause})` : "Clear");
}

function hover(map: ConnectedMap, event: PointerEvent): void {
  const toBoard = board.getScreenCTM()!.inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toBoard);
  target = map.ask("locate", { points: [[x, y]] }).hexes[0] ?? target;
  drawPreview(map);
}

/** A game would send the move to its own server, which would ask this. */
async function askReferee(): Promise<void> {
  const { data, error } = await createClient<paths>({ baseUrl: daemon }).POST(
    "/v1/maps/{map}/path",
    {
      params: { path: { map: name }, query: { key } },
      body: { ...unit, to: [target] },
    },
  );
  if (!data) throw new Error(error.detail);
  show("referee", data.found ? `Costs ${data.cost}` : "Too far");
}

async function start(): Promise<void> {
  const map = await connect(`${daemon}/v1/maps/${encodeURIComponent(name)}`, { key });
  const draw = () => {
    drawGround(map);
    drawPreview(map);
  };
  map.addEventListener("change", draw);
  map.addEventListener("statechange", () => show("state", map.state));
  board.addEventListener("pointermove", (event) => hover(map, event));
  board.addEventListener("click", () => askReferee().catch(showError));
  draw();
  show("state", map.state);
}

start().catch(showError);
