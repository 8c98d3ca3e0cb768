/** @typedef {Node | string | null | undefined | false} Child */

/** Make an element. Strings become text, never markup; `on…` attributes become listeners.
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Record<string, any>} [attributes] @param {Child[]} children */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/** An element that must be in the page's template. @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/** @param {string} id */
export const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));

/** @param {string} selector @param {ParentNode} [root] */
export const all = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** The value of a `json_script` tag. @param {string} id */
export const pageData = (id) => JSON.parse(byId(id).textContent ?? "");

/** Set text only if it has changed, or a screen reader would repeat it.
 * @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Run an action after the next frame has been drawn. @param {() => void} action */
export const afterFrame = (action) => requestAnimationFrame(() => setTimeout(action));

const stillness = matchMedia("(prefers-reduced-motion: reduce)");
export const reducedMotion = () => stillness.matches;
