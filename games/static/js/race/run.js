/** The player's own run: the game as played here, kept in storage until the server has committed it. */

import { Game } from "../board/game.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { toast } from "../lib/notices.js";
import { keysFrom, load, save } from "../lib/storage.js";

/** @import {Rules} from "../board/rules.js" */
/** @import {Race, You} from "../live/types.js" */

/**
 * What one tab has played, as it is stored. Times are on the race's clock.
 * @typedef {object} Line
 * @property {string[]} moves the whole log
 * @property {(number | null)[]} times when each was made, where that is known
 * @property {number | null} resignedMs
 */

/** Earlier releases stored the moves alone. @param {Line | string[]} stored @returns {Line} */
const lineOf = (stored) => (Array.isArray(stored) ? { moves: stored, times: [], resignedMs: null } : stored);

/** @param {string[]} log @param {string[]} start */
const beginsWith = (log, start) => start.every((entry, index) => entry === log[index]);

/** How many entries of a line are not in the log. @param {string[]} line @param {string[]} log */
function leftOut(line, log) {
  const fork = line.findIndex((entry, index) => entry !== log[index]);
  return fork < 0 ? 0 : line.length - fork;
}

/** A resignation counts as one entry more. @param {Line} one @param {Line} other */
const goesFurther = (one, other) =>
  (one.moves.length - other.moves.length || Number(one.resignedMs !== null) - Number(other.resignedMs !== null)) > 0;

/** @param {number} count */
const reportFork = (count) =>
  toast(
    ngettext(
      "You played on in another tab or on another device. %(count)s unsent move had to go.",
      "You played on in another tab or on another device. %(count)s unsent moves had to go.",
      count,
    ),
  );

export class Run {
  /** Each tab stores under a key of its own, so that none writes over another's moves. */ #ownKey;
  /** @type {Game | null} */ game = null;
  /** How much of the log is committed. */ acked = 0;
  /** How much of it has been sent on the present socket. */ #sent = 0;
  /** From this entry on, the server has refused the log. */ #refusedAt = Infinity;
  /** When each entry of the log was made. @type {Line["times"]} */ #times = [];
  /** A resignation is kept, like a move, until the server has confirmed it. @type {number | null} */ #resignedMs =
    null;
  #resignationSent = false;
  /** @type {(() => void)[]} */ #waiting = [];

  /** @param {string} code @param {number} player @param {(frame: object) => boolean} send
   * @param {() => number} clock the time on the race's clock */
  constructor(code, player, send, clock) {
    this.key = `log.${code}.${player}`;
    this.#ownKey = `${this.key}.${Math.random().toString(36).slice(2)}`;
    this.send = send;
    this.clock = clock;
  }

  get unsaved() {
    return (this.game?.log.length ?? 0) - this.acked;
  }

  /** How and when the run has ended on this page, which the server may not have heard yet.
   * @returns {{result: "won" | "resigned", ms: number} | null} */
  get ending() {
    if (this.game?.won) return { result: "won", ms: this.#times.at(-1) ?? this.clock() };
    return this.#resignedMs === null ? null : { result: "resigned", ms: this.#resignedMs };
  }

  /** @returns {Line} */
  get #line() {
    return { moves: this.game?.log ?? [], times: this.#times, resignedMs: this.#resignedMs };
  }

  /** Merge the server's log with what this browser's tabs have played. Of the lines that continue the server's,
   * the longest is kept, and the player is told if another is dropped.
   * @param {Rules} rules @param {Race} race @param {You} you @param {boolean} over no more moves will be taken
   * @returns {number} how many moves had to go because the game was over */
  sync(rules, race, you, over) {
    this.game?.learn(you.start);
    const refused = this.#refusedAt < Infinity && this.#line.moves.slice(0, this.#refusedAt + 1);
    const lines = [this.#line, ...this.#takeStored()].map((line) =>
      refused && beginsWith(line.moves, refused) ? { ...line, moves: line.moves.slice(0, this.#refusedAt) } : line,
    );
    // Moves already sent on this socket cannot be taken back.
    const onTheirWay = lines[0].moves.slice(0, this.#sent);
    const standing = lines.filter(
      ({ moves }) => !over && beginsWith(moves, you.moves) && beginsWith(moves, onTheirWay),
    );
    const best = standing.reduce((one, other) => (goesFurther(other, one) ? other : one), lineOf(you.moves));
    this.#takeUp(best, () => new Game(rules, you.start, race));
    this.#refusedAt = Infinity;
    this.#sent = Math.min(Math.max(this.#sent, you.seq), best.moves.length);
    this.acknowledge(you.seq);
    this.flush();
    const dropped = Math.max(...lines.map(({ moves }) => leftOut(moves, best.moves)));
    if (over) return dropped;
    if (dropped) reportFork(dropped);
    else if (best.resignedMs === null && lines.some(({ resignedMs }) => resignedMs !== null))
      toast(gettext("You played on in another tab or on another device, so you have not resigned."));
    return 0;
  }

  /** @param {Line} line @param {() => Game} newGame */
  #takeUp({ moves, times, resignedMs }, newGame) {
    if (this.game?.log.length !== moves.length || !beginsWith(this.game.log, moves)) {
      const game = (this.game = newGame());
      moves.every((entry) => !("refusal" in game.play(entry)));
    }
    this.#times = this.game.log.map((_, index) => times[index] ?? null);
    this.#resignedMs = resignedMs;
  }

  /** Remove and return the lines that all tabs have stored. `flush` stores the one that is kept. */
  #takeStored() {
    // The first release kept one log for all tabs, under the bare key.
    const keys = [this.key, ...keysFrom(`${this.key}.`)];
    const lines = keys.map((key) => lineOf(load(key, []))).filter(({ moves }) => Array.isArray(moves));
    for (const key of keys) save(key, null);
    return lines;
  }

  resign() {
    if (!this.ending) this.#resignedMs = this.clock();
    this.flush();
  }

  /** Time and store whatever has been played since the last call, and send it once the browser has drawn it. */
  flush() {
    if (!this.game || (this.unsaved <= 0 && this.#resignedMs === null)) return;
    while (this.#times.length < this.game.log.length) this.#times.push(this.clock());
    save(this.#ownKey, this.#line);
    setTimeout(() => this.#sendUnsent());
  }

  #sendUnsent() {
    const { moves, times, resignedMs } = this.#line;
    for (; this.#sent < moves.length; this.#sent++) {
      const [seq, move, atMs] = [this.#sent + 1, moves[this.#sent], times[this.#sent] ?? undefined];
      // The page reconnects after any rejection, so this socket has never seen one.
      if (!this.send({ type: "move", seq, move, at_ms: atMs, rejections_seen: 0 })) return;
    }
    if (resignedMs !== null && !this.#resignationSent)
      this.#resignationSent = this.send({ type: "resign", at_ms: resignedMs });
  }

  /** @param {number} seq */
  acknowledge(seq) {
    this.acked = Math.max(this.acked, seq);
    if (this.unsaved > 0) return;
    if (this.#resignedMs === null) save(this.#ownKey, null);
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  /** Give up an entry, and those after it, at the next sync. @param {number} seq */
  refuse(seq) {
    this.#refusedAt = Math.min(this.#refusedAt, seq - 1);
  }

  /** On a new socket, only the next sync says what the server has. */
  forgetSent() {
    this.#sent = this.acked = 0;
    this.#resignationSent = false;
  }

  /** Resolves once the server has every move. @returns {Promise<void>} */
  saved() {
    return new Promise((resolve) => (this.unsaved > 0 ? this.#waiting.push(resolve) : resolve()));
  }
}
