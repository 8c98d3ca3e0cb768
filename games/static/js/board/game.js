/** One player's game, with no drawing and no input. It mirrors `games/rules/game.py`. */

import { gettext } from "../lib/i18n.js";
import { HOME, cardsAt, cardsHome, idOf, isCell, isPile, isUnknown, slotOf, tagged } from "./cards.js";
import { progress } from "./progress.js";

/** @import {Position} from "./cards.js" */
/** @import {Played, Refused, Rules} from "./rules.js" */

export class Game {
  /** The position before the last move. @type {Position | undefined} */ #before;
  /** The moves that led to this position. @type {string[]} */ #line = [];
  /** What the last entry did. @type {Played | undefined} */ last;

  /** The table asks for these many times a second. @type {{position?: Position, progress?: number, isBlocked?: boolean}} */
  #judged = {};

  /** @param {Rules} rules @param {Position} start */
  constructor(rules, start, { autoplay = true, undo = true } = {}) {
    this.rules = rules;
    this.start = tagged(start);
    this.autoplay = autoplay;
    this.undo = undo;
    this.position = this.start;
    /** @type {string[]} */
    this.log = [];
    /** The positions that undo goes back through. @type {Position[]} */
    this.earlier = [];
    /** The moves that redo plays again, the next one last. @type {string[]} */
    this.undone = [];
  }

  get won() {
    return cardsHome(this.position) === this.rules.data.goal;
  }

  get #judgement() {
    if (this.#judged.position !== this.position) this.#judged = { position: this.position };
    return this.#judged;
  }

  get progress() {
    return (this.#judgement.progress ??= progress(this.rules, this.start, this.position));
  }

  /** The last move has turned up a card that has not arrived, so what follows from it is not known yet. */
  get awaitsCard() {
    return this.position.piles.some((pile) => isUnknown(pile.at(-1) ?? ""));
  }

  get status() {
    if (this.won) return "won";
    this.#judgement.isBlocked ??= !this.awaitsCard && this.rules.isBlocked(this.position, this.autoplay);
    return this.#judgement.isBlocked ? "blocked" : "playing";
  }

  /** Log a move, `undo` or `restart`. A refusal changes nothing. @param {string} entry @returns {Played | Refused} */
  play(entry) {
    if (this.won) return { refusal: this.rules.data.refusals.already_won };
    const takesBack = entry === "undo" || entry === "restart";
    if (!takesBack && this.awaitsCard) return { refusal: gettext("The next card has not arrived yet") };
    const outcome = takesBack ? this.#takeBack(entry) : this.rules.play(this.position, entry, this.autoplay);
    if ("refusal" in outcome) return outcome;
    if (this.undo && !takesBack) this.earlier.push(this.position);
    [this.#before, this.position, this.last] = [this.position, outcome.position, outcome];
    this.log.push(entry);
    this.#keepForRedo(entry);
    return outcome;
  }

  /** @param {string} entry */
  #keepForRedo(entry) {
    if (entry === "restart") [this.#line, this.undone] = [[], []];
    else if (entry === "undo") this.undone.push(...this.#line.splice(-1));
    else {
      this.#line.push(entry);
      if (this.undone.pop() !== entry) this.undone = [];
    }
  }

  /** Learn newly revealed cards from the server's deal, and finish a move that was waiting for one.
   * @param {Position} start */
  learn(start) {
    if (!start.down) return;
    const [awaited, atDeal] = [this.awaitsCard, this.position === this.start];
    this.start = withFaces(this.start, tagged(start));
    this.position = atDeal ? this.start : withFaces(this.position, this.start);
    if (!awaited || !this.#before) return;
    const again = this.rules.play(withFaces(this.#before, this.start), this.log[this.log.length - 1], this.autoplay);
    if ("position" in again) [this.position, this.last] = [again.position, again];
  }

  /** The move from a source to a target. For an empty pile, the touched card sets how many cards go.
   * @param {string} source @param {string} target @param {string | null} card */
  moveFor(source, target, card = null) {
    const { position, rules } = this;
    const move = `${source}-${target}`;
    if (!card || !rules.data.splits_runs) return move;
    const cards = cardsAt(position, source);
    const count = cards.length - cards.indexOf(card);
    const usual = rules.carried(position, move).length;
    const intoSpace = isPile(target) && !cardsAt(position, target).length;
    return count === usual || (count < usual && !intoSpace) || (count === 1 && !usual) ? move : `${move}:${count}`;
  }

  /** The legal targets from a place; with a card, only those whose move would carry it.
   * @param {string} source @param {string | null} card */
  targets(source, card = null) {
    const { position, rules } = this;
    const carries = (/** @type {string} */ target) =>
      !card || rules.carried(position, this.moveFor(source, target, card)).includes(card);
    return rules.targets(position, source).filter(carries);
  }

  /** Where to send a card: home, else a pile (best if it forms a run), else a free cell or an empty pile.
   * @param {string} source @param {string | null} card */
  bestTarget(source, card = null) {
    const { position, rules } = this;
    const { piles } = position;
    // Prefer a cell to an empty pile that takes any card, but use up an empty pile that takes only some.
    const spaceCost = rules.data.space_rules.length ? 3 : 5;
    const cost = (/** @type {string} */ target) => {
      if (target === HOME) return 0;
      if (isCell(target)) return 4;
      const [onto, [lead]] = [cardsAt(position, target).at(-1), rules.carried(position, `${source}-${target}`)];
      // Among equal targets take the next to the right, so that repeated taps cycle through them.
      const steps =
        rules.data.one_tap && isPile(source) ? (slotOf(target) - slotOf(source) + piles.length) % piles.length : 0;
      // Prefer a move that starts at the touched card to one that takes a longer run.
      const other = card && rules.data.splits_runs && onto && lead !== card;
      return (other ? 2.5 : onto ? (rules.joins(lead, onto) ? 1 : 1.5) : spaceCost) + steps / piles.length / 2;
    };
    return this.targets(source, card)
      .filter((target) => !rules.onlyShiftsPile(position, this.moveFor(source, target, card)))
      .sort((one, other) => cost(one) - cost(other))
      .at(0);
  }

  /** @param {string} entry @returns {Played | Refused} */
  #takeBack(entry) {
    const { refusals } = this.rules.data;
    if (!this.undo) return { refusal: refusals.undo_off };
    if (entry === "restart") this.earlier = [];
    const position = entry === "restart" ? this.start : this.earlier.pop();
    if (!position) return { refusal: refusals.nothing_to_undo };
    // With nothing left to undo the game is at the deal.
    return { position: this.earlier.length ? withFaces(position, this.start) : this.start, cards: [], followers: [] };
  }
}

/** A position, with its unknown faces filled in from another.
 * @param {Position} position @param {Position} known @returns {Position} */
function withFaces(position, known) {
  if (!position.stock) return position;
  const cards = new Map([...known.piles.flat(), ...(known.stock ?? [])].map((card) => [idOf(card), card]));
  const show = (/** @type {string} */ card) => (isUnknown(card) && cards.get(idOf(card))) || card;
  return { ...position, piles: position.piles.map((pile) => pile.map(show)), stock: position.stock.map(show) };
}
