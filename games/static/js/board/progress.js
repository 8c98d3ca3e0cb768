/** How far along a game is, from 0 to 100. It mirrors `games/rules/progress.py`. */

import { RANKS, cardsHome } from "./cards.js";

/** @import {Position} from "./cards.js" */
/** @import {Rules} from "./rules.js" */

/** @param {Rules} rules @param {Position} start @param {Position} position */
export function progress(rules, start, position) {
  if (cardsHome(position) === rules.data.goal) return 100;
  const whole = Math.max(1, workLeft(rules, start));
  return Math.max(0, Math.min(99, Math.floor((100 * (whole - workLeft(rules, position))) / whole)));
}

/** @param {Rules} rules @param {Position} position */
function workLeft(rules, position) {
  const { piles, cells, foundations, base, down = [], stock = [], waste = [] } = position;
  const work = {
    card: rules.data.goal - cardsHome(position),
    down: down.reduce((sum, count) => sum + count, 0),
    stock: stock.length + waste.length,
    cell: cells.filter(Boolean).length,
    pile: piles.filter((pile) => pile.length).length,
    unbuilt: 0,
    unjoined: 0,
    blocking: 0,
    covering: 0,
  };
  piles.forEach((pile, slot) => {
    let [lowest, wanted] = [13, 0];
    pile.slice(down[slot] ?? 0).forEach((card, index, cards) => {
      if (index && rules.objection(card, cards[index - 1])) work.unbuilt++;
      if (index && !rules.joins(card, cards[index - 1])) work.unjoined++;
      const height = (RANKS.indexOf(card[0]) - RANKS.indexOf(base) + 13) % 13;
      if (height > lowest) work.blocking++;
      else lowest = height;
      work.covering += wanted;
      if (height === foundations[card[1]]) wanted++;
    });
  });
  return Object.entries(work).reduce((sum, [name, count]) => sum + rules.data.work[name] * count, 0);
}
