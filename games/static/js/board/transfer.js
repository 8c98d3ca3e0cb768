/** What legal moves and draws do to a position. It mirrors `_transfer` and `games/rules/stock.py`. */

import { WASTE, isCell, isPile, slotOf } from "./cards.js";

/** @import {Position} from "./cards.js" */
/** @typedef {{onto: "waste" | "piles", cards: number}} Stock */

/** @param {Position} position @param {string} source @param {string} target @param {string[]} cards @returns {Position} */
export function transfer(position, source, target, cards) {
  const after = { ...position, piles: [...position.piles], cells: [...position.cells] };
  const { piles, cells, down, home } = after;
  const [slot, suit] = [slotOf(source), cards[0][1]];
  const sendHome = (/** @type {number} */ count) =>
    (after.foundations = { ...after.foundations, [suit]: after.foundations[suit] + count });
  if (isPile(source)) {
    piles[slot] = piles[slot].slice(0, -cards.length);
    if (down?.[slot] && down[slot] === piles[slot].length) after.down = down.with(slot, down[slot] - 1);
  } else if (isCell(source)) cells[slot] = null;
  else if (source === WASTE) after.waste = after.waste?.slice(0, -1);
  else {
    sendHome(-1);
    if (home) after.home = home.filter((card) => card !== cards[0]);
  }
  if (isPile(target)) piles[slotOf(target)] = [...piles[slotOf(target)], ...cards];
  else if (isCell(target)) cells[slotOf(target)] = cards[0];
  else {
    sendHome(cards.length);
    if (after.home) after.home = [...after.home, ...cards.toReversed()];
  }
  return after;
}

/** @param {Stock} rule @param {Position} position @returns {{position: Position, cards: string[]}} */
export function draw(rule, position) {
  const { piles, stock = [], waste = [] } = position;
  const [cards, rest] = [stock.slice(0, rule.cards), stock.slice(rule.cards)];
  const change = !stock.length
    ? { stock: waste, waste: [] }
    : rule.onto === "waste"
      ? { stock: rest, waste: [...waste, ...cards] }
      : { stock: rest, piles: piles.map((pile, slot) => [...pile, ...cards.slice(slot, slot + 1)]) };
  return { position: { ...position, ...change }, cards };
}

/** The position, and each other one that drawing onto the waste leads to.
 * @param {Stock} rule @param {Position} position */
export function passes(rule, position) {
  const met = new Map();
  for (let at = position; !met.has(at.waste?.length); at = draw(rule, at).position) met.set(at.waste?.length, at);
  return /** @type {Position[]} */ ([...met.values()]);
}
