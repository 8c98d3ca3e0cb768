/** The player's own run: the game as played here, kept in storage until the server has committed it. */

import { Game } from "../board/game.js";
import { ngettext } from "../lib/i18n.js";
import { toast } from "../lib/notices.js";
import { keysFrom, load, save } from "../lib/storage.js";

/** @import {Rules} from "../board/rules.js" */
/** @import {Race, You} from "./types.js" */

/** @param {string[]} log @param {string[]} start */
const beginsWith = (log, start) => start.every((entry, index) => entry === log[index]);

/** How many entries of a line are not in the log. @param {string[]} line @param {string[]} log */
function leftOut(line, log) {
  const fork = line.findIndex((entry, index) => entry !== log[index]);
  return fork < 0 ? 0 : line.length - fork;
}

/** @param {number} count */
const reportFork = (count) =>
  toast(
    ngettext(
      "Your game went on in another tab or on another device. %(count)s unsent move had to go.",
      "Your game went on in another tab or on another device. %(count)s unsent moves had to go.",
      count,
    ),
  );

export class Run {
  /** Each tab stores under a key of its own, so that none writes over another's moves. */ #ownKey;
  /** @type {Game | null} */ game = null;
  /** How much of the log is committed. */ acked = 0;
  /** How much of it has left on the present socket. */ #sent = 0;
  /** From this entry on, the server has refused the log. */ #refusedAt = Infinity;
  /** @type {(() => void)[]} */ #waiting = [];

  /** @param {string} code @param {number} player @param {(frame: object) => boolean} send */
  constructor(code, player, send) {
    this.key = `log.${code}.${player}`;
    this.#ownKey = `${this.key}.${Math.random().toString(36).slice(2)}`;
    this.send = send;
  }

  get unsaved() {
    return (this.game?.log.length ?? 0) - this.acked;
  }

  /** Join the committed log to what this browser's tabs have played. Of the lines that carry on from the server's,
   * the longest stands, and the player is told of any other.
   * @param {Rules} rules @param {Race} race @param {You} you @param {boolean} over no more moves will be taken
   * @returns {number} how many moves had to go because the game was over */
  sync(rules, race, you, over) {
    this.game?.learn(you.start);
    const played = this.game?.log ?? [];
    const refused = this.#refusedAt < Infinity && played.slice(0, this.#refusedAt + 1);
    const lines = [played, ...this.#takeStored()].map((line) =>
      refused && beginsWith(line, refused) ? line.slice(0, this.#refusedAt) : line,
    );
    // Moves that have left on this socket cannot be called back.
    const onTheirWay = lines[0].slice(0, this.#sent);
    const standing = lines.filter((line) => !over && beginsWith(line, you.moves) && beginsWith(line, onTheirWay));
    const log = standing.reduce((best, line) => (line.length > best.length ? line : best), you.moves);
    if (this.game?.log.length !== log.length || !beginsWith(this.game.log, log)) {
      const game = new Game(rules, you.start, race);
      log.every((entry) => !("refusal" in game.play(entry)));
      this.game = game;
    }
    this.#refusedAt = Infinity;
    this.#sent = Math.min(Math.max(this.#sent, you.seq), log.length);
    this.acknowledge(you.seq);
    this.flush();
    const dropped = Math.max(...lines.map((line) => leftOut(line, log)));
    if (dropped && !over) reportFork(dropped);
    return over ? dropped : 0;
  }

  /** Every tab's stored log, closed or open. What still stands is stored again by `flush`. @returns {string[][]} */
  #takeStored() {
    // Earlier versions kept one log for all tabs, under the bare key.
    const keys = [this.key, ...keysFrom(`${this.key}.`)];
    const lines = keys.map((key) => load(key, null)).filter(Array.isArray);
    for (const key of keys) save(key, null);
    return lines;
  }

  /** Store whatever has been played since the last call, and send it once the browser has drawn it. */
  flush() {
    if (!this.game || this.unsaved <= 0) return;
    save(this.#ownKey, this.game.log);
    setTimeout(() => this.#sendUnsent());
  }

  #sendUnsent() {
    const log = this.game?.log ?? [];
    // The page leaves a socket at its first rejection, so it wants no move taken after one.
    const frame = (/** @type {number} */ seq) => ({ type: "move", seq, move: log[seq - 1], rejections_seen: 0 });
    while (this.#sent < log.length && this.send(frame(this.#sent + 1))) this.#sent++;
  }

  /** @param {number} seq */
  acknowledge(seq) {
    this.acked = Math.max(this.acked, seq);
    if (this.unsaved > 0) return;
    save(this.#ownKey, null);
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  /** Give up an entry, and those after it, at the next sync. @param {number} seq */
  refuse(seq) {
    this.#refusedAt = Math.min(this.#refusedAt, seq - 1);
  }

  /** On a new socket, only the next sync says what the server has. */
  forgetSent() {
    this.#sent = this.acked = 0;
  }

  /** Resolves once the server has every move. @returns {Promise<void>} */
  saved() {
    return new Promise((resolve) => (this.unsaved > 0 ? this.#waiting.push(resolve) : resolve()));
  }
}
