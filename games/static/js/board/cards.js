/** Cards and places, in the notation of the API: `TH` is the ten of hearts; `3`, `a`, `w` and `h` are places.
 * In games with hidden cards, faces can repeat or be unknown, so each card is tagged with a number: `TH:17`, `??:4`. */

/**
 * @typedef {object} Position
 * @property {string[][]} piles
 * @property {(string | null)[]} cells
 * @property {Record<string, number>} foundations
 * @property {string} base
 * @property {number[]} [down]
 * @property {string[]} [stock]
 * @property {string[]} [waste]
 * @property {string[]} [home] of a tagged position: the cards that are home, in the order that they came
 */

export const RANKS = "A23456789TJQK";
export const SUITS = [..."CDHS"];
export const DECK = [...RANKS].flatMap((rank) => SUITS.map((suit) => rank + suit));
export const HOME = "h";
export const WASTE = "w";
export const STOCK = "stock";
export const DRAW = "draw";
const CELL_NAMES = "abcdefg";

/** @param {string} card */
export const faceOf = (card) => card.slice(0, 2);
/** A card's identity, which does not change when its face becomes known. @param {string} card */
export const idOf = (card) => card.slice(3) || card;
/** @param {string} card */
export const isUnknown = (card) => card[0] === "?";

/** Give each card of a position its tag, if the game hides cards. @param {Position} position @returns {Position} */
export function tagged(position) {
  if (!position.down || position.home) return position;
  let count = 0;
  const tag = (/** @type {string[]} */ cards = []) => cards.map((face) => `${face}:${count++}`);
  const [piles, stock, waste] = [position.piles.map(tag), tag(position.stock), tag(position.waste)];
  const home = SUITS.flatMap((suit) =>
    Array.from({ length: position.foundations[suit] }, (_, height) => cardAtHeight(position, suit, height)),
  );
  return { ...position, piles, stock, waste, home: tag(home) };
}

/** @param {number} slot */
export const pilePlace = (slot) => String(slot + 1);
/** @param {number} slot */
export const cellPlace = (slot) => CELL_NAMES[slot];
/** @param {string} place */
export const isPile = (place) => /^[1-9]\d?$/.test(place);
/** @param {string} place */
export const isCell = (place) => /^[a-g]$/.test(place);
/** One suit's foundation, as the source of a move. @param {string} suit */
export const foundationPlace = (suit) => HOME + suit.toLowerCase();
/** @param {string} place */
export const isFoundation = (place) => /^h[cdhs]$/.test(place);
/** @param {string} move @returns {[source: string, target: string, count: number]} the count is 0 if none is given */
export function partsOf(move) {
  const [source, target, count = 0] = move.split(/[-:]/);
  return [source, target, Number(count)];
}
/** @param {string} place a pile or a cell */
export const slotOf = (place) => (isPile(place) ? Number(place) - 1 : CELL_NAMES.indexOf(place));

/** Every pile, then every cell. @param {Position} position */
export const placesOf = ({ piles, cells }) => [
  ...piles.map((_, slot) => pilePlace(slot)),
  ...cells.map((_, slot) => cellPlace(slot)),
];

/** From the buried card to the free one. @param {Position} position @param {string} place any but home as a whole */
export function cardsAt(position, place) {
  if (isPile(place)) return position.piles[slotOf(place)];
  if (place === WASTE) return position.waste ?? [];
  if (place === STOCK) return position.stock?.toReversed() ?? [];
  if (isFoundation(place)) return cardsOfSuitHome(position, place[1].toUpperCase());
  const card = position.cells[slotOf(place)];
  return card ? [card] : [];
}

/** @param {Position} position @param {string} suit @returns {string[]} */
export const cardsOfSuitHome = (position, suit) =>
  position.home?.filter((card) => card[1] === suit) ??
  Array.from({ length: position.foundations[suit] }, (_, height) => cardAtHeight(position, suit, height));

/** How many cards at the foot of a place are face down. @param {Position} position @param {string} place */
export function downAt(position, place) {
  if (place === STOCK) return position.stock?.length ?? 0;
  return isPile(place) ? (position.down?.[slotOf(place)] ?? 0) : 0;
}

/** @param {Position} position @param {string} place */
export const faceUpAt = (position, place) => cardsAt(position, place).slice(downAt(position, place));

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

/** @param {Position} position */
const lookOf = (position) =>
  JSON.stringify([position.down, position.waste, placesOf(position).map((place) => faceUpAt(position, place))]);

/** Whether they look the same, whatever is known of their face-down cards.
 * @param {Position} one @param {Position} other */
export const samePosition = (one, other) => one === other || lookOf(one) === lookOf(other);
