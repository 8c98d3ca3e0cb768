/** A playable lesson, in a dialog of its own, with no clock. */

import { Game } from "../board/game.js";
import { Hand } from "../board/hand.js";
import { focusTable, listenToKeyboard } from "../board/keyboard.js";
import { listenToPointer } from "../board/pointer.js";
import { Rules } from "../board/rules.js";
import { describeMoveIn } from "../board/speech.js";
import { BoardView } from "../board/view.js";
import { byId, dialogById, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { toast } from "../lib/notices.js";
import { playSound } from "../lib/sound.js";

/** @import {Position} from "../board/cards.js" */
/** @import {RulesData} from "../board/rules.js" */
/**
 * @typedef {object} LessonData
 * @property {RulesData} rules
 * @property {Position} start
 * @property {{move: string, text: string}[]} steps
 * @property {string} summary
 */

const TAKE_BACK_AFTER_MS = 450;
// Room for a whole game's piles would make the cards needlessly small.
const PILE_GROWTH = 2;

/** Any free cell is as good as the one that the lesson names. @param {string} move */
const gistOf = (move) => move.replace(/-[a-g]$/, "-cell");

export class Lesson {
  #step = 0;
  #timer = 0;

  /** @param {LessonData} data @param {() => void} onLearned */
  constructor(data, onLearned) {
    this.data = data;
    this.onLearned = onLearned;
    this.rules = new Rules(data.rules);
    this.game = new Game(this.rules, data.start);
    const tallest = Math.max(...data.start.piles.map((pile) => pile.length)) + PILE_GROWTH;
    this.view = new BoardView(byId("lesson-board"), this.rules, { interactive: true, tallest });
    byId("lesson").style.setProperty("--piles", String(data.start.piles.length));
    this.hand = new Hand(this.view, (entry) => this.#judge(entry));
    listenToPointer(this.hand);
    listenToKeyboard(this.hand);
    dialogById("lesson").addEventListener("close", () => {
      clearTimeout(this.#timer);
      if (!dialogById("lesson").open) this.hand.setGame(null);
    });
  }

  open() {
    dialogById("lesson").showModal();
    this.#step = 0;
    this.#ask();
    focusTable(this.view);
  }

  /** Lay out the present step afresh, whatever was played since it began. */
  #ask() {
    const { steps, start } = this.data;
    const { move, text } = steps[this.#step];
    this.game = new Game(this.rules, start, { autoplay: false, undo: false });
    for (const step of steps.slice(0, this.#step)) this.game.play(step.move);
    this.game.autoplay = this.#step === steps.length - 1;
    this.hand.setGame(this.game);
    this.view.show(this.game.position);
    this.view.hint(move);
    const how = this.hand.playsOnOneTap
      ? gettext("Tap it, or drag it.")
      : gettext("Drag it, or tap it and then its place.");
    setText(byId("lesson-text"), this.#step ? text : `${text} ${how}`);
    setText(byId("lesson-move"), describeMoveIn(this.rules, this.game.position, move));
    setText(byId("lesson-step"), `${this.#step + 1} / ${steps.length}`);
    byId("lesson-done").hidden = true;
  }

  /** @param {string} entry */
  #judge(entry) {
    const { steps } = this.data;
    const { move } = steps[this.#step];
    if (this.game.won) return this.#finish();
    if (gistOf(entry) === gistOf(move)) {
      this.#step++;
      return this.#ask();
    }
    toast(gettext("That is allowed, but try the move in blue."));
    this.hand.setGame(null);
    this.#timer = setTimeout(() => this.#ask(), TAKE_BACK_AFTER_MS);
  }

  #finish() {
    this.hand.setGame(null);
    setText(byId("lesson-text"), `${gettext("That is all there is to it.")} ${this.data.summary}`);
    setText(byId("lesson-move"), "");
    byId("lesson-done").hidden = false;
    byId("lesson-done").focus();
    playSound("win");
    this.onLearned();
  }
}
