// Starts the explorer.

import { byId } from "./base/dom.js";
import { Explorer } from "./explorer.js";
import { useToken } from "./net/api.js";
import { readAddress } from "./ui/address.js";
import { acceptFiles } from "./ui/file-drop.js";
import { setUpInspector } from "./ui/inspector.js";
import { dismissNotice, messageOf, notify } from "./ui/notice.js";

addEventListener("error", (event) => notify(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => notify(event.reason));

const explorer = new Explorer(/** @type {HTMLCanvasElement} */ (byId("map")));
const { camera } = explorer.stage;
const tokenInput = /** @type {HTMLInputElement} */ (byId("token"));
const mapMenu = /** @type {HTMLSelectElement} */ (byId("maps"));

async function submitToken() {
  const refusal = await useToken(tokenInput.value.trim()).then(() => "", messageOf);
  byId("token-refusal").textContent = refusal;
  await explorer.open(explorer.address ?? readAddress());
  if (!refusal) explorer.retrySaving();
}

byId("use-token").onclick = submitToken;
tokenInput.addEventListener("keydown", (event) => {
  if (event.key === "Enter") submitToken();
});
mapMenu.onchange = () => (location.hash = String(new URLSearchParams({ map: mapMenu.value })));
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
  if (!isUndo || event.target instanceof HTMLInputElement) return;
  // Otherwise the browser also undoes the last typing, such as the token's.
  event.preventDefault();
  document.getElementById("undo")?.click();
});
addEventListener("beforeunload", (event) => {
  if (explorer.hasUnsaved) event.preventDefault();
});
byId("zoom-in").onclick = () => camera.glideMagnify(0.75);
byId("zoom-out").onclick = () => camera.glideMagnify(-0.75);
byId("zoom-whole").onclick = () => camera.showWhole();
byId("bring").onclick = () => explorer.bringHere();
byId("dismiss").onclick = dismissNotice;
// The address comes from the event, since a delayed write may have replaced it in `location`.
addEventListener("hashchange", (event) => explorer.open(readAddress(event.newURL)));

acceptFiles((file) => explorer.openFile(file));
setUpInspector();
explorer.open(readAddress());
