/** The game and the language that this browser has chosen. Cookies repeat them, since the server makes pages for them. */

import { load, save } from "./storage.js";

/** @typedef {"game" | "language"} Choice */

const A_YEAR_S = 365 * 24 * 3600;
/** @type {Choice[]} */
const CHOICES = ["game", "language"];

/** Empty until there is one. @param {Choice} choice @returns {string} */
export const chosen = (choice) => load(choice, "");

/** @param {Choice} choice @param {string} value */
export function choose(choice, value) {
  save(choice, value);
  document.cookie = `${choice}=${value}; Path=/; SameSite=Lax; Max-Age=${A_YEAR_S}`;
}

const inCookies = () =>
  CHOICES.filter((choice) => document.cookie.split("; ").some((each) => each.startsWith(`${choice}=`)));
const sentWithPage = inCookies();

/** Whether the server had not heard of this choice when it made the page. @param {Choice} choice */
export const isNewsToServer = (choice) => inCookies().includes(choice) && !sentWithPage.includes(choice);

// Safari drops a script's cookie after a week, so each page sets them again.
for (const choice of CHOICES) if (chosen(choice)) choose(choice, chosen(choice));
