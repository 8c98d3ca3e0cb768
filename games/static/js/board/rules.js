/** Interprets a game's rules as `games/rules/export.py` gives them. It mirrors `games/rules/play.py`. */

import {
  DECK,
  DRAW,
  HOME,
  SUITS,
  WASTE,
  cardAtHeight,
  cardsAt,
  cardsHome,
  faceOf,
  faceUpAt,
  foundationPlace,
  isCell,
  isFoundation,
  isPile,
  neededCards,
  partsOf,
  placesOf,
  slotOf,
} from "./cards.js";
import { draw, passes, transfer } from "./transfer.js";

/** @import {Position} from "./cards.js" */
/** @import {Stock} from "./transfer.js" */
/** @typedef {{message: string, allows: Record<string, number>}} BuildRule */
/**
 * @typedef {object} RulesData
 * @property {string} key
 * @property {string} name
 * @property {string[]} guide
 * @property {number} goal
 * @property {string[]} suits
 * @property {boolean} hides_cards
 * @property {boolean} one_tap
 * @property {number} longest_run
 * @property {"unlimited" | "cells" | "cells-and-piles"} run_room
 * @property {boolean} splits_runs
 * @property {boolean} whole_suits
 * @property {boolean} leaves_home
 * @property {Stock | null} stock
 * @property {number} autoplay_lead
 * @property {boolean} autoplays_waste
 * @property {BuildRule[]} build_rules
 * @property {BuildRule[] | null} run_rules
 * @property {{message: string, allows: string[]}[]} space_rules
 * @property {Record<string, number>} work
 * @property {Record<string, string>} refusals
 */
/** @typedef {{refusal: string}} Refused */
/** @typedef {{position: Position, cards: string[], followers: string[]}} Played `followers` went home by themselves */

const BIT = Object.fromEntries(DECK.map((card, index) => [card, 2 ** index]));
const NOTATION = /^(?:\d+|[a-hw]|h[cdhs])-(?:\d+|[a-h])(?::[1-9]\d*)?$/;
const [MOST_PILES, MOST_CARDS] = [52, 104];

/** The first rule that forbids it; all forbid an unknown card. It divides, since bit operators stop at 32 bits.
 * @param {BuildRule[]} rules @param {string} card @param {string} onto */
const broken = (rules, card, onto) =>
  rules.find((rule) => Math.floor(rule.allows[faceOf(card)] / BIT[faceOf(onto)]) % 2 !== 1);

export class Rules {
  /** @param {RulesData} data */
  constructor(data) {
    this.data = data;
    this.hasWaste = data.stock?.onto === "waste";
  }

  /** The first rule against putting `card` on `onto`, which is undefined for an empty pile.
   * @param {string} card @param {string | undefined} onto */
  objection(card, onto) {
    if (!onto) return this.data.space_rules.find((rule) => !rule.allows.includes(faceOf(card)))?.message;
    return broken(this.data.build_rules, card, onto)?.message;
  }

  /** Whether a card forms a run with the one under it. @param {string} card @param {string} onto */
  joins(card, onto) {
    return !broken(this.data.run_rules ?? this.data.build_rules, card, onto);
  }

  /** How many of these face-up cards form a run at the top. @param {string[]} pile */
  builtLength(pile) {
    let length = Math.min(1, pile.length);
    while (length < pile.length && this.joins(pile[pile.length - length], pile[pile.length - length - 1])) length++;
    return length;
  }

  /** The longest run that can be lifted. There may not be room to move it.
   * @param {Position} position @param {string} source */
  movableRun(position, source) {
    const cards = faceUpAt(position, source);
    if (!isPile(source)) return cards.slice(-1);
    return cards.slice(cards.length - Math.min(this.builtLength(cards), this.data.longest_run));
  }

