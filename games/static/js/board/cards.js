/** Cards and places, in the notation of the API: `TH` is the ten of hearts; `3`, `a` and `h` are places. */

/** @typedef {{piles: string[][], cells: (string | null)[], foundations: Record<string, number>, base: string}} Position */

export const RANKS = "A23456789TJQK";
export const SUITS = [..."CDHS"];
export const DECK = [...RANKS].flatMap((rank) => SUITS.map((suit) => rank + suit));
export const HOME = "h";
const CELL_NAMES = "abcdefg";

/** @param {number} slot */
export const pilePlace = (slot) => String(slot + 1);
/** @param {number} slot */
export const cellPlace = (slot) => CELL_NAMES[slot];
/** @param {string} place */
export const isPile = (place) => /^[1-9]\d?$/.test(place);
/** @param {string} place */
export const isCell = (place) => /^[a-g]$/.test(place);
/** @param {string} place a pile or a cell */
export const slotOf = (place) => (isPile(place) ? Number(place) - 1 : CELL_NAMES.indexOf(place));

/** Every pile, then every cell. @param {Position} position */
export const placesOf = ({ piles, cells }) => [
  ...piles.map((_, slot) => pilePlace(slot)),
  ...cells.map((_, slot) => cellPlace(slot)),
];

/** From the buried card to the free one. @param {Position} position @param {string} place a pile or a cell */
export function cardsAt(position, place) {
  if (isPile(place)) return position.piles[slotOf(place)];
  const card = position.cells[slotOf(place)];
  return card ? [card] : [];
}

/** The card of a suit that lies `height` above the base rank.
 * @param {Position} position @param {string} suit @param {number} height */
export const cardAtHeight = (position, suit, height) => RANKS[(RANKS.indexOf(position.base) + height) % 13] + suit;

/** The card that each unfinished foundation takes next. @param {Position} position */
export const neededCards = (position) =>
  SUITS.filter((suit) => position.foundations[suit] < 13).map((suit) =>
    cardAtHeight(position, suit, position.foundations[suit]),
  );

/** @param {Position} position */
export const cardsHome = (position) => SUITS.reduce((sum, suit) => sum + position.foundations[suit], 0);

/** @param {Position} one @param {Position} other */
export const samePosition = (one, other) =>
  JSON.stringify([one.piles, one.cells]) === JSON.stringify([other.piles, other.cells]);
