/** Pausing practice. The page stops its clock at once, and tells the server when it can. */

import { isForTable, keyOf } from "../board/keyboard.js";
import { byId } from "../lib/dom.js";
import { load, save } from "../lib/storage.js";

/** @import {Connection} from "../live/connection.js" */
/** @import {Race} from "../live/types.js" */
/** @typedef {Pick<Race, "starts_at" | "paused_at">} Clock */

/** Two running clocks that are this close differ only by the line's delay. */
const SAME_TIME_MS = 1000;

/** The time on a race's clock. @param {Clock} clock @param {number} now */
export const readClock = ({ starts_at: start, paused_at: pause }, now) =>
  Math.max(0, Math.round((pause ?? now) - (start ?? 0)));

export class Pause {
  /** The race, for as long as it can be paused. @type {Race | null} */ #race = null;
  /** This page's clock, until the server's agrees. It is stored, since the page may close first.
   * @type {Clock | null} */ #unconfirmed;
  #isSent = false;

  /** @param {string} code @param {Connection} connection @param {() => void} redraw */
  constructor(code, connection, redraw) {
    this.key = `pause.${code}`;
    this.connection = connection;
    this.redraw = redraw;
    this.#unconfirmed = load(this.key, null);
    byId("pause").addEventListener("click", () => this.#set(true));
    byId("paused").addEventListener("click", () => this.#set(false));
    document.addEventListener("keydown", (event) => {
      const isPlain = !(event.ctrlKey || event.metaKey || event.repeat);
      if (isPlain && isForTable(event) && keyOf(event) === "p") this.#set(!this.#race?.paused_at);
    });
    // Capturing puts these ahead of the listeners that close the socket and store the game.
    addEventListener("visibilitychange", () => document.hidden && this.#set(true), { capture: true });
    addEventListener("pagehide", () => this.#set(true), { capture: true });
  }

  /** Put this page's clock into a new state's race, if the server has yet to hear of it.
   * @param {Race} race @param {boolean} isNewSocket */
  sync(race, isNewSocket) {
    if (isNewSocket) this.#isSent = false;
    const own = this.#unconfirmed;
    if (!own) return;
    const now = this.connection.now();
    const difference = Math.abs(readClock(own, now) - readClock(race, now));
    const hasHeard = this.#isSent || difference <= (own.paused_at ? 0 : SAME_TIME_MS);
    const agrees = this.connection.online && hasHeard && !own.paused_at === !race.paused_at;
    if (agrees || race.status !== "running") return this.#remember(null);
    Object.assign(race, own);
    if (!this.#isSent) this.#send(own);
  }

  /** @param {Race} race @param {boolean} isPlaying */
  show(race, isPlaying) {
    this.#race = isPlaying && race.allows.pausing ? race : null;
    const isPaused = Boolean(this.#race?.paused_at);
    byId("pause").toggleAttribute("hidden", !this.#race);
    if (byId("paused").hidden !== isPaused) return;
    byId("paused").hidden = !isPaused;
    byId("pause").toggleAttribute("disabled", isPaused);
    byId("table").classList.toggle("is-paused", isPaused);
    if (isPaused) byId("continue").focus({ preventScroll: true });
  }

  /** @param {boolean} paused */
  #set(paused) {
    const race = this.#race;
    if (!race || paused === Boolean(race.paused_at)) return;
    const now = this.connection.now();
    const own = { starts_at: now - readClock(race, now), paused_at: paused ? now : null };
    Object.assign(race, own);
    this.#remember(own);
    this.#send(own);
    this.redraw();
  }

  /** @param {Clock} own */
  #send(own) {
    const frame = { type: "pause", paused: Boolean(own.paused_at), at_ms: readClock(own, this.connection.now()) };
    this.#isSent = this.connection.send(frame);
  }

  /** @param {Clock | null} own */
  #remember(own) {
    save(this.key, (this.#unconfirmed = own));
  }
}
