/** Following an event over its websocket, and going to its table. */

import { api } from "../lib/api.js";
import { gettext } from "../lib/i18n.js";
import { whileShuffling } from "../lib/starts.js";
import { Connection } from "../live/connection.js";

/** @import {Frame} from "./types.js" */

const LEAD_MS = 8000;
const LEAD_PER_ENTRANT_MS = 80;
const TICK_MS = 250;

export class Following {
  /** @type {Frame | undefined} */ frame;
  /** A random head start, so that a crowd does not all open the table at once. */ #turn = Math.random();

  /** `onNews` also runs as time passes, for countdowns.
   * @param {string} code @param {Record<string, string>} query @param {(frame: Frame, now: number) => void} onNews */
  constructor(code, query, onNews) {
    const show = () => this.frame && onNews(this.frame, this.connection.now());
    const receive = (/** @type {any} */ frame) => {
      if (frame.type === "state") this.frame = frame;
      show();
    };
    this.connection = new Connection(code, receive, show, { route: "events", query });
    setInterval(show, TICK_MS);
  }

  /** Why the event cannot be followed at the moment. Empty if it can. */
  get trouble() {
    return this.connection.online ? "" : this.connection.refusal || gettext("Offline. Reconnecting…");
  }

  /** Whether the player should now be on their way to a live deal. */
  get isDue() {
    if (!this.frame || !this.connection.online) return false;
    const { event, you } = this.frame;
    const lead = LEAD_MS + this.#turn * event.entrants * LEAD_PER_ENTRANT_MS;
    return event.format !== "window" && you.next === event.deal && event.deal_starts_at - this.connection.now() < lead;
  }
}

/** The address of the player's present or next race. @param {string} code */
export const tableOf = async (code) => `/r/${(await whileShuffling(api("POST", `events/${code}/play`))).code}`;
