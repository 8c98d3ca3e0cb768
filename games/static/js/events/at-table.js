/** The race page of a run in an event: rivals near the player, the standings between deals, and the way to the next. */

import { attempt } from "../lib/api.js";
import { byId, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { hideBanner, showBanner } from "../live/banner.js";
import { Card } from "./card.js";
import { Following, tableOf } from "./following.js";
import { dealTitle, isPlayedAgain, timeLeft } from "./words.js";

/** @import {Player, Scene} from "../live/types.js" */
/** @import {Frame} from "./types.js" */

const DIGITS_MS = 5000;
const RETRY_MS = 3000;

export class AtTable {
  /** @type {Scene | undefined} */ #scene;
  /** @type {Frame | undefined} */ #shown;
  #goesAfter = 0;
  /** @type {number | null} */ #warnedOf = null;

  /** @param {{code: string, name: string, deal: number, deals: number | null, window: boolean}} run @param {() => void} redraw */
  constructor(run, redraw) {
    this.run = run;
    this.card = new Card(run, () => this.#goOn());
    const query = { view: "table", ...(run.window && { deal: String(run.deal) }) };
    this.following = new Following(run.code, query, (frame) => {
      const news = frame !== this.#shown;
      this.#shown = frame;
      if (news) redraw();
      else if (this.#scene) this.show(this.#scene);
    });
  }

  /** The scene as the lanes and the clock should show it. @param {Scene} scene @returns {Scene} */
  widen(scene) {
    const { race, me } = scene;
    const frame = this.following.frame;
    const rows = !this.run.window && frame?.deal.number === this.run.deal ? frame.deal.rows : [];
    const own = rows.findIndex(({ id }) => id === me?.id);
    // The race has one seat, so its own place says nothing.
    const [seat] = race.players;
    const mine = { ...seat, place: null, rank: rows[own]?.place };
    /** @type {Player[]} */
    const around = rows
      .slice(Math.max(0, own - 1), own + 2)
      .map((row) => (row.id === seat.id ? mine : { ...seat, ...row, place: null, rank: row.place }));
    const players = own < 0 ? [mine] : around;
    const closes = (frame?.event.ends_at ?? Infinity) - (race.starts_at ?? 0);
    const lastCall = race.last_call_ms ?? (closes < race.time_limit_s * 1000 ? closes : null);
    const widened = { ...race, players, last_call_ms: lastCall };
    return { ...scene, me: me && mine, race: widened, connected: players.map(({ id }) => id) };
  }

  /** @param {Scene} scene */
  show(scene) {
    const { race, me } = (this.#scene = scene);
    const { frame, connection, isDue } = this.following;
    const now = connection.now();
    const early =
      race.allows.scheduled &&
      ["waiting", "countdown"].includes(race.status) &&
      (race.starts_at ?? Infinity) - now > DIGITS_MS;
    const over = race.status === "finished";
    byId("aftermath").hidden = !(early || over || (!me && race.status === "running"));
    byId("countdown").hidden = early || race.status !== "countdown";
    this.card.show(scene, frame, now, connection.refusal);
    const { name } = frame?.event ?? this.run;
    const title = dealTitle(frame?.event ?? this.run, this.run.deal);
    setText(byId("table-title"), name);
    setText(byId("table-subtitle"), title);
    setText(byId("room-title"), `${name}: ${title}`);
    if (!frame) return;

    const { event, you } = frame;
    if (event.ends_at && event.ends_at - now < race.time_limit_s * 1000) {
      const time = timeLeft(event.ends_at - now);
      setText(byId("room-warning"), gettext("The event closes in %(time)s, and your try ends with it.", { time }));
      byId("room-warning").hidden = false;
    }
    this.#warn(race.status === "running" && me ? event.gives_up_at : null);
    // A live event may have been changed into a window, which has no table until it opens.
    const live = race.allows.scheduled && event.format !== "window";
    const replaced = race.status === "cancelled" && live && you.next === this.run.deal;
    const hasAnother = you.next !== this.run.deal || isPlayedAgain(race, frame, this.run.deal);
    if (me && (replaced || (over && isDue && hasAnother)) && Date.now() > this.#goesAfter) {
      this.#goesAfter = Infinity;
      attempt(null, () => this.#goOn());
    }
  }

  /** @param {number | null} givesUpAt */
  #warn(givesUpAt) {
    if (givesUpAt === this.#warnedOf) return;
    this.#warnedOf = givesUpAt;
    if (givesUpAt) showBanner(gettext("Everyone is waiting for you. Move a card now, or the deal closes."), []);
    else hideBanner();
  }

  async #goOn() {
    try {
      location.replace(await tableOf(this.run.code));
    } catch (error) {
      this.#goesAfter = Date.now() + RETRY_MS;
      throw error;
    }
  }
}
