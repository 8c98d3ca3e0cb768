/** Every way into a game. A button names one in `data-start`, with its details in other `data-*` attributes. */

import { api } from "./api.js";
import { localDay } from "./days.js";
import { gettext } from "./i18n.js";
import { toast } from "./notices.js";
import { showPicked } from "./picker.js";
import { load, save } from "./storage.js";

/** For rooms that are made from the pages. */
const LAST_CALL_S = 120;

/** @type {Record<string, (details: DOMStringMap) => Promise<{code: string}>>} */
const STARTS = {
  friend: ({ game, limit }) => api("POST", "races", { game, time_limit_s: limit, last_call_s: LAST_CALL_S }),
  quick: ({ game }) => api("POST", "quick", { game, last_call_s: LAST_CALL_S }),
  daily: ({ game, day }) => api("POST", `daily/${game}`, { day: day ?? localDay() }),
  bot: ({ game, limit, pace }) => api("POST", "races", { game, time_limit_s: limit, bot: pace }),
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

/** A deal usually comes from the pool at once. When one has to be proven first, say so until it comes.
 * @template T @param {Promise<T>} request */
export function whileShuffling(request) {
  const say = () => {
    toast(gettext("Shuffling, until a deal is proven winnable…"));
    timer = setTimeout(say, 3000);
  };
  let timer = setTimeout(say, 700);
  return request.finally(() => clearTimeout(timer));
}

/** @param {DOMStringMap} details */
export async function start(details) {
  const name = document.getElementById("player-name");
  await api("POST", "session", { name: name instanceof HTMLInputElement ? name.value : "" });
  goToRace(await whileShuffling(STARTS[details.start ?? ""](details)));
}

/** Check the game that was picked last time, and remember the next pick. @param {HTMLFormElement} form */
export function rememberGame(form) {
  const picker = /** @type {RadioNodeList} */ (form.elements.namedItem("game"));
  picker.value = load("game", picker.value);
  showPicked(form);
  form.addEventListener("change", () => save("game", picker.value));
  return picker;
}
