/** Where everything lies on a board of a given size. Pure geometry, in pixels. */

import { DECK, HOME, SUITS, cardAtHeight, cellPlace, pilePlace } from "./cards.js";

/** @import {Position} from "./cards.js" */
/** @import {Rules} from "./rules.js" */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{x: number, y: number, z: number, place: string, folded?: boolean}} Spot `z` is 0 at the foot of a stack */
/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {number} cardWidth
 * @property {number} cardHeight
 * @property {number} gap
 * @property {boolean} compact small cards get a larger index and a plainer face
 * @property {number} strip how much of a covered card must show for its rank and suit to be read
 * @property {Record<string, Box>} places the room of each pile and cell, and of home as a whole
 * @property {Record<string, Box>} foundations by suit
 */

const ASPECT = 1.4;
const COMPACT_BELOW = 66;
const WIDEST_CARD = 140;
const stripShare = (/** @type {number} */ cardWidth) => (cardWidth < COMPACT_BELOW ? 0.44 : 0.34);

/** Try the cells and home above the piles and beside them, with the piles in one row or two; the largest cards win.
 * @param {number} width @param {number} height @param {number} piles @param {number} cells */
function chooseGrid(width, height, piles, cells) {
  const coveredCards = Math.ceil(DECK.length / piles) + 2;
  const grids = [1, 2].flatMap((pileRows) => {
    const perRow = Math.ceil(piles / pileRows);
    const common = { pileRows, perRow };
    return [
      { ...common, topRows: 1, columns: Math.max(perRow, cells + 4), favour: 1 },
      { ...common, topRows: 2, columns: Math.max(perRow, cells, 4), favour: 0.88 },
      { ...common, topRows: 0, columns: perRow + Math.ceil(cells / 4) + 1.5, favour: 0.84 },
    ];
  });
  const sized = grids.map((grid) => {
    const gapShare = width / grid.columns < COMPACT_BELOW ? 0.07 : 0.13;
    const across = width / (grid.columns * (1 + gapShare) + gapShare);
    const down = (/** @type {number} */ strip) => {
      const pileRow = ASPECT + coveredCards * strip + gapShare;
      const stacked = grid.topRows * (ASPECT + gapShare) + grid.pileRows * pileRow + 3 * gapShare;
      return height / Math.max(stacked, grid.topRows ? 0 : 4 * (ASPECT + gapShare) + gapShare);
    };
    const roomy = Math.min(across, down(stripShare(WIDEST_CARD)), WIDEST_CARD);
    const cardWidth = Math.floor(roomy >= COMPACT_BELOW ? roomy : Math.min(across, down(stripShare(0))));
    // Few piles read best in one row, even if two would allow larger cards.
    const score = cardWidth * grid.favour * (grid.pileRows > 1 && piles <= 10 ? 0.5 : 1);
    return { ...grid, cardWidth, gap: cardWidth * gapShare, score };
  });
  return sized.reduce((best, grid) => (grid.score > best.score ? grid : best));
}

/** @param {number} width @param {number} height @param {Position} position only its shape counts @returns {Layout} */
export function layOut(width, height, position, leftHanded = false) {
  const [piles, cells] = [position.piles.length, position.cells.length];
  const { cardWidth, gap, columns, topRows, pileRows, perRow } = chooseGrid(width, height, piles, cells);
  const cardHeight = Math.round(cardWidth * ASPECT);
  const pitch = Math.min((width - gap) / columns, cardWidth * 1.3);
  const left = (width - pitch * columns + pitch - cardWidth) / 2;
  const rowPitch = cardHeight + gap;
  /** @param {number} column @param {number} y @returns {Box} */
  const box = (column, y, tall = cardHeight) => ({
    x: Math.round(left + column * pitch),
    y: Math.round(y),
    width: cardWidth,
    height: Math.floor(tall),
  });
  /** Home is on the side of the playing hand; numbering always runs from the left.
   * @param {number} start @param {number} span */
  const side = (start, span) => (leftHanded ? columns - start - span : start);

  /** @type {Layout["places"]} */
  const places = {};
  const cellColumns = Math.ceil(cells / 4);
  const pilesTop = gap + topRows * rowPitch + (topRows ? gap : 0);
  const room = (height - pilesTop) / pileRows;
  const spread = topRows ? Math.min((columns - 1) / Math.max(1, perRow - 1), 1.25) : 1;
  const firstPile = topRows ? (columns - 1 - (perRow - 1) * spread) / 2 : side(cellColumns + 0.25, perRow);
  for (let slot = 0; slot < piles; slot++) {
    const y = pilesTop + Math.floor(slot / perRow) * room;
    places[pilePlace(slot)] = box(firstPile + (slot % perRow) * spread, y, room - gap);
  }
  for (let slot = 0; slot < cells; slot++) {
    places[cellPlace(slot)] = topRows
      ? box(side(0, cells) + slot, gap + (topRows - 1) * rowPitch)
      : box(side(0, cellColumns) + Math.floor(slot / 4), gap + (slot % 4) * rowPitch);
  }
  const homes = SUITS.map((_, slot) =>
    topRows ? box(side(columns - 4, 4) + slot, gap) : box(side(columns - 1, 1), gap + slot * rowPitch),
  );
  const [first, last] = [homes[0], homes[3]];
  places[HOME] = { ...first, width: last.x - first.x + cardWidth, height: last.y - first.y + cardHeight };
  return {
    width,
    height,
    cardWidth,
    cardHeight,
    gap,
    places,
    compact: cardWidth < COMPACT_BELOW,
    strip: cardWidth * stripShare(cardWidth),
    foundations: Object.fromEntries(SUITS.map((suit, slot) => [suit, homes[slot]])),
  };
}

