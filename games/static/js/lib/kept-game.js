/** The game under way, as this browser keeps it for a reload with no network. */

import { load, save } from "./storage.js";
import { SITE_VERSION } from "./version.js";

/**
 * @typedef {object} KeptGame
 * @property {{code: string, me: number}} page
 * @property {any} board the game's rules
 * @property {object} state the frame that the server would send
 * @property {number} clockOffset how far the server's clock is ahead of this one
 */

/** Another version's is left alone. Its unsent moves are stored apart, and go when the game is opened online.
 * @returns {(KeptGame & {path: string}) | null} */
export function keptGame() {
  const game = load("kept-game", null);
  return game?.version === SITE_VERSION ? game : null;
}

/** @param {KeptGame} game */
export const keepGame = (game) => save("kept-game", { ...game, path: location.pathname, version: SITE_VERSION });

/** @param {string} code */
export function dropKeptGame(code) {
  if (keptGame()?.page.code === code) save("kept-game", null);
}

/** After a logout or a login, the last player's game is not offered to the next. @param {number} player */
export function keepOnlyGameOf(player) {
  if (keptGame()?.page.me !== player) save("kept-game", null);
}
