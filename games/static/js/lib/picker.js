/** The two rows of parts/game_picker.html: a family, and then one of its games. */

import { choose, chosen } from "./choices.js";
import { all } from "./dom.js";

const inputs = (/** @type {string} */ selector, /** @type {ParentNode} */ root) =>
  /** @type {HTMLInputElement[]} */ (all(selector, root));

/** Make the rows agree with the game that is checked, and give its input. @param {HTMLFormElement} form */
export function showPicked(form) {
  const [game] = inputs("[name=game]:checked", form);
  for (const row of all("[data-family]", form)) {
    const picked = row.contains(game);
    row.hidden = !picked || row.childElementCount < 2;
    inputs(`[name=family][value="${row.dataset.family}"]`, form)[0].checked = picked;
  }
  return game;
}

/** Picking a family picks its first game, before the form hears of the change. @param {HTMLFormElement} form */
export function workPicker(form) {
  for (const family of inputs("[name=family]", form))
    family.addEventListener("input", () => {
      inputs(`[data-family="${family.value}"] input`, form)[0].checked = true;
      showPicked(form);
    });
}

/** A time limit that leaves a slow player room to finish. @param {HTMLInputElement} game */
export const usualLimit = (game) => Number(game.dataset.limit);

/** Offer only the autoplay and the difficulties that a game has.
 * @param {HTMLInputElement} game @param {HTMLInputElement} autoplay @param {HTMLInputElement} difficulty */
export function showSuited(game, autoplay, difficulty) {
  autoplay.parentElement?.toggleAttribute("hidden", !("autoplays" in game.dataset));
  autoplay.checked ||= !("autoplays" in game.dataset);
  for (const band of difficulty.querySelectorAll("option")) {
    band.hidden = band.disabled = Boolean(band.value) && !game.dataset.bands?.split(" ").includes(band.value);
    if (band.disabled && band.selected) difficulty.value = "";
  }
}

/** Check the chosen game, and make the next pick the chosen one. @param {HTMLFormElement} form */
export function rememberGame(form) {
  const picker = /** @type {RadioNodeList} */ (form.elements.namedItem("game"));
  picker.value = chosen("game") || picker.value;
  showPicked(form);
  form.addEventListener("change", ({ target }) => {
    if (target instanceof Element && target.closest(".game-picker")) choose("game", picker.value);
  });
}
