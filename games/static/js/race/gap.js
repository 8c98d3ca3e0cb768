/** For speed players: how many seconds they are ahead of their one rival, or else of their own best run. */

import { api } from "../lib/api.js";
import { byId, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { load, save } from "../lib/storage.js";

/** @import {Scene} from "../live/types.js" */
/** @typedef {[progress: number, ms: number][]} Pace each new progress that a run has reached, and when */

const SEEN_FROM_THE_START_MS = 3000;

/** How long ago the leader passed the other's present progress. It is below zero if `own` is behind.
 * @param {Pace} own @param {Pace} other @param {number} now */
function gapMs(own, other, now) {
  const past = other.filter(([, ms]) => ms <= now);
  const lead = (/** @type {Pace} */ leader, /** @type {Pace} */ chaser) =>
    now - (leader.find(([progress]) => progress > (chaser.at(-1)?.[0] ?? 0))?.[1] ?? now);
  return lead(own, past) - lead(past, own);
}

export class Gap {
  /** @type {Pace} */ #own = [];
  /** @type {Pace} */ #rival = [];
  /** @type {Pace | undefined} */ #best;
  /** On another device, when each step was reached is not known. @type {boolean | undefined} */ #sawStart;

  /** The paces are kept through a reload. @param {string} code */
  constructor(code) {
    const kept = load("paces", {});
    if (kept.code === code) [this.#own, this.#rival, this.#sawStart] = [kept.own, kept.rival, true];
    addEventListener("pagehide", () => this.#sawStart && save("paces", { code, own: this.#own, rival: this.#rival }));
  }

  /** @param {Scene} scene @param {number | undefined} ownProgress @param {number} now on the race's clock */
  show({ race, me }, ownProgress, now) {
    const applies = (race.allows.recorded || race.allows.pairing) && race.status === "running" && me && !me.result;
    if (!applies || !(this.#sawStart ??= now < SEEN_FROM_THE_START_MS)) return setText(byId("gap"), "");
    const rival = race.players.find((player) => player !== me);
    if (!rival && !this.#best) {
      this.#best = [];
      api("GET", `me/form/${race.game}`).then(
        (form) => (this.#best = form.best_pace),
        () => null,
      ); // it is only an extra
    }
    extend(this.#own, ownProgress ?? 0, now);
    extend(this.#rival, rival?.progress ?? 0, now);
    const other = rival ? this.#rival : this.#best;
    const seconds = Math.round(gapMs(this.#own, other ?? [], now) / 1000);
    const ahead = rival
      ? gettext("%(seconds)s s ahead", { seconds })
      : gettext("%(seconds)s s up on your best", { seconds });
    const values = { seconds: -seconds };
    const behind = rival ? gettext("%(seconds)s s behind", values) : gettext("%(seconds)s s off your best", values);
    setText(
      byId("gap"),
      !seconds || !(rival || other?.length) || byId("time-left").textContent ? "" : seconds > 0 ? ahead : behind,
    );
  }
}

/** @param {Pace} pace @param {number} progress @param {number} now */
function extend(pace, progress, now) {
  if (progress > (pace.at(-1)?.[0] ?? 0)) pace.push([progress, now]);
}
