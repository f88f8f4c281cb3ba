// Takes a file that is dropped on the page or chosen with the button, and hands one back.

import { byId, element } from "../base/dom.js";
import { checkFilesCanBeOpened } from "../net/file.js";
import { notify } from "./notice.js";

/** @param {(file: File) => Promise<void>} open */
export function acceptFiles(open) {
  const input = /** @type {HTMLInputElement} */ (byId("file"));
  /** @param {FileList | null | undefined} files */
  const openFirst = (files) => files?.[0] && open(files[0]).catch(notify);

  byId("open-file").onclick = () => checkFilesCanBeOpened().then(() => input.click(), notify);
  input.onchange = () => {
    openFirst(input.files);
    // Otherwise choosing the same file again would do nothing.
    input.value = "";
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      byId("drop").hidden = type !== "dragover";
      if (type === "drop") openFirst(event.dataTransfer.files);
    });
}

/**
 * @param {string} name
 * @param {string} json
 */
export function download(name, json) {
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  element("a", { href, download: name }).click();
  // The browser reads the data some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
