/** The board in words, for screen readers and messages. */

import { gettext, ngettext } from "../lib/i18n.js";
import {
  DRAW,
  HOME,
  STOCK,
  WASTE,
  cardsHome,
  downAt,
  faceUpAt,
  idOf,
  isCell,
  isPile,
  isUnknown,
  partsOf,
  placesOf,
  slotOf,
} from "./cards.js";

/** @import {Position} from "./cards.js" */
/** @import {Played, Rules} from "./rules.js" */

/** @type {Record<string, string>} */
const RANK_NAMES = { A: gettext("Ace"), T: "10", J: gettext("Jack"), Q: gettext("Queen"), K: gettext("King") };

/** @type {Record<string, string>} */
const SUIT_NAMES = { C: gettext("clubs"), D: gettext("diamonds"), H: gettext("hearts"), S: gettext("spades") };

/** @param {string} rank */
export const rankName = (rank) => RANK_NAMES[rank] ?? rank;

/** @param {string} card */
export const cardName = (card) =>
  isUnknown(card)
    ? gettext("a card that is on its way")
    : gettext("%(rank)s of %(suit)s", { rank: rankName(card[0]), suit: SUIT_NAMES[card[1]] });

/** @param {string} place */
function placeName(place) {
  if (place === HOME) return gettext("home");
  if (place === WASTE) return gettext("waste");
  const number = slotOf(place) + 1;
  return isPile(place) ? gettext("pile %(number)s", { number }) : gettext("cell %(number)s", { number });
}

/** Free cells are all alike, so they are named once. @param {string[]} targets */
export function describeTargets(targets) {
  const names = targets.map((place) => (isCell(place) ? gettext("a free cell") : placeName(place)));
  return [...new Set(names)].join(", ");
}

/** The free card comes first, since it matters most.
 * @param {Rules} rules @param {Position} position @param {string} place */
export function describePlace(rules, position, place) {
  if (place === HOME) {
    const cards = rules.needed(position).map(cardName).join(", ") || gettext("nothing");
    const needs = rules.data.whole_suits && cardsHome(position) < rules.data.goal ? gettext("a whole suit") : cards;
    const count = cardsHome(position);
    return ngettext("home: %(count)s card, needs %(cards)s", "home: %(count)s cards, needs %(cards)s", count, {
      cards: needs,
    });
  }
  const down = downAt(position, place);
  if (place === STOCK) return ngettext("stock: %(count)s card", "stock: %(count)s cards", down);
  const showing = faceUpAt(position, place).slice(place === WASTE ? -(rules.data.stock?.cards ?? 1) : 0);
  const cards = showing.toReversed().map(cardName);
  if (down) cards.push(ngettext("%(count)s face down", "%(count)s face down", down));
  return `${placeName(place)}: ${cards.join(", ") || gettext("empty")}`;
}

/** @param {string} card @param {string} target */
const describeMove = (card, target) =>
  gettext("%(card)s to %(place)s", { card: cardName(card), place: placeName(target) });

/** A legal move that has not been played. @param {Rules} rules @param {Position} position @param {string} move */
export function describeMoveIn(rules, position, move) {
  return move === DRAW
    ? gettext("Draw from the stock")
    : describeMove(rules.carried(position, move)[0], partsOf(move)[1]);
}

/** @param {Played} played */
function describeDraw({ cards }) {
  if (!cards.length) return gettext("Waste turned over");
  return gettext("Drew %(cards)s", { cards: cards.map(cardName).join(", ") });
}

/** The cards that a move has turned up, and that still lie there. @param {Position} before @param {Position} after */
export function describeTurned(before, after) {
  const turned = placesOf(after).filter((place) => downAt(after, place) < downAt(before, place));
  const cards = turned.flatMap((place) => faceUpAt(after, place).slice(0, 1)).map(cardName);
  return cards.length ? gettext("Turned up %(cards)s", { cards: cards.join(", ") }) : "";
}

/** The cards that were on their way, and have come. @param {Position} before @param {Position} after */
export function describeArrived(before, after) {
  const awaited = before.piles.flatMap((pile) => pile.slice(-1).filter(isUnknown)).map(idOf);
  const showing = placesOf(after).flatMap((place) => faceUpAt(after, place));
  const come = [...showing, ...(after.home ?? [])].filter((card) => !isUnknown(card) && awaited.includes(idOf(card)));
  return come.length ? gettext("Turned up %(cards)s", { cards: come.map(cardName).join(", ") }) : "";
}

/** @param {string} entry @param {Played} played */
export function describeEntry(entry, played) {
  if (entry === "undo") return gettext("Move undone");
  if (entry === "restart") return gettext("Back to the deal");
  const { cards, followers } = played;
  const move = entry === DRAW ? describeDraw(played) : describeMove(cards[0], partsOf(entry)[1]);
  if (!followers.length) return move;
  return ngettext(
    "%(move)s, and %(count)s card went home",
    "%(move)s, and %(count)s cards went home",
    followers.length,
    { move },
  );
}
