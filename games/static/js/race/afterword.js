/** Fills in the parts of the result card that the server renders, such as a daily deal's rank. */

import { showDay } from "../lib/days.js";
import { all, byId, fill } from "../lib/dom.js";
import { offerLink } from "../lib/sharing.js";

/** @import {Scene} from "../live/types.js" */

let [asked, shown] = [false, ""];

/** @param {string} code */
async function refresh(code) {
  const response = await fetch(`/r/${code}/afterword`).catch(() => null); // the result card works without it
  const content = response?.ok ? await response.text().catch(() => shown) : shown;
  if (content === shown) return;
  byId("afterword").innerHTML = shown = content;
  fill(byId("afterword-details"), ...all("[data-details] > *", byId("afterword")));
  showDay();
  all("[data-link]", byId("result")).forEach(offerLink);
  if (content.includes("data-push-offer")) (await import("../lib/push.js")).offerPush();
}

/** @param {Scene} scene */
export function showAfterword({ race, me, myId }) {
  const ranAsGhost = race.allows.recorded && myId && race.players.some((player) => player.ghost_of === myId);
  if (asked || !(me || ranAsGhost) || race.status !== "finished") return;
  // After a race among friends, all that the server adds lies under Details.
  if (race.allows.room && race.seats > 1 && !byId("result-details").hasAttribute("open")) return;
  asked = true;
  refresh(race.code);
  addEventListener("online", () => refresh(race.code));
  // The player's rank may have changed while they were in another app.
  if (race.day) document.addEventListener("visibilitychange", () => document.hidden || refresh(race.code));
}
