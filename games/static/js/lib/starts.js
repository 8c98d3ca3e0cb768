/** Every way into a game. A button names one in `data-start`, with its details in other `data-*` attributes. */

import { api } from "./api.js";
import { load, save } from "./storage.js";

/** For rooms that are made from the pages. */
export const LAST_CALL_S = 120;

/** @type {Record<string, (details: DOMStringMap) => Promise<{code: string}>>} */
const STARTS = {
  friend: ({ game }) => api("POST", "races", { game, last_call_s: LAST_CALL_S }),
  quick: ({ game }) => api("POST", "quick", { game, last_call_s: LAST_CALL_S }),
  daily: ({ game }) => api("POST", `daily/${game}`),
  bot: ({ game, pace }) => api("POST", "races", { game, bot: pace }),
  challenge: ({ code }) => api("POST", `challenges/${code}/accept`),
  practice: ({ game, deal, difficulty }) =>
    api("POST", "races", {
      game,
      practice: true,
      countdown_s: 1,
      deal: deal ? Number(deal) : undefined,
      difficulty: difficulty || undefined,
    }),
};

/** @param {{code: string}} race */
export const goToRace = ({ code }) => location.assign(`/r/${code}`);

/** @param {DOMStringMap} details */
export async function start(details) {
  const name = document.getElementById("player-name");
  await api("POST", "session", { name: name instanceof HTMLInputElement ? name.value : "" });
  goToRace(await STARTS[details.start ?? ""](details));
}

/** Check the game that was picked last time, and remember the next pick. @param {HTMLFormElement} form */
export function rememberGame(form) {
  const picker = /** @type {RadioNodeList} */ (form.elements.namedItem("game"));
  picker.value = load("game", picker.value);
  form.addEventListener("change", () => save("game", picker.value));
  return picker;
}
