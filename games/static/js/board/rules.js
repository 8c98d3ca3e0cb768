/** Interprets a game's rules as `games/rules/export.py` gives them. It mirrors `games/rules/play.py`. */

import {
  DECK,
  HOME,
  SUITS,
  cardAtHeight,
  cardsAt,
  cardsHome,
  isCell,
  isPile,
  neededCards,
  placesOf,
  slotOf,
} from "./cards.js";

/** @import {Position} from "./cards.js" */
/**
 * @typedef {object} RulesData
 * @property {string} key
 * @property {string} name
 * @property {string[]} guide
 * @property {number} longest_run
 * @property {number} autoplay_lead
 * @property {{message: string, allows: Record<string, number>}[]} build_rules
 * @property {{message: string, allows: string[]}[]} space_rules
 * @property {Record<string, string>} refusals
 */
/** @typedef {{refusal: string}} Refused */
/** @typedef {{position: Position, cards: string[], followers: string[]}} Played `followers` went home by autoplay */

const BIT = Object.fromEntries(DECK.map((card, index) => [card, 2 ** index]));

export class Rules {
  /** @param {RulesData} data */
  constructor(data) {
    this.data = data;
  }

  /** The first rule against putting `card` on `onto`, which is undefined for an empty pile.
   * @param {string} card @param {string | undefined} onto */
  objection(card, onto) {
    if (!onto) return this.data.space_rules.find((rule) => !rule.allows.includes(card))?.message;
    // Division, since bit operators stop at 32 bits.
    return this.data.build_rules.find((rule) => Math.floor(rule.allows[card] / BIT[onto]) % 2 === 0)?.message;
  }

  /** How many of a pile's top cards are each built on the one before. @param {string[]} pile */
  builtLength(pile) {
    let length = Math.min(1, pile.length);
    while (length < pile.length && !this.objection(pile[pile.length - length], pile[pile.length - length - 1]))
      length++;
    return length;
  }

  /** The longest run that can be lifted. @param {Position} position @param {string} source */
  movableRun(position, source) {
    const cards = cardsAt(position, source);
    return cards.slice(cards.length - Math.min(this.builtLength(cards), this.data.longest_run));
  }

  /** The cards that a move would carry; none when it is illegal.
   * @param {Position} position @param {string} source @param {string} target */
  fitting(position, source, target, run = this.movableRun(position, source)) {
    if (!run.length || source === target) return [];
    if (target === HOME) return neededCards(position).includes(run[run.length - 1]) ? run.slice(-1) : [];
    const onto = cardsAt(position, target).at(-1);
    if (isCell(target)) return isPile(source) && !onto ? run.slice(-1) : [];
    const start = run.findIndex((card) => !this.objection(card, onto));
    return start < 0 ? [] : run.slice(start);
  }

  /** @param {Position} position @param {string} source */
  targets(position, source) {
    const run = this.movableRun(position, source);
    return [HOME, ...placesOf(position)].filter((target) => this.fitting(position, source, target, run).length);
  }

  /** @param {Position} position */
  legalMoves(position) {
    return placesOf(position).flatMap((source) =>
      this.targets(position, source).map((target) => `${source}-${target}`),
    );
  }

  /** Whether a move only shifts a whole pile to an empty one.
   * @param {Position} position @param {string} source @param {string} target */
  onlyShiftsPile(position, source, target) {
    if (!isPile(source) || !isPile(target) || cardsAt(position, target).length) return false;
    return this.fitting(position, source, target).length === cardsAt(position, source).length;
  }

  /** @param {Position} position */
  isBlocked(position) {
    if (cardsHome(position) === DECK.length) return false;
    return placesOf(position).every((source) =>
      this.targets(position, source).every((target) => this.onlyShiftsPile(position, source, target)),
    );
  }

  /** @param {Position} before @param {string} move @param {boolean} autoplay @returns {Played | Refused} */
  play(before, move, autoplay) {
    const { refusals } = this.data;
    const [source, target, extra] = move.split("-");
    const named = (/** @type {string} */ place) =>
      place === HOME || isCell(place) || (isPile(place) && slotOf(place) < 52);
    if (extra !== undefined || !named(source) || !named(target)) return { refusal: refusals.not_a_move };
    const places = [HOME, ...placesOf(before)];
    if (!places.includes(source) || !places.includes(target)) return { refusal: refusals.no_such_place };
    if (source === HOME) return { refusal: refusals.from_home };
    const cards = this.fitting(before, source, target);
    if (!cards.length) return { refusal: this.#explain(before, source, target) };

    let position = transfer(before, source, target, cards);
    const followers = [];
    for (let safe; autoplay && (safe = this.#safeSource(position));) {
      const card = cardsAt(position, safe).slice(-1);
      followers.push(...card);
      position = transfer(position, safe, HOME, card);
    }
    return { position, cards, followers };
  }

  /** @param {Position} position @param {string} source @param {string} target */
  #explain(position, source, target) {
    const { refusals } = this.data;
    const card = cardsAt(position, source).at(-1);
    if (!card) return refusals.no_card;
    if (source === target) return refusals.same_place;
    if (target === HOME) return refusals.not_next_home;
    if (isCell(target)) return isCell(source) ? refusals.cell_to_cell : refusals.cell_taken;
    return this.objection(card, cardsAt(position, target).at(-1)) ?? "";
  }

  /** @param {Position} position */
  #safeSource(position) {
    const { foundations } = position;
    const highest = Math.min(Math.min(...Object.values(foundations)) + this.data.autoplay_lead, 12);
    const wanted = SUITS.filter((suit) => foundations[suit] <= highest).map((suit) =>
      cardAtHeight(position, suit, foundations[suit]),
    );
    return placesOf(position).find((place) => wanted.includes(cardsAt(position, place).at(-1) ?? ""));
  }
}

/** @param {Position} position @param {string} source @param {string} target @param {string[]} cards @returns {Position} */
function transfer(position, source, target, cards) {
  const [piles, cells, foundations] = [[...position.piles], [...position.cells], { ...position.foundations }];
  if (isPile(source)) piles[slotOf(source)] = piles[slotOf(source)].slice(0, -cards.length);
  else cells[slotOf(source)] = null;
  if (isPile(target)) piles[slotOf(target)] = [...piles[slotOf(target)], ...cards];
  else if (isCell(target)) cells[slotOf(target)] = cards[0];
  else foundations[cards[0][1]] += 1;
  return { piles, cells, foundations, base: position.base };
}
