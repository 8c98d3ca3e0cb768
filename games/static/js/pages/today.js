/** Says on the home page how the player stands with today's daily. Only the browser knows what day it is there. */

import { api } from "../lib/api.js";
import { localDay } from "../lib/days.js";
import { all, byId, setText } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";

const { game } = byId("daily").dataset;
const [invitation, play] = ["daily-state", "daily-action"].map((id) => byId(id).textContent ?? "");

const UNPLAYED = { day: "", streak: 0, games: [] };
/** @type {{day: string, streak: number, games: any[]}} */
let day = UNPLAYED;

async function showDaily() {
  // With no answer, what is known holds until midnight.
  day = await api("GET", `daily?day=${localDay()}`).catch(() => (day.day === localDay() ? day : UNPLAYED));
  const deal = day.games.find((each) => each.game === game) ?? {};
  const { begun, result, solved, time_ms: time, may_try_again: mayRetry } = deal;
  const streak = day.streak > 0 && ngettext("%(count)s-day streak", "%(count)s-day streak", day.streak);
  const laterTry = solved ? gettext("Won on a later try") : result && gettext("Not solved yet");
  const outcome = result === "won" ? gettext("Won in %(time)s", { time: formatTime(time) }) : laterTry;
  setText(byId("daily-state"), [outcome, streak].filter(Boolean).join(" · ") || invitation);
  const [button] = all("#daily button");
  const finished = mayRetry ? gettext("Try again") : gettext("Your result");
  setText(byId("daily-action"), result ? finished : begun ? gettext("Continue") : play);
  button.dataset.again = mayRetry ? "on" : "";
  button.classList.toggle("primary", !result || mayRetry);
}

for (const event of ["newday", "online"]) addEventListener(event, showDaily);
document.addEventListener("visibilitychange", () => document.hidden || showDaily());
// Back shows the list as it was before a game.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
showDaily();
