/** What lies over the table before and after a run in an event. */

import { onRequest } from "../lib/api.js";
import { byId, fill, h, setText } from "../lib/dom.js";
import { formatPlace } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { announce } from "../lib/notices.js";
import { badge } from "../live/scoreboard.js";
import { RESULTS } from "../live/words.js";
import {
  clockLine,
  dealTitle,
  hasScores,
  isBetweenDeals,
  isPlayedAgain,
  runResult,
  score,
  winnerLine,
} from "./words.js";

/** @import {Scene} from "../live/types.js" */
/** @import {Frame} from "./types.js" */

export class Card {
  #title = h("h2", { id: "event-title", tabindex: -1 });
  #note = h("p", { class: "muted small" });
  #clock = h("p", { role: "timer" });
  #caption = h("caption");
  #rows = h("tbody");
  #next = h("button", { class: "primary large", hidden: true });
  #replay = h("a", { class: "button", hidden: true }, gettext("Replay"));
  #action = h("div", { class: "stack" });
  #otherActions = h("div", { class: "row" });
  /** @type {Frame | undefined} */ #drawn;

  /** @param {{code: string, deal: number}} run @param {() => Promise<void>} goOn */
  constructor(run, goOn) {
    this.run = run;
    this.page = h("a", { class: "button", href: `/e/${run.code}` });
    this.watch = h("a", { class: "button", href: `/e/${run.code}/screen`, hidden: true }, gettext("Watch"));
    this.box = h(
      "section",
      { id: "event-card", class: "result panel stack", "aria-labelledby": "event-title" },
      h("header", { class: "stack tight" }, this.#title, this.#note, this.#clock),
      this.#action,
      h(
        "details",
        {},
        h("summary", {}, gettext("Standings")),
        h("div", { class: "stack" }, h("table", {}, this.#caption, this.#rows), this.#otherActions),
      ),
    );
    byId("aftermath").prepend(this.box);
    onRequest(this.#next, goOn);
  }

  /** @param {Scene} scene @param {Frame | undefined} frame @param {number} now
   * @param {string} refusal why the server no longer lets this page follow the event */
  show(scene, frame, now, refusal) {
    const { race, me } = scene;
    const heading = headline(scene, frame, this.run.deal);
    if (!byId("aftermath").hidden && this.#title.textContent !== heading) announce(heading);
    setText(this.#title, heading);
    const finished = frame?.event.status === "finished";
    setText(this.page, finished ? gettext("See the podium") : gettext("The event’s page"));
    this.page.classList.toggle("primary", finished);
    if (!frame) return this.#offer(this.page);

    const { event, you } = frame;
    const live = event.status === "running" && event.format !== "window";
    // The race is not sent again when its deal closes, which is when every replay opens.
    const closed = finished || (live && event.deal > this.run.deal);
    this.#replay.hidden = !(me && race.status === "finished" && (closed || me.result === "won")) || (live && !you.out);
    this.#replay.href = `/replays/${race.code}`;
    this.watch.hidden = !live || (you.next !== null && !you.out);
    this.#next.hidden = !(me && event.format === "window" && you.next && you.next !== this.run.deal);
    setText(this.#next, gettext("Play deal %(number)s", { number: you.next ?? 0 }));
    this.#offer([this.#next, this.watch].find(({ hidden }) => !hidden) ?? this.page);
    setText(this.#note, note(frame));
    setText(this.#clock, refusal || (finished ? "" : clockLine(event, now)));
    if (frame !== this.#drawn) this.#showRows((this.#drawn = frame));
  }

  /** One action shows, and the others lie under the standings. @param {HTMLElement} main */
  #offer(main) {
    if (main.parentNode === this.#action) return;
    fill(this.#otherActions, this.#next, this.page, this.watch, this.#replay);
    fill(this.#action, main);
  }

  /** @param {Frame} frame */
  #showRows(frame) {
    const { event, you, table, deal } = frame;
    const overall = isBetweenDeals(event);
    const rows = overall
      ? table.rows.map((row) => ({ ...row, place: row.rank, figure: score(event, row) }))
      : deal.rows.map((row) => ({ ...row, figure: runResult(row) }));
    const shown = overall && !hasScores(frame) ? [] : rows;
    setText(this.#caption, !shown.length ? "" : overall ? gettext("Standings") : dealTitle(event, deal.number));
    fill(
      this.#rows,
      ...shown.map(({ id, place, label, figure }) =>
        h(
          "tr",
          { class: id === you.id && "mine" },
          h("td", {}, badge(formatPlace(place), place === 1 ? "gold" : "")),
          h("th", { scope: "row" }, h("bdi", {}, label)),
          h("td", { class: "number" }, figure),
        ),
      ),
    );
  }
}

/** @param {Scene} scene @param {Frame | undefined} frame @param {number} number */
function headline({ race, me }, frame, number) {
  if (frame?.event.status === "cancelled") return gettext("Called off");
  if (frame?.event.status === "finished") return winnerLine(frame);
  if (!me) return gettext("You are watching");
  if (frame && !frame.you.entered) return gettext("You are no longer in this event");
  if (frame?.you.out) return gettext("You are out");
  if (race.status !== "finished") return gettext("Get ready");
  if (frame && isPlayedAgain(race, frame, number)) return gettext("The site was down, so this deal is played again");
  if (frame?.event.format === "knockout" && frame.event.deal > number) return gettext("You are through!");
  const own = frame?.deal.number === number ? frame.deal.rows.find(({ id }) => id === me.id) : undefined;
  if (me.result !== "won") return RESULTS[me.result ?? "timeout"];
  if (!own?.result) return gettext("All cards home!");
  const values = { place: formatPlace(own.place), count: frame?.deal.count ?? 0 };
  return race.allows.scheduled
    ? gettext("You finished %(place)s", values)
    : gettext("%(place)s of %(count)s so far", values);
}

/** @param {Frame} frame */
function note(frame) {
  const { event, you, deal, table } = frame;
  const own = table.rows.find(({ id }) => id === you.id);
  if (event.status === "finished")
    return own ? gettext("You came %(place)s of %(count)s.", { place: formatPlace(own.rank), count: table.count }) : "";
  if (event.status === "cancelled") return "";
  if (event.format === "window") return you.entered && !you.next ? gettext("You have played every deal.") : "";
  if (isBetweenDeals(event)) return ngettext("%(count)s player is in.", "%(count)s players are in.", event.entrants);
  return ngettext("%(count)s player is still racing.", "%(count)s players are still racing.", deal.racing);
}