/** Fan a pile within its room. If that would hide indexes, the inside of its built run folds: those ranks are implied.
 * @param {Layout} layout @param {string} place @param {number} count @param {number} built @returns {Spot[]} */
function fan(layout, place, count, built) {
  const { x, y, height } = layout.places[place];
  const { strip } = layout;
  const spare = height - layout.cardHeight;
  const covered = count - 1;
  const foldable = Math.max(0, built - 2);
  const overflow = covered * strip - spare;
  const folded = overflow > 0 ? Math.min(foldable, Math.max(2, Math.ceil(overflow / (strip * 0.8)))) : 0;
  const shown = covered - folded;
  const step = folded ? Math.min(strip, spare / (shown + 0.3)) : Math.min(strip * 1.15, spare / Math.max(1, covered));
  const sliver = folded && Math.min(strip * 0.2, (spare - shown * step) / folded);
  const firstFolded = count - built + 1;
  let top = y;
  return Array.from({ length: count }, (_, index) => {
    const spot = {
      x,
      y: Math.round(top),
      z: index,
      place,
      folded: index >= firstFolded && index < firstFolded + folded,
    };
    top += spot.folded ? sliver : step;
    return spot;
  });
}

/** An opened pile lies over the board at full spacing, in as many columns as it needs.
 * @param {Layout} layout @param {string} place @param {number} count @returns {Spot[]} */
function spreadOpen(layout, place, count) {
  const { cardWidth, cardHeight, strip, gap } = layout;
  const columns = Math.ceil(count / (Math.floor((layout.height - 2 * gap - cardHeight) / strip) + 1));
  const perColumn = Math.ceil(count / columns);
  const x = Math.min(layout.places[place].x, layout.width - columns * (cardWidth + gap));
  const y = Math.min(layout.places[place].y, layout.height - gap - cardHeight - (perColumn - 1) * strip);
  return Array.from({ length: count }, (_, index) => ({
    x: Math.round(x + Math.floor(index / perColumn) * (cardWidth + gap)),
    y: Math.round(y + (index % perColumn) * strip),
    z: DECK.length + index,
    place,
  }));
}

/** Every card's spot. @param {Layout} layout @param {Rules} rules @param {Position} position @param {string | null} opened */
export function placeCards(layout, rules, position, opened = null) {
  /** @type {Map<string, Spot>} */
  const spots = new Map();
  position.piles.forEach((pile, slot) => {
    const place = pilePlace(slot);
    const fanned =
      place === opened
        ? spreadOpen(layout, place, pile.length)
        : fan(layout, place, pile.length, rules.builtLength(pile));
    pile.forEach((card, index) => spots.set(card, fanned[index]));
  });
  position.cells.forEach((card, slot) => {
    const { x, y } = layout.places[cellPlace(slot)];
    if (card) spots.set(card, { x, y, z: 0, place: cellPlace(slot) });
  });
  for (const suit of SUITS) {
    const { x, y } = layout.foundations[suit];
    for (let height = 0; height < position.foundations[suit]; height++) {
      spots.set(cardAtHeight(position, suit, height), { x, y, z: height, place: HOME });
    }
  }
  return spots;
}

/** How far a point is from a box; zero inside. @param {Box} box @param {number} x @param {number} y */
export const distanceTo = (box, x, y) =>
  Math.hypot(Math.max(box.x - x, 0, x - box.x - box.width), Math.max(box.y - y, 0, y - box.y - box.height));
