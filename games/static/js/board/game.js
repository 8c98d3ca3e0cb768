/** One player's game, with no drawing and no input. It mirrors `games/rules/game.py`. */

import { DECK, HOME, cardsAt, cardsHome, isCell } from "./cards.js";

/** @import {Position} from "./cards.js" */
/** @import {Played, Refused, Rules} from "./rules.js" */

export class Game {
  /** @param {Rules} rules @param {Position} start */
  constructor(rules, start, { autoplay = true, undo = true } = {}) {
    this.rules = rules;
    this.start = start;
    this.autoplay = autoplay;
    this.undo = undo;
    this.position = start;
    /** @type {string[]} */
    this.log = [];
    /** The positions that undo goes back through. @type {Position[]} */
    this.earlier = [];
  }

  get won() {
    return cardsHome(this.position) === DECK.length;
  }

  get status() {
    if (this.won) return "won";
    return this.rules.isBlocked(this.position) ? "blocked" : "playing";
  }

  /** Log a move, `undo` or `restart`. A refusal changes nothing. @param {string} entry @returns {Played | Refused} */
  play(entry) {
    if (this.won) return { refusal: this.rules.data.refusals.already_won };
    const takesBack = entry === "undo" || entry === "restart";
    const outcome = takesBack ? this.#takeBack(entry) : this.rules.play(this.position, entry, this.autoplay);
    if ("refusal" in outcome) return outcome;
    if (this.undo && !takesBack) this.earlier.push(this.position);
    this.position = outcome.position;
    this.log.push(entry);
    return outcome;
  }

  /** The legal targets from a place; with a card, only those that it would go to as well.
   * @param {string} source @param {string | null} card */
  targets(source, card = null) {
    const { position, rules } = this;
    const targets = rules.targets(position, source);
    return card ? targets.filter((target) => rules.fitting(position, source, target).includes(card)) : targets;
  }

  /** Where a double tap sends a card: home, else onto a pile, else to the cheapest free place.
   * @param {string} source @param {string | null} card */
  bestTarget(source, card = null) {
    const { position, rules } = this;
    // A space that takes any card is worth more than a cell; one that takes few is there to be used.
    const spaceCost = rules.data.space_rules.length ? 2 : 4;
    const cost = (/** @type {string} */ target) => {
      if (target === HOME) return 0;
      if (isCell(target)) return 3;
      return cardsAt(position, target).length ? 1 : spaceCost;
    };
    return this.targets(source, card)
      .filter((target) => !rules.onlyShiftsPile(position, source, target))
      .sort((one, other) => cost(one) - cost(other))
      .at(0);
  }

  /** @param {string} entry @returns {Played | Refused} */
  #takeBack(entry) {
    const { refusals } = this.rules.data;
    if (!this.undo) return { refusal: refusals.undo_off };
    if (entry === "restart") this.earlier = [];
    const position = entry === "restart" ? this.start : this.earlier.pop();
    return position ? { position, cards: [], followers: [] } : { refusal: refusals.nothing_to_undo };
  }
}