  /** How many cards the target can take, the most first.
   * @param {Position} position @param {string} source @param {string} target */
  counts(position, source, target, run = this.movableRun(position, source)) {
    if (!run.length || source === target) return [];
    if (target === HOME) return this.needed(position).includes(faceOf(run[run.length - 1])) ? [1] : [];
    const onto = cardsAt(position, target).at(-1);
    if (isCell(target)) return !isCell(source) && !onto ? [1] : [];
    const room = this.#room(position, target);
    const counts = run.flatMap((card, start) => (this.objection(card, onto) ? [] : run.length - start));
    return counts.filter((count) => count <= room).slice(0, this.data.splits_runs ? undefined : 1);
  }

  /** The cards that a move would carry; none when it is illegal. @param {Position} position @param {string} move */
  carried(position, move) {
    const [source, target, count] = partsOf(move);
    const run = this.movableRun(position, source);
    const counts = this.counts(position, source, target, run);
    return counts.includes(count || counts[0]) ? run.slice(-(count || counts[0])) : [];
  }

  /** The faces that home takes next, one at a time. @param {Position} position */
  needed(position) {
    return this.data.whole_suits ? [] : neededCards(position);
  }

  /** @param {Position} position @param {string} source */
  targets(position, source) {
    const run = this.movableRun(position, source);
    return [HOME, ...placesOf(position)].filter((target) => this.counts(position, source, target, run).length);
  }

  /** The foundations whose card may leave. @param {Position} position @param {boolean} autoplay */
  openFoundations(position, autoplay) {
    const stays = (/** @type {string} */ suit) =>
      autoplay && position.foundations[suit] - 1 <= this.#highestSafe(position);
    return SUITS.filter((suit) => this.data.leaves_home && !stays(suit)).map(foundationPlace);
  }

