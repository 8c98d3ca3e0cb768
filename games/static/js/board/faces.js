/** The cards' pictures, as style sheets. A browser builds a document for each SVG that it meets, which takes a slow
 * phone longer than a whole move may. A rule keeps its picture once it is built, so each is built only once. */

import { h } from "../lib/dom.js";
import { edgeSuitImage, faceImage } from "./art.js";
import { DECK, SUITS } from "./cards.js";

/** @import {Look} from "./art.js" */

/** @type {Set<string>} */ const written = new Set();
/** @type {Set<string>} */ const built = new Set();

/** The name that gives this look to the cards in an element, as its `data-look`.
 * @param {Look} look */
export function nameOfLook(look) {
  const name = `${look.print}-${look.aspect}-${look.fourColour ? 4 : 2}`;
  if (written.has(name)) return name;
  written.add(name);
  const rule = (/** @type {string} */ face) =>
    `[data-look="${name}"] .face-${face} { background-image: ${faceImage(face, look)} }`;
  const edgeRule = (/** @type {string} */ suit) =>
    `[data-look="${name}"] .fanned[data-card$="${suit}"]::after { background-image: ${edgeSuitImage(suit, look.fourColour)} }`;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync([...DECK.map(rule), ...SUITS.map(edgeRule)].join(""));
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  return name;
}

/** Build every face's picture before it is needed, one in each frame. This reveals no card's place.
 * @param {string} look @param {string[]} faces */
export async function buildAhead(look, faces) {
  if (built.has(look)) return;
  built.add(look);
  const sample = h("div");
  const holder = h("div", { class: "face-sample", "data-look": look }, sample);
  document.body.append(holder);
  for (const face of faces) {
    sample.className = `face-${face}`;
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  }
  holder.remove();
}
