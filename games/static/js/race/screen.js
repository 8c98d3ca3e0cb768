/** The table as a whole: the player's cards, the rivals' lanes, the clock and the result. */

import { Rules } from "../board/rules.js";
import { byId, setText } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { dropKeptGame, keepGame } from "../lib/kept-game.js";
import { announce, toast } from "../lib/notices.js";
import { preferences } from "../lib/preferences.js";
import { dealName, ratedNote, seriesName } from "../live/words.js";
import { showClock } from "./clock.js";
import { Gap } from "./gap.js";
import { showHelp } from "./help.js";
import { Lanes } from "./lanes.js";
import { LiveBoards } from "./live-boards.js";
import { reportNews } from "./news.js";
import { Pause, readClock } from "./pause.js";
import { REACTIONS, offerReactions } from "./reactions.js";
import { Results } from "./results.js";
import { Run } from "./run.js";
import { Table } from "./table.js";
import { offerTools, showTools } from "./tools.js";

/** @import {Connection} from "../live/connection.js" */
/** @import {Scene, You} from "../live/types.js" */

/**
 * What page.js lends to the table.
 * @typedef {object} Host
 * @property {any} page the race's code, the player's id and any event
 * @property {any} board the game's rules
 * @property {Connection} connection
 * @property {(frame: object) => void} send tells the player if the frame cannot leave
 * @property {() => void} reconnect
 * @property {() => void} redraw
 * @property {() => void} showConnection
 */

export class TableScreen {
  /** @type {Scene | undefined} */ #scene;
  /** @type {Table | undefined} */ #table;
  /** The player's part of the last state, with the cards that have been turned up since. @type {You | undefined} */ #you;
  /** @type {import("../events/at-table.js").AtTable | undefined} */ #atEvent;
  #lanes = new Lanes();
  #liveBoards = new LiveBoards();

