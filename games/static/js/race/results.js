/** The card shown to watchers, and to players once their game is over. */

import { api, onRequest } from "../lib/api.js";
import { all, byId, fill, h, setText } from "../lib/dom.js";
import { formatPlace } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";
import { announce, flagTab, toast } from "../lib/notices.js";
import { start } from "../lib/starts.js";
import { showAfterword } from "./afterword.js";
import { NextDeal } from "./next-deal.js";
import { hasFreeSeat, headline, longestWait, newTerms, note, sentence, sinceThen } from "./result-words.js";
import { enterRoom, goToRoom, leaveRoom } from "./room.js";
import { badge, showScoreboard } from "../live/scoreboard.js";
import { standing, statusOf } from "../live/words.js";

/** @import {Player, Race, Scene} from "../live/types.js" */

const WATCHERS_FOLLOW_AFTER_MS = 4000;

export class Results {
  /** @type {Scene | undefined} */ #scene;
  /** This race was the room's latest while the page was open, so the page keeps up with the room. */
  #keepsUp = false;
  #entering = false;
  #next = new NextDeal(() => this.#scene && this.show(this.#scene));

  /** @param {string} code @param {Record<string, string>} gameNames */
  constructor(code, gameNames) {
    this.gameNames = gameNames;
    const route = `races/${code}`;
    onRequest(byId("rematch"), async () => {
      const race = this.#scene?.race;
      if (!race) return;
      if (race.allows.recorded) await start({ start: "quick", game: race.game });
      else if (!race.allows.room)
        await start({ start: "practice", game: race.game, difficulty: race.difficulty ?? "" });
      else if (this.#hasMovedOn) goToRoom(race);
      else await this.#enter(race, Boolean(this.#scene?.me) && !(await this.#hasNewTerms(race)));
    });
    addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey, repeat }) => {
      const isTyping = target instanceof HTMLInputElement || document.querySelector("dialog[open]");
      if (key.toLowerCase() !== "n" || ctrlKey || metaKey || altKey || repeat || isTyping) return;
      if (this.#scene?.race.status === "finished") all("#rematch:not([hidden]), [data-next-key]")[0]?.click();
    });
    byId("result-details").addEventListener("toggle", () => this.#scene && showAfterword(this.#scene));
    onRequest(byId("to-room"), async () => this.#scene && this.#enter(this.#scene.race, false));
    onRequest(byId("challenge"), async () => location.assign(`/c/${(await api("POST", `${route}/challenge`)).code}`));
    onRequest(
      byId("leave-room"),
      async () => this.#scene && leaveRoom({ ...this.#scene, race: this.#next.known?.race ?? this.#scene.race }),
    );
  }

  /** @param {Scene} scene */
  show(scene) {
    const { race, me } = scene;
    const before = this.#scene;
    this.#scene = scene;
    this.#keepUp(scene, before);
    const finished = race.status === "finished";
    const wasHidden = byId("aftermath").hidden;
    byId("aftermath").hidden = !(finished || (race.status === "running" && (!me || me.result)));
    byId("result").hidden = !me && !finished && byId("live-boards").childElementCount > 0;
    if (byId("aftermath").hidden) return;

    const title = byId("result-title");
    const heading = headline(scene);
    if (!wasHidden && title.textContent !== heading) announce(heading);
    setText(title, heading);
    setText(byId("result-sentence"), sentence(scene));
    setText(byId("result-note"), note(scene));
    if (wasHidden && before) {
      title.focus({ preventScroll: true });
      if (document.activeElement !== title) announce(heading); // a dialog is in the way
    }
    const players = race.players.toSorted(byStanding);
    fill(byId("standings"), ...players.map((player) => standingRow(player, player === me, race.goal)));
    this.#showRoom(scene);
    this.#showActions(scene);
    showAfterword(scene);
    showRating(scene, this.gameNames[race.game]);
  }

  /** @param {number} now */
  showWait(now) {
    if (this.#scene && !byId("aftermath").hidden) setText(byId("result-wait"), longestWait(this.#scene.race, now));
  }

  get #hasMovedOn() {
    const status = this.#next.known?.race.status;
    return Boolean(this.#scene?.race.next) && (!this.#keepsUp || !["waiting", undefined].includes(status));
  }

  /** Asks the server if the next deal's settings changed, so that nobody gets ready without seeing them.
   * @param {Race} race */
  async #hasNewTerms(race) {
    const next = race.next ? await api("GET", `races/${race.next}`) : undefined;
    return newTerms(race, next, this.gameNames).length > 0;
  }

  /** @param {Race} race @param {boolean} ready */
  async #enter(race, ready) {
    // The seat must count as away until the room's page has opened.
    this.#entering = true;
    this.#next.follow(null);
    await enterRoom(race, ready).catch((error) => {
      this.#entering = false;
      this.#next.follow(this.#scene?.race.next ?? null);
      throw error;
    });
  }

