/** Fills the rules and the sheet of keys for the game at hand. */

import { isCell, isPile } from "../board/cards.js";
import { placeKeys } from "../board/keyboard.js";
import { all, byId, fill, h } from "../lib/dom.js";

/** @import {Position} from "../board/cards.js" */
/** @import {RulesData} from "../board/rules.js" */

/** @param {RulesData} rules @param {Position} shape */
export function showHelp(rules, shape) {
  for (const list of all("[data-guide]")) fill(list, ...rules.guide.map((line) => h("li", {}, line)));
  byId("full-rules").setAttribute("href", `/rules/${rules.key}`);
  const keys = (/** @type {(place: string) => boolean} */ wanted) =>
    [...placeKeys(shape)]
      .filter(([, place]) => wanted(place))
      .flatMap(([key]) => [h("kbd", {}, key.toUpperCase()), " "]);
  fill(byId("pile-keys"), ...keys(isPile));
  fill(byId("cell-keys"), ...keys(isCell));
  for (const row of all("[data-needs-cells]")) row.hidden = !shape.cells.length;
}
