/** The player's hand: which cards are picked up, and what putting them down does. Pointer and keyboard share it. */

import { afterFrame } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { announce, toast } from "../lib/notices.js";
import { playSound } from "../lib/sound.js";
import { HOME, cardsAt, isCell } from "./cards.js";
import { cardName, describeEntry, describeTargets } from "./speech.js";

/** @import {Game} from "./game.js" */
/** @import {BoardView} from "./view.js" */

const COVERED = gettext("That card is covered");

export class Hand {
  /** The game being played; null locks the board. @type {Game | null} */ game = null;
  /** @type {string | null} */ source = null;
  /** The card that was touched, which any move must carry. Keys name only a place. @type {string | null} */ card =
    null;
  /** @type {string[]} */ targets = [];

  /** @param {BoardView} view @param {(entry: string) => void} onPlayed called once an entry is in the game's log */
  constructor(view, onPlayed) {
    this.view = view;
    this.onPlayed = onPlayed;
  }

  /** @param {Game | null} game */
  setGame(game) {
    if (game === this.game) return;
    this.drop();
    this.view.hint(null);
    this.game = game;
  }

  /** Whether a card lies under others that it cannot move with. @param {string} place @param {string | null} card */
  isCovered(place, card) {
    const { game } = this;
    if (!game || !card || place === HOME) return false;
    return cardsAt(game.position, place).includes(card) && !game.rules.movableRun(game.position, place).includes(card);
  }

  /** Pick up the cards that can move from a place.
   * @param {string} place @param {{quiet?: boolean, card?: string | null}} [options] @returns {string[]} */
  pick(place, { quiet = false, card = null } = {}) {
    if (this.isCovered(place, card)) {
      this.#refuse(COVERED);
      return [];
    }
    const { game } = this;
    const cards = game && place !== HOME ? game.rules.movableRun(game.position, place) : [];
    if (!game || !cards.length) {
      this.drop();
      return [];
    }
    this.source = place;
    this.card = card;
    this.view.deck.hurry(place);
    this.view.deck.lift(cards);
    this.targets = game.targets(place, card);
    this.view.mark("chosen", { cards, targets: this.targets });
    if (!quiet) {
      const values = { cards: cards.map(cardName).join(", "), places: describeTargets(this.targets) };
      const text = this.targets.length
        ? gettext("%(cards)s: can go to %(places)s", values)
        : gettext("%(cards)s: no move", values);
      afterFrame(() => announce(text));
    }
    return cards;
  }

  drop() {
    this.source = this.card = null;
    this.targets = [];
    this.view.mark("chosen", {});
    this.view.mark("aimed", {});
    this.view.release();
  }

  /** A tap or a key on a place: the first picks up, the second puts down.
   * @param {string} place @param {string | null} card the card that was tapped */
  choose(place, card = null) {
    const { source, game } = this;
    if (source === place && (!card || !this.card || card === this.card)) return this.drop();
    const holdsCards = game && place !== HOME && cardsAt(game.position, place).length > 0;
    const changedMind = card && holdsCards && !this.targets.includes(place) && !this.isCovered(place, card);
    if (!source || source === place || changedMind) this.pick(place, { card });
    // After a refused key the player most likely wants that place's card.
    else if (!this.put(place) && holdsCards && !card) this.pick(place, { quiet: true });
  }

  /** Put down what is picked up, or say why it cannot go there. @param {string} target */
  put(target) {
    const { game, source, card } = this;
    if (!game || !source) return false;
    if (!card || this.targets.includes(target) || card === cardsAt(game.position, source).at(-1)) {
      return this.play(`${source}-${target}`);
    }
    // The rules would move, or speak of, a card further down the run.
    if (target === HOME) this.#refuse(COVERED);
    else if (isCell(target)) this.#refuse(game.rules.data.refusals.cell_taken);
    else this.#refuse(game.rules.objection(card, cardsAt(game.position, target).at(-1)) ?? COVERED);
    return false;
  }

  /** Send a card home, or to the best free place. @param {string} place @param {string | null} card */
  send(place, card = null) {
    if (!this.game || place === HOME || !cardsAt(this.game.position, place).length) return;
    const target = this.game.bestTarget(place, card);
    if (target) this.play(`${place}-${target}`);
    else this.#refuse(this.isCovered(place, card) ? COVERED : gettext("That card has nowhere to go"));
  }

  /** Play a move, `undo` or `restart`, and draw it at once. @param {string} entry */
  play(entry) {
    if (!this.game) return false;
    const outcome = this.game.play(entry);
    if ("refusal" in outcome) {
      this.#refuse(outcome.refusal);
      return false;
    }
    this.view.deck.letGo();
    this.view.show(outcome.position, outcome);
    this.view.hint(null);
    this.drop();
    afterFrame(() => {
      playSound(entry.endsWith(`-${HOME}`) || outcome.followers.length ? "home" : "move");
      announce(describeEntry(entry, outcome));
    });
    this.onPlayed(entry);
    return true;
  }

  /** @param {string} reason */
  #refuse(reason) {
    this.drop();
    playSound("refuse");
    toast(reason);
  }
}
