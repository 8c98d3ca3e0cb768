/** Every way into a game. A button names one in `data-start`, with its details in other `data-*` attributes. */

import { api } from "./api.js";
import { localDay, ownZone } from "./days.js";
import { gettext } from "./i18n.js";
import { toast } from "./notices.js";

/** For rooms that are made from the pages. */
const LAST_CALL_S = 120;
/** So that two people who press “Race now” together meet each other. */
const WAIT_FOR_A_PERSON_MS = 1200;

/** @type {Record<string, (details: DOMStringMap) => Promise<any>>} */
const STARTS = {
  friend: ({ game, limit }) => api("POST", "races", { game, time_limit_s: limit, last_call_s: LAST_CALL_S }),
  person: ({ game }) => api("POST", "quick", { game, last_call_s: LAST_CALL_S }),
  async quick({ game }) {
    const race = await STARTS.person({ game });
    if (race.players.length > 1) return race;
    await new Promise((resolve) => setTimeout(resolve, WAIT_FOR_A_PERSON_MS));
    return api("POST", "quick", { game, recorded: true });
  },
  async match({ code }) {
    await api("POST", `matches/${code}/join`);
    return api("POST", `matches/${code}/play`);
  },
  live: ({ code }) => api("POST", `matches/${code}/live`),
  first: async ({ code }) => STARTS.match(await api("POST", `races/${code}/match`)),
  rival: async ({ game, rival, handicap }) =>
    STARTS.match(await api("POST", "matches", { game, rival: Number(rival), handicap: Boolean(handicap) })),
  handicap: ({ code }) => api("PATCH", `matches/${code}`, { handicap: true }),
  async "room-handicap"({ code }) {
    const next = await api("POST", `rooms/${code}/join`);
    return api("PATCH", `races/${next.code}`, { handicap: true });
  },
  club: ({ code, name }) => api("POST", `rooms/${code}/club`, { name, time_zone: ownZone() }),
  daily: ({ game, day, again }) => api("POST", `daily/${game}`, { day: day ?? localDay(), again: Boolean(again) }),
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

/** @param {{url: string}} race, or a match or a club @param {"#start" | ""} [hash] `#start` skips the waiting room */
export const goToRace = ({ url }, hash = "") => location.assign(new URL(url).pathname + hash);

/** A deal usually comes from the pool at once. When one has to be proven first, say so until it comes.
 * @template T @param {Promise<T>} request @param {number} [quietMs] how much longer than usual it is meant to take */
export function whileShuffling(request, quietMs = 0) {
  const say = () => {
    toast(gettext("Shuffling, until a deal is proven winnable…"));
    timer = setTimeout(say, 3000);
  };
  let timer = setTimeout(say, 700 + quietMs);
  return request.finally(() => clearTimeout(timer));
}

/** @param {DOMStringMap} details */
export async function start(details) {
  const name = document.getElementById("player-name");
  const route = details.start ?? "";
  await api("POST", "session", { name: name instanceof HTMLInputElement ? name.value : "" });
  const race = await whileShuffling(STARTS[route](details), route === "quick" ? WAIT_FOR_A_PERSON_MS : 0);
  goToRace(race, route === "bot" ? "#start" : "");
}
