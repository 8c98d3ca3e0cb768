/** One board's whole game, ready to be shown at any entry. */

import { describeEntry } from "../board/speech.js";
import { gettext } from "../lib/i18n.js";

/** @import {Game} from "../board/game.js" */
/** @import {Played} from "../board/rules.js" */
/** @import {Mark} from "./types.js" */

export class Track {
  /** What the study found, once it has come. @type {Mark[]} */ marks = [];

  /** @param {string} name @param {Game} game at the deal @param {string[]} moves @param {number[]} times */
  constructor(name, game, moves, times) {
    this.name = name;
    this.moves = moves;
    this.times = times;
    /** The deal, then the outcome of each entry. @type {Played[]} */
    this.frames = [{ position: game.position, cards: [], followers: [] }];
    /** At each frame. */
    this.progress = [game.progress];
    for (const move of moves) {
      const played = game.play(move);
      if ("refusal" in played) throw new Error(`${move}: ${played.refusal}`);
      this.frames.push(played);
      this.progress.push(game.progress);
    }
  }

  /** How many entries had been made by a time. @param {number} time */
  seqAt(time) {
    return this.times.findLastIndex((each) => each <= time) + 1;
  }

  /** @param {number} seq */
  timeOf(seq) {
    return this.times[seq - 1] ?? 0;
  }

  /** @param {number} seq */
  describe(seq) {
    return seq ? describeEntry(this.moves[seq - 1], this.frames[seq]) : gettext("The deal");
  }

  /** The moves up to an entry that no undo or restart had taken back. @param {number} seq */
  standingLine(seq) {
    /** @type {string[]} */
    const line = [];
    for (const move of this.moves.slice(0, seq)) {
      if (move === "restart") line.length = 0;
      else if (move === "undo") line.pop();
      else line.push(move);
    }
    return line;
  }
}
