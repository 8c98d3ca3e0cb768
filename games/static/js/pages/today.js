/** Shows on the home page which of today's deals the player has played. */

import { api } from "../lib/api.js";
import { localDay } from "../lib/days.js";
import { byId, fill, h, setText } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";

/** @typedef {{game: string, race: string | null, result: string | null, time_ms: number | null}} DealOfDay */

export class Today {
  /** @type {{day: string, streak: number, games: DealOfDay[]}} */ #day = { day: "", streak: 0, games: [] };
  #game = "";
  #invitation = byId("daily-state").textContent ?? "";

  /** @param {(game: string) => string} nameOf */
  constructor(nameOf) {
    this.nameOf = nameOf;
    // `pageshow` comes on loading, and again on Back from a game.
    for (const event of ["pageshow", "newday", "online"]) addEventListener(event, () => this.#load());
    document.addEventListener("visibilitychange", () => document.hidden || this.#load());
  }

  /** @param {string} game the one that is picked */
  show(game) {
    this.#game = game;
    const { streak, games } = this.#day.day === localDay() ? this.#day : { streak: 0, games: [] };
    const picked = games.find((each) => each.game === game);
    setText(byId("daily-state"), picked?.race ? stateOf(picked) : this.#invitation);
    const done = games
      .filter(({ result }) => result)
      .map(({ game: each, race, result }) =>
        h(
          "a",
          { href: `/r/${race}` },
          result === "won" ? `✓ ${this.nameOf(each)}` : gettext("%(game)s tried", { game: this.nameOf(each) }),
        ),
      );
    const days = streak > 0 && h("b", {}, ngettext("%(count)s-day streak", "%(count)s-day streak", streak));
    fill(byId("daily-done"), days, ...done);
  }

  async #load() {
    this.#day = await api("GET", `daily?day=${localDay()}`).catch(() => this.#day); // the page works without it
    this.show(this.#game);
  }
}

/** @param {DealOfDay} deal */
function stateOf({ result, time_ms: time }) {
  if (time !== null) return gettext("Won in %(time)s", { time: formatTime(time) });
  return result ? gettext("See your result") : gettext("Continue");
}
