/** The player's side of the table: their board, its buttons, and what it says about their game. */

import { cardsHome, samePosition } from "../board/cards.js";
import { playCascade } from "../board/cascade.js";
import { Hand } from "../board/hand.js";
import { focusTable, listenToKeyboard } from "../board/keyboard.js";
import { listenToPointer } from "../board/pointer.js";
import { describeArrived } from "../board/speech.js";
import { BoardView, lookFor } from "../board/view.js";
import { afterFrame, byId, dialogById, reducedMotion, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { announce } from "../lib/notices.js";
import { playSound } from "../lib/sound.js";
import { offerAssistance } from "./assistance.js";
import { hideBanner, showBanner } from "../live/banner.js";

/** @import {Rules} from "../board/rules.js" */
/** @import {Run} from "./run.js" */
/** @import {Scene} from "../live/types.js" */

export class Table {
  #wasPlaying = false;

  /** @param {string} code @param {Rules} rules @param {Run} run @param {boolean} showsBase @param {() => void} onPlayed */
  constructor(code, rules, run, showsBase, onPlayed) {
    this.run = run;
    this.showsBase = showsBase;
    this.view = new BoardView(byId("board"), rules, { interactive: true });
    this.hand = new Hand(this.view, () => {
      run.flush();
      hideBanner();
      afterFrame(onPlayed);
    });
    listenToPointer(this.hand);
    listenToKeyboard(this.hand);
    offerAssistance(code, this.hand, run);
    byId("banner").addEventListener("click", () => byId("banner").hidden && focusTable(this.view));
    byId("undo").addEventListener("click", () => this.hand.whenReady(() => this.hand.play("undo")));
    byId("redo").addEventListener("click", () => this.hand.whenReady(() => this.hand.redo()));
    byId("restart-now").addEventListener("click", () => this.hand.play("restart"));
  }

  /** Cards home and progress, including moves that the server has not acked yet. */
  get standing() {
    const { game } = this.run;
    return game ? { home: cardsHome(game.position), progress: game.progress } : {};
  }

  /** @param {Scene} scene */
  show({ race, me }) {
    const { game } = this.run;
    if (!game) return;
    const playing = race.status === "running" && !race.paused_at && !me?.result && !this.run.ending;
    if (!this.view.position || !samePosition(this.view.position, game.position)) {
      const arrived = this.view.position && describeArrived(this.view.position, game.position);
      if (arrived) afterFrame(() => announce(arrived));
      this.view.show(game.position, game.last?.position === game.position ? game.last : {});
      hideBanner();
    }
    this.hand.setGame(playing ? game : null);
    if (game.won && this.#wasPlaying) this.#celebrate();
    byId("board").inert = !playing;
    if (playing && !this.#wasPlaying) focusTable(this.view);
    this.#wasPlaying = playing;

    byId("base-rank").hidden = !this.showsBase;
    setText(byId("base-rank"), gettext("Base %(rank)s", { rank: game.position.base.replace("T", "10") }));
    byId("undo").toggleAttribute("disabled", !playing || !game.earlier.length);
    byId("redo").toggleAttribute("disabled", !playing || !game.undone.length);
    byId("restart").toggleAttribute("disabled", !playing || game.position === game.start);
    if (!playing) {
      hideBanner();
      dialogById("confirm-restart").close();
      if (!race.paused_at) dialogById("confirm-resign").close();
    } else if (game.undo && game.status === "blocked" && byId("banner").hidden)
      this.#offerWaysOut(game.earlier.length > 0);
    this.hand.resume();
  }

  /** @param {boolean} canUndo */
  #offerWaysOut(canUndo) {
    /** @type {[string, () => void][]} */
    const choices = [
      [gettext("Undo"), () => this.hand.play("undo")],
      [gettext("Restart"), () => this.hand.play("restart")],
      [gettext("Resign"), () => dialogById("confirm-resign").showModal()],
    ];
    showBanner(gettext("No moves left"), canUndo ? choices : choices.slice(2));
  }

  async #celebrate() {
    playSound("win");
    const { element, deck, layout } = this.view;
    if (!layout || reducedMotion()) return;
    // The result and the live boards would cover the cascade, so they wait for it.
    const { classList } = byId("table");
    classList.add("celebrating");
    await playCascade(element, deck.spots, layout, lookFor(layout), deck.landed()).finally(() =>
      classList.remove("celebrating"),
    );
  }
}
