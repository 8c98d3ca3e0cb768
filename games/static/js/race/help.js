/** Fills the rules and the sheet of keys for the game at hand. */

import { isCell, isPile } from "../board/cards.js";
import { playsOnOneTap } from "../board/hand.js";
import { placeKeys } from "../board/keyboard.js";
import { all, byId, fill, h } from "../lib/dom.js";

/** @import {Position} from "../board/cards.js" */
/** @import {Rules} from "../board/rules.js" */

/** @param {Rules} game @param {Position} shape */
export function showHelp(game, shape) {
  const rules = game.data;
  for (const list of all("[data-guide]")) fill(list, ...rules.guide.map((line) => h("li", {}, line)));
  const showTaps = () => {
    byId("one-tap-help").hidden = !playsOnOneTap(rules);
    byId("two-taps-help").hidden = playsOnOneTap(rules);
  };
  showTaps();
  addEventListener("preferences", showTaps);
  byId("full-rules").setAttribute("href", `/rules/${rules.key}`);
  const keys = (/** @type {(place: string) => boolean} */ wanted) =>
    [...placeKeys(shape, game)]
      .filter(([, place]) => wanted(place))
      .flatMap(([key]) => [h("kbd", {}, key.toUpperCase()), " "]);
  fill(byId("pile-keys"), ...keys(isPile));
  fill(byId("cell-keys"), ...keys(isCell));
  /** @type {Record<string, unknown>} */
  const has = { ...rules, cells: shape.cells.length, waste: game.hasWaste };
  for (const row of all("[data-needs]")) row.hidden = !has[row.dataset.needs ?? ""];
}
