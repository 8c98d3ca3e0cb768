/** The one game that this browser has chosen. A cookie repeats it, so that the server can make each page for it. */

import { load, save } from "./storage.js";

const A_YEAR_S = 365 * 24 * 3600;

/** Empty until there is one. @returns {string} */
export const chosenGame = () => load("game", "");

/** @param {string} game */
export function chooseGame(game) {
  save("game", game);
  document.cookie = `game=${game}; Path=/; SameSite=Lax; Max-Age=${A_YEAR_S}`;
}

const hasCookie = () => /(^|; )game=/.test(document.cookie);
const cameWithCookie = hasCookie();

/** Whether there is a choice that the server had not heard of when it made this page. */
export const isNewsToServer = () => hasCookie() && !cameWithCookie;

// Safari drops a script's cookie after a week, so each page sets it again.
if (chosenGame()) chooseGame(chosenGame());
