// Starts the explorer.

import { byId } from "./base/dom.js";
import { Explorer } from "./explorer.js";
import { setToken } from "./net/api.js";
import { readAddress } from "./ui/address.js";
import { setUpInspector } from "./ui/inspector.js";
import { dismissNotice, notify } from "./ui/notice.js";

addEventListener("error", (event) => notify(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => notify(event.reason));

const explorer = new Explorer(/** @type {HTMLCanvasElement} */ (byId("map")));
const { camera } = explorer.stage;
const tokenInput = /** @type {HTMLInputElement} */ (byId("token"));

function useToken() {
  const token = tokenInput.value.trim();
  if (!/^[!-~]*$/.test(token)) return notify("A token has only visible ASCII characters.");
  setToken(token);
  explorer.open(explorer.address ?? readAddress());
}

byId("use-token").onclick = useToken;
tokenInput.addEventListener("keydown", (event) => {
  if (event.key === "Enter") useToken();
});
byId("zoom-in").onclick = () => camera.glideMagnify(0.75);
byId("zoom-out").onclick = () => camera.glideMagnify(-0.75);
byId("zoom-whole").onclick = () => camera.showWhole();
byId("bring").onclick = () => explorer.bringHere();
byId("dismiss").onclick = dismissNotice;
// The address comes from the event, since a delayed write may have replaced it in `location`.
addEventListener("hashchange", (event) => explorer.open(readAddress(event.newURL)));

setUpInspector();
explorer.open(readAddress());
