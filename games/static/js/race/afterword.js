/** Fills in the result card's notes and its standing on a daily deal, which the server words. */

import { showDay } from "../lib/days.js";
import { byId } from "../lib/dom.js";

/** @import {Scene} from "../live/types.js" */

let [asked, shown] = [false, ""];

/** @param {string} code */
async function refresh(code) {
  const response = await fetch(`/r/${code}/afterword`).catch(() => null); // the result stands without it
  const content = response?.ok ? await response.text().catch(() => shown) : shown;
  if (content === shown) return;
  byId("afterword").innerHTML = shown = content;
  showDay();
}

/** @param {Scene} scene */
export function showAfterword({ race, me }) {
  if (asked || !me || race.status !== "finished") return;
  asked = true;
  refresh(race.code);
  addEventListener("online", () => refresh(race.code));
  // Someone who comes back from sharing it may have been passed meanwhile.
  if (race.day) document.addEventListener("visibilitychange", () => document.hidden || refresh(race.code));
}