  /** @param {Scene} scene @param {Scene | undefined} before */
  #keepUp({ race, me, myId }, before) {
    this.#keepsUp ||= race.allows.room && !race.next;
    if (!this.#keepsUp || this.#entering || !race.next) return;
    this.#next.follow(race.next);
    const next = this.#next.known?.race;
    const mySeat = next?.players.find(({ id }) => id === myId);
    if (mySeat && !mySeat.held) {
      this.#entering = true; // another tab has accepted, and this one must not sit out the start
      this.#next.follow(null);
      goToRoom(race);
    } else if (next && next.status !== "waiting") flagTab(gettext("The next deal has started without you."));
    if (!me && !before?.race.next) {
      toast(gettext("Moving on to the next deal…"));
      setTimeout(() => this.#entering || goToRoom(race), WATCHERS_FOLLOW_AFTER_MS);
    }
  }

  /** @param {Scene} scene */
  #showRoom(scene) {
    const { race, connected } = this.#next.known ?? scene;
    const presence = (/** @type {number} */ id) => {
      const seat = race.players.find((player) => player.id === id);
      if (id === scene.myId || (seat && seat.kind !== "human")) return null;
      if (!connected.includes(id) || seat?.away) return badge(gettext("Away"));
      return race.status === "waiting" && seat?.ready ? badge(gettext("Ready"), "good") : badge(gettext("Here"));
    };
    const finished = scene.race.status === "finished";
    showScoreboard(byId("result-score"), scene, race.room.members, this.#hasMovedOn ? undefined : presence);
    byId("result-score").hidden ||= !finished;
    const awaitsNews = this.#keepsUp && scene.race.next && !this.#next.known;
    const next = this.#next.known?.race;
    const changes = newTerms(scene.race, next, this.gameNames);
    setText(byId("result-next"), finished && !awaitsNews ? sinceThen(scene, next, changes) : "");
    byId("result-next").hidden = !byId("result-next").textContent;
  }

  /** @param {Scene} scene */
  #showActions({ race, me, myId }) {
    const finished = race.status === "finished";
    const next = this.#next.known?.race;
    const status = statusOf((next ?? race).room, myId);
    // The server knows what follows a daily deal or a match's, and offers it in the afterword.
    const hasOwnWayOn = race.allows.dated || (race.allows.duel && !race.allows.recorded);
    const goesOn = finished && (race.allows.room ? status !== "removed" : me && !hasOwnWayOn);
    const offered = {
      rematch: goesOn,
      "to-room": goesOn && me && race.allows.room && !this.#hasMovedOn,
      "to-replay": race.replay_url,
      challenge: finished && me && !me.head_start && !race.allows.duel && !race.allows.dated,
      records: finished && race.ranked && !race.allows.duel,
      "leave-room": me && !race.allows.duel && (finished ? status === "in" && race.room.members.length > 1 : true),
    };
    for (const [id, wanted] of Object.entries(offered)) byId(id).hidden = !wanted;
    const changed = me && newTerms(race, next, this.gameNames).length > 0;
    setText(byId("rematch"), this.#hasMovedOn || changed ? gettext("Go to the room") : goOnLabel(race, me, myId, next));
    if (changed) byId("to-room").hidden = true;
    setText(byId("result-summary"), race.replay_url ? gettext("Details and replay") : gettext("Details"));
    byId("to-replay").setAttribute("href", race.replay_url ?? "");
    byId("records").setAttribute("href", `/leaderboards/${race.game}?${boardOf(race)}`);
  }
}

/** The query of the leaderboard on which this race shows. A deal's own board lists only wins. @param {Race} race */
function boardOf(race) {
  if (race.day) return `by=daily&day=${race.day}`;
  const isSolved = race.players.some(({ result }) => result === "won");
  return race.rated && !isSolved ? "by=rating" : `race=${race.code}&autoplay=${race.autoplay}`;
}

/** @param {Scene} scene @param {string} game */
function showRating({ race, myId }, game) {
  const mine = race.ratings.find(({ id }) => id === myId);
  byId("result-rating").hidden = !mine;
  if (!mine) return;
  const change = mine.change.toLocaleString(undefined, { signDisplay: "exceptZero" });
  const values = { game, rating: mine.rating, change };
  const text = mine.provisional
    ? gettext("Your provisional %(game)s rating is now %(rating)s (%(change)s).", values)
    : gettext("Your %(game)s rating is now %(rating)s (%(change)s).", values);
  setText(byId("result-rating"), text);
}

/** @param {Race} race @param {Player | undefined} me @param {number | null} myId @param {Race | undefined} next */
function goOnLabel(race, me, myId, next) {
  if (race.allows.recorded) return gettext("Race again");
  if (!race.allows.room) return gettext("Play another deal");
  if (!me) {
    const maySit = statusOf((next ?? race).room, myId) === "in" || hasFreeSeat(race, next);
    return maySit ? gettext("Join the next deal") : gettext("Watch the next deal");
  }
  if (race.room.winners?.length) return gettext("Play a new series");
  if (race.room.series !== "open" || race.players.length === 1) return gettext("Next deal");
  const asked = next?.players.some(({ id, kind, ready, away }) => id !== me.id && kind === "human" && ready && !away);
  return asked ? gettext("Accept the rematch") : gettext("Rematch");
}

/** By place. While there is none: solved deals by time, then the rest by progress and cards home.
 * @param {Player} one @param {Player} other */
function byStanding(one, other) {
  const keys = (/** @type {Player} */ { place, time_ms: time, result, progress, home }) => [
    place ?? Infinity,
    time ?? Infinity,
    Number(result === "resigned"),
    -progress,
    -home,
  ];
  const others = keys(other);
  return (
    keys(one)
      .map((key, index) => key - others[index])
      .find(Boolean) ?? 0
  );
}

/** @param {Player} player @param {boolean} mine @param {number} goal */
function standingRow(player, mine, goal) {
  const name = h("bdi", {}, player.label);
  const placed = (player.outcome || player.result === "won") && player.place;
  const stoppedShort = player.result && player.result !== "won";
  return h(
    "tr",
    { class: mine && "mine" },
    h("td", {}, placed ? badge(formatPlace(placed), placed === 1 ? "gold" : "") : "–"),
    h("th", { scope: "row" }, player.profile_url ? h("a", { href: player.profile_url }, name) : name),
    h(
      "td",
      { class: "number" },
      standing(player),
      stoppedShort && h("span", { class: "muted small" }, ` ${player.progress}% · ${player.home}/${goal}`),
      player.time_ms !== null &&
        player.par_ms !== null &&
        h(
          "span",
          { class: "muted small" },
          ` ${gettext("%(share)s% of usual", { share: Math.round((100 * player.time_ms) / player.par_ms) })}`,
        ),
      player.under_review && h("span", { class: "muted small" }, ` ${gettext("Held as too fast")}`),
    ),
    h("td", { class: "number" }, String(player.seq)),
  );
}