  /** @param {Host} host */
  constructor(host) {
    const { page, board } = (this.host = host);
    this.rules = new Rules(board.rules);
    this.results = new Results(page.code, board.names);
    this.gap = new Gap(page.code);
    this.pause = new Pause(page.code, host.connection, host.redraw);
    showHelp(this.rules, board.sample);
    offerTools(this.#resign);
    offerReactions(host.send);
    setInterval(() => this.#showTime(), 100);
    addEventListener("pagehide", () => this.keep());
    document.addEventListener("visibilitychange", () => document.hidden && this.keep());
    if (page.event) {
      byId("result").hidden = true;
      import("../events/at-table.js").then(({ AtTable }) => {
        this.#atEvent = new AtTable(page.event, host.redraw);
        host.redraw();
      });
    }
  }

  get hasCards() {
    return Boolean(this.#table);
  }

  /** From the countdown until the server has the player's result. */
  get isPlaying() {
    const { race, me } = this.#scene ?? {};
    return Boolean(me && !me.result) && (race?.status === "countdown" || race?.status === "running");
  }

  /** Store the game, so that a reload with no network can go on with it. */
  keep() {
    const { page, board, connection } = this.host;
    const run = this.#table?.run;
    if (!run?.game || !this.#scene || !this.isPlaying) return dropKeptGame(page.code);
    const you = { ...this.#you, seq: run.acked, moves: run.game.log.slice(0, run.acked) };
    const state = { type: "state", race: this.#scene.race, you, connected: [] };
    keepGame({ page: { ...page, event: null }, board, state, clockOffset: connection.now() - Date.now() });
  }

  /** Bring the player's own game into line with the server's. @param {Scene} scene @param {You} you
   * @param {boolean} isNewSocket */
  sync(scene, you, isNewSocket) {
    const { page, board, connection } = this.host;
    [this.#scene, this.#you] = [scene, you];
    const run = this.#table?.run ?? new Run(page.code, page.me, (frame) => connection.send(frame), this.#raceClock);
    this.#table ??= new Table(page.code, this.rules, run, board.base_varies, this.#showOwnGame);
    if (isNewSocket) run.forgetSent();
    this.pause.sync(scene.race, isNewSocket);
    const late = run.sync(this.rules, scene.race, you, Boolean(scene.me?.result));
    if (late) reportLate(late);
    // A copy that outlived the page would be out of date, so there is one only while it may be needed.
    if (connection.online) dropKeptGame(page.code);
  }

  /** @param {Scene} before @param {Scene} after */
  report(before, after) {
    reportNews(before, after, this.#resign);
  }

  /** @param {any} frame @param {Scene} scene */
  receive(frame, scene) {
    this.#frames[frame.type]?.(frame, scene);
  }

  /** @type {Record<string, ((frame: any, scene: Scene) => void) | undefined>} */
  #frames = {
    ack: ({ seq, start }) => {
      const game = this.#table?.run.game;
      const awaited = game?.awaitsCard;
      if (start && this.#you) game?.learn((this.#you.start = start));
      this.#table?.run.acknowledge(seq);
      if (awaited) this.#showOwnGame();
    },
    rejected: ({ seq, reason, message }) => {
      if (reason !== "out_of_order") {
        this.#table?.run.refuse(seq);
        toast(message);
      }
      // Later moves may still be in flight on this socket. A new socket gives a state that they cannot change.
      this.host.reconnect();
    },
    progress: ({ player, seq, home, progress }, scene) => {
      const rival = playerIn(scene, player);
      if (rival && seq >= rival.seq) Object.assign(rival, { seq, home, progress });
      this.host.redraw();
    },
    board: ({ player, position }, scene) => {
      const rival = playerIn(scene, player);
      if (!rival || player === scene.myId || scene.race.status !== "running") return;
      this.#liveBoards.show(this.rules, rival, position);
      if (!scene.me && !this.host.page.event) this.results.show(scene);
    },
    reaction: ({ player, reaction }, scene) => {
      const text = REACTIONS[reaction];
      if (!text || (!preferences.reactions && player !== scene.myId)) return;
      this.#lanes.say(player, text);
      announce(`${playerIn(scene, player)?.label}: ${text}`);
    },
  };

  /** @param {boolean} offline */
  setOffline(offline) {
    if (this.#table) this.#table.hand.offline = offline;
  }

  /** Tells the player what is kept while the connection is lost. Null if there is nothing to say. */
  get offlineText() {
    const run = this.#table?.run;
    const ending = !this.#scene?.me?.result && run?.ending;
    if (ending)
      return ending.result === "won"
        ? gettext("Offline. Your finish is kept.")
        : gettext("Offline. Your resignation is kept.");
    if (run?.game?.awaitsCard) return gettext("Offline. The next card has not arrived.");
    if (!run || run.unsaved <= 0) return null;
    return ngettext("Offline. %(count)s move is kept.", "Offline. %(count)s moves are kept.", run.unsaved);
  }

  /** @param {Scene} scene @param {boolean} isInView */
  show(scene, isInView) {
    this.#scene = scene;
    if (isInView) this.#showAll(scene);
    this.#atEvent?.show(scene);
  }

  /** @param {Scene} scene */
  #showAll(scene) {
    const { race } = scene;
    const { event } = this.host.page;
    if (!event) {
      setText(byId("table-title"), this.rules.data.name);
      setText(byId("table-subtitle"), [seriesName(race), dealName(race)].filter(Boolean).join(" · "));
    }
    const wasCounting = !byId("countdown").hidden;
    byId("countdown").hidden = race.status !== "countdown";
    // The waiting room has just been hidden, and it had the focus.
    if (race.status === "countdown" && !wasCounting) byId("countdown-title").focus({ preventScroll: true });
    const isAtStake = race.rated || race.allows.event || (race.ranked && (race.day || race.allows.duel));
    setText(byId("countdown-note"), isAtStake ? ratedNote(race) : "");

    if (race.status === "finished") this.#liveBoards.clear();
    this.#showOwnGame();
    if (!event) this.results.show(scene);
    this.#showTime();
  }

  /** After the player's move, redraw only what it can have changed. */
  #showOwnGame = () => {
    this.host.showConnection();
    if (!this.#scene) return;
    showTools(this.#scene, this.#table?.run.ending);
    this.pause.show(this.#scene.race, this.isPlaying && this.hasCards && !this.#table?.run.ending);
    this.#table?.show(this.#scene);
    this.#lanes.show(this.#withEvent(this.#scene), this.#table?.standing);
  };

  #showTime() {
    const now = this.host.connection.now();
    if (!this.#scene) return;
    showClock(this.#withEvent(this.#scene), now, this.#table?.run.ending?.ms);
    this.gap.show(this.#scene, this.#table?.standing?.progress, this.#raceClock());
    this.results.showWait(now);
  }

  /** The time on the race's clock, in milliseconds. */
  #raceClock = () => (this.#scene ? readClock(this.#scene.race, this.host.connection.now()) : 0);

  #resign = () => {
    this.#table?.run.resign();
    this.#showOwnGame();
  };

  /** @param {Scene} scene */
  #withEvent(scene) {
    return this.#atEvent?.widen(scene) ?? scene;
  }
}

/** @param {Scene} scene @param {number} id */
const playerIn = (scene, id) => scene.race.players.find((player) => player.id === id);

/** @param {number} count */
function reportLate(count) {
  toast(
    ngettext(
      "%(count)s move arrived after you had finished.",
      "%(count)s moves arrived after you had finished.",
      count,
    ),
  );
}