  /** A move has a count only if it takes fewer cards than it could. @param {Position} position */
  legalMoves(position, autoplay = false) {
    const moves = this.#sources(position, autoplay).flatMap((source) =>
      this.targets(position, source).flatMap((target) =>
        this.counts(position, source, target).map((count, fewer) => `${source}-${target}${fewer ? `:${count}` : ""}`),
      ),
    );
    return this.data.stock && !this.#drawRefusal(position) ? [...moves, DRAW] : moves;
  }

  /** Whether a move only shifts a whole pile to an empty one. @param {Position} position @param {string} move */
  onlyShiftsPile(position, move) {
    const [source, target] = partsOf(move);
    if (!isPile(source) || !isPile(target) || cardsAt(position, target).length) return false;
    return this.carried(position, move).length === cardsAt(position, source).length;
  }

  /** @param {Position} position */
  isBlocked(position, autoplay = false) {
    const { stock, goal } = this.data;
    if (cardsHome(position) === goal) return false;
    if (stock && !this.hasWaste && !this.#drawRefusal(position)) return false;
    const stuck = (/** @type {Position} */ at, /** @type {string} */ source) =>
      this.targets(at, source).every((target) =>
        this.counts(at, source, target).every((count) => this.onlyShiftsPile(at, `${source}-${target}:${count}`)),
      );
    if (!this.#sources(position, autoplay).every((source) => stuck(position, source))) return false;
    return !stock || !this.hasWaste || passes(stock, position).every((turned) => stuck(turned, WASTE));
  }

  /** @param {Position} before @param {string} move @param {boolean} autoplay @returns {Played | Refused} */
  play(before, move, autoplay) {
    const { stock } = this.data;
    const drawing = stock && move === DRAW;
    const refusal = drawing ? this.#drawRefusal(before) : this.#moveRefusal(before, move, autoplay);
    if (refusal) return { refusal };
    const [source, target] = partsOf(move);
    const cards = drawing ? draw(stock, before).cards : this.carried(before, move);
    let position = drawing ? draw(stock, before).position : transfer(before, source, target, cards);
    const followers = [];
    for (let next; (next = this.#goesHome(position, autoplay));) {
      followers.push(...next.cards.toReversed());
      position = transfer(position, next.place, HOME, next.cards);
    }
    return { position, cards, followers };
  }

  /** @param {Position} position @param {boolean} autoplay */
  #sources(position, autoplay) {
    return [...placesOf(position), ...(this.hasWaste ? [WASTE] : []), ...this.openFoundations(position, autoplay)];
  }

  /** @param {Position} position @param {string} target */
  #room(position, target) {
    const { run_room: room, longest_run: longest } = this.data;
    if (room === "unlimited") return longest;
    const spaces = position.piles.filter((pile, slot) => !pile.length && slot !== slotOf(target)).length;
    return (position.cells.filter((card) => !card).length + 1) * 2 ** (room === "cells" ? 0 : spaces);
  }

  /** @param {Position} position */
  #drawRefusal({ piles, stock, waste }) {
    const { refusals } = this.data;
    if (!stock?.length && !waste?.length) return refusals.nothing_to_draw;
    const hasSpace = piles.some((pile) => !pile.length) && piles.flat().length >= piles.length;
    return !this.hasWaste && hasSpace ? refusals.fill_piles_first : "";
  }

  /** @param {Position} position @param {string} move @param {boolean} autoplay */
  #moveRefusal(position, move, autoplay) {
    const { refusals, splits_runs: splits, leaves_home: leavesHome } = this.data;
    const [source, target, count] = partsOf(move);
    const named = (/** @type {string} */ place) => !/^\d/.test(place) || (isPile(place) && slotOf(place) < MOST_PILES);
    const foreign = (count && !splits) || (source === WASTE && !this.hasWaste) || (isFoundation(source) && !leavesHome);
    if (!NOTATION.test(move) || !named(source) || !named(target) || count > MOST_CARDS || foreign)
      return refusals.not_a_move;
    const places = placesOf(position);
    if ([source, target].some((place) => (isPile(place) || isCell(place)) && !places.includes(place)))
      return refusals.no_such_place;
    if (source === HOME) return leavesHome ? refusals.name_the_suit : refusals.from_home;
    if (!this.carried(position, move).length) return this.#explain(position, source, target, count);
    const comesBack = isFoundation(source) && !this.openFoundations(position, autoplay).includes(source);
    return comesBack ? refusals.straight_back : "";
  }

  /** @param {Position} position @param {string} source @param {string} target @param {number} count */
  #explain(position, source, target, count) {
    const { refusals } = this.data;
    const run = this.movableRun(position, source);
    if (!run.length) return refusals.no_card;
    if (source === target) return refusals.same_place;
    if (target === HOME && this.data.whole_suits) return refusals.whole_suits_only;
    if (count > run.length) return refusals.not_a_run;
    if (count > 1 && !isPile(target)) return refusals.one_at_a_time;
    if (target === HOME) return refusals.not_next_home;
    if (isCell(target)) return isCell(source) ? refusals.cell_to_cell : refusals.cell_taken;
    const onto = cardsAt(position, target).at(-1);
    const objection = this.objection(run[run.length - (count || 1)], onto);
    if (objection && (count || run.every((card) => this.objection(card, onto)))) return objection;
    return refusals.run_too_long.replace("%(count)s", String(this.#room(position, target)));
  }

  /** @param {Position} position */
  #highestSafe({ foundations }) {
    return Math.min(Math.min(...Object.values(foundations)) + this.data.autoplay_lead, 12);
  }

  /** A finished suit, or a safe card. @param {Position} position @param {boolean} autoplay */
  #goesHome(position, autoplay) {
    const places = placesOf(position);
    if (this.data.whole_suits) {
      const place = places.find((each) => this.movableRun(position, each).length === 13);
      return place && { place, cards: this.movableRun(position, place) };
    }
    if (!autoplay) return undefined;
    const { foundations } = position;
    const wanted = SUITS.filter((suit) => foundations[suit] <= this.#highestSafe(position)).map((suit) =>
      cardAtHeight(position, suit, foundations[suit]),
    );
    if (this.data.autoplays_waste) places.push(WASTE);
    const place = places.find((each) => wanted.includes(faceOf(cardsAt(position, each).at(-1) ?? "")));
    return place && { place, cards: cardsAt(position, place).slice(-1) };
  }
}
