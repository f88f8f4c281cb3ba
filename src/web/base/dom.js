// Builds the page's elements. Strings always become text, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<NoInfer<HTMLElementTagNameMap[Tag]>>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} outline SVG path data, in a box 24 wide */
export function icon(outline) {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", outline);
  return picture;
}

/** @param {string} color */
export function swatch(color) {
  const made = element("span", { className: "swatch" });
  made.style.backgroundColor = color;
  return made;
}

/**
 * A row of buttons, of which one is pressed.
 * @template T
 * @param {{value: T, label: Child[]}[]} options
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
export function segments(options, chosen, choose) {
  const buttons = options.map(({ value, label }) => {
    const button = element("button", { ariaPressed: String(value === chosen) }, ...label);
    button.onclick = () => {
      for (const each of buttons) each.ariaPressed = String(each === button);
      choose(value);
    };
    return button;
  });
  return element("div", { className: "segments" }, ...buttons);
}

/**
 * @param {number} width
 * @param {number} height
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function newCanvas(width, height, settings) {
  const canvas = element("canvas", { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));
}
