/** Where everything lies on a board of a given size. Pure geometry, in pixels. */

import { HOME, STOCK, WASTE, cardsAt, cardsOfSuitHome, cellPlace, downAt, isUnknown, pilePlace } from "./cards.js";

/** @import {Position} from "./cards.js" */
/** @import {Rules} from "./rules.js" */
/** @typedef {"full" | "compact" | "large"} Print small cards get a larger index, and large print a larger one still */
/** @typedef {{leftHanded?: boolean, largePrint?: boolean, tallest?: number}} Wishes
 * `tallest` is the most cards in a pile, for a board that is not a whole game's */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/**
 * @typedef {object} Spot
 * @property {number} x
 * @property {number} y
 * @property {number} z 0 at the foot of a stack
 * @property {string} place
 * @property {boolean} [folded]
 * @property {boolean} [squeezed] too little of it shows to be read
 * @property {boolean} [down]
 */
/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {number} cardWidth
 * @property {number} cardHeight
 * @property {number} gap
 * @property {number} aspect a card's height, in widths
 * @property {Print} print
 * @property {boolean} hasLowStock the stock lies below the piles
 * @property {number} strip how much of a covered card must show for its rank and suit to be read
 * @property {number} roomyStrip how much shows where there is room
 * @property {number} roomyBack the same for a face-down card
 * @property {Record<string, Box>} places the room of each pile and cell, the stock, the waste, and home as a whole
 * @property {Box[]} foundations
 */

const ASPECT = 1.4;
/** An upright phone has height to spare, so its cards are the tallest of these that leaves room for the piles. */
const TALL_ASPECTS = [1.75, 1.6];
const COMPACT_BELOW = 66;
const WIDEST_CARD = 140;
const BACK_SHARE = 0.35; // of a strip, for a face-down card
const ABOVE_ALL = 200;
/** How much of a covered card its index takes, in card widths. @type {Record<Print, number>} */
const STRIP_SHARES = { full: 0.34, compact: 0.44, large: 0.54 };

/** @param {number} cardWidth @param {boolean} [largePrint] @returns {Print} */
const printFor = (cardWidth, largePrint) => (largePrint ? "large" : cardWidth < COMPACT_BELOW ? "compact" : "full");

/** Try the cells and home above the piles and beside them, with the piles in one row or two; the largest cards win.
 * @param {number} width @param {number} height @param {Position} position @param {Rules} rules
 * @param {Wishes} wishes */
function chooseGrid(width, height, position, { data, hasWaste }, { largePrint, tallest }) {
  const piles = position.piles.length;
  // The stock and its waste lie where cells would, with room to fan out.
  const cells = position.cells.length + (hasWaste ? 3 : data.stock ? 2 : 0);
  // Finished suits need not be legible, so their places may overlap to keep the board narrow.
  const homes = Math.min(data.suits.length, data.whole_suits ? Math.max(2, piles - cells) : Infinity);
  const coveredCards = tallest ? tallest - 1 : Math.ceil(data.goal / piles) + (data.goal > 52 ? 4 : 2);
  const stripShare = (/** @type {number} */ cardWidth) => STRIP_SHARES[printFor(cardWidth, largePrint)];
  const grids = [1, 2].flatMap((pileRows) => {
    const perRow = Math.ceil(piles / pileRows);
    const common = { pileRows, perRow };
    return [
      { ...common, topRows: 1, columns: Math.max(perRow, cells + homes), favour: 1 },
      { ...common, topRows: 2, columns: Math.max(perRow, cells, homes), favour: 0.88 },
      { ...common, topRows: 0, columns: perRow + Math.ceil(cells / 4) + 1.5, favour: 0.84 },
    ];
  });
  const sized = grids.map((grid) => {
    const gapShare = width / grid.columns < COMPACT_BELOW ? 0.05 : 0.13;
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
    return { ...grid, cells, coveredCards, homeColumns: homes, cardWidth, gap: cardWidth * gapShare, score };
  });
  return sized.reduce((best, grid) => (grid.score > best.score ? grid : best));
}

/** How a board that is taller than wide spends its spare height: on a row for the stock, where either thumb reaches
 * it, and then on taller cards.
 * @param {ReturnType<typeof chooseGrid>} grid @param {number} height @param {number} strip
 * @param {Position} position @param {Rules} rules */
function standUpright({ cardWidth, gap, topRows, pileRows, coveredCards }, height, strip, position, rules) {
  /** @param {number} rows of single cards @param {number} aspect @param {number} step */
  const fits = (rows, aspect, step) =>
    (rows + pileRows) * (aspect * cardWidth + gap) + pileRows * coveredCards * step + 3 * gap <= height;
  // Finished suits are never played from, so they can share the stock's row.
  const homeCanBeLow = rules.data.whole_suits && !rules.hasWaste;
  const rowsIfLow = homeCanBeLow ? 1 : 2;
  const hasOnlyStock = Boolean(rules.data.stock) && !position.cells.length && topRows === 1 && pileRows === 1;
  const hasLowStock = hasOnlyStock && fits(rowsIfLow, ASPECT, strip * 0.8);
  const rows = hasLowStock ? rowsIfLow : topRows;
  const tall = cardWidth < COMPACT_BELOW && TALL_ASPECTS.find((aspect) => fits(rows, aspect, strip * 1.2));
  return { aspect: tall || ASPECT, hasLowStock, hasLowHome: hasLowStock && homeCanBeLow };
}

/** @param {number} width @param {number} height @param {Position} position only its numbers of piles and cells are used
 * @param {Rules} rules @param {Wishes} [wishes] @returns {Layout} */
export function layOut(width, height, position, rules, wishes = {}) {
  const [piles, { suits, stock, goal }] = [position.piles.length, rules.data];
  const { leftHanded, largePrint, tallest } = wishes;
  const grid = chooseGrid(width, height, position, rules, wishes);
  const { cardWidth, gap, columns, topRows, pileRows, perRow, cells, homeColumns } = grid;
  const print = printFor(cardWidth, largePrint);
  const strip = cardWidth * STRIP_SHARES[print];
  const isUpright = height > width && !tallest;
  const { aspect, hasLowStock, hasLowHome } = isUpright
    ? standUpright(grid, height, strip, position, rules)
    : { aspect: ASPECT, hasLowStock: false, hasLowHome: false };
  const cardHeight = Math.round(cardWidth * aspect);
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
  const pilesTop = topRows && !hasLowHome ? 2 * gap + topRows * rowPitch : gap;
  // The margin keeps a thumb on the stock clear of the buttons under the board.
  const lowRow = height - cardHeight - cardWidth / 4;
  const room = (height - pilesTop) / pileRows;
  const spread = topRows ? Math.min((columns - 1) / Math.max(1, perRow - 1), 1.25) : 1;
  const firstPile = topRows ? (columns - 1 - (perRow - 1) * spread) / 2 : side(cellColumns + 0.25, perRow);
  const pileBoxes = position.piles.map((_, slot) =>
    box(firstPile + (slot % perRow) * spread, pilesTop + Math.floor(slot / perRow) * room, room - gap),
  );
  pileBoxes.forEach((pile, slot) => (places[pilePlace(slot)] = pile));
  const cell = (/** @type {number} */ slot) =>
    topRows
      ? box(side(0, cells) + slot, gap + (topRows - 1) * rowPitch)
      : box(side(0, cellColumns) + Math.floor(slot / 4), gap + (slot % 4) * rowPitch);
  position.cells.forEach((_, slot) => (places[cellPlace(slot)] = cell(slot)));

  /** @param {number} start @param {number} span in columns */
  const low = (start, span) => spanning([box(side(start, span), lowRow), box(side(start, span) + span - 1, lowRow)]);
  const middle = columns / 2;
  if (hasLowStock && rules.hasWaste) {
    // The waste lies on the far side of the stock, where the thumb does not hide it.
    const wasteColumns = stock?.cards === 1 ? 1 : 2;
    places[STOCK] = low(middle - 0.5, 1);
    places[WASTE] = low(middle - 0.65 - wasteColumns, wasteColumns);
  } else if (hasLowStock) places[STOCK] = low(middle - 1, 2);
  else if (stock) {
    // The stock lies outermost.
    const spare = Array.from({ length: cells - position.cells.length }, (_, slot) =>
      cell(position.cells.length + slot),
    );
    const flipped = leftHanded && topRows > 0;
    if (rules.hasWaste) places[STOCK] = spare.splice(flipped ? -1 : 0, 1)[0];
    places[rules.hasWaste ? WASTE : STOCK] = spanning(spare);
  }

  /** Home as a row, whose places overlap if there are more than columns.
   * @param {number} start @param {number} span @param {number} y */
  const homeRow = (start, span, y) =>
    suits.map((_, slot) => box(side(start, span) + (slot * (span - 1)) / (suits.length - 1), y));
  const homes = hasLowHome
    ? homeRow(0.1, middle - 2, lowRow)
    : topRows
      ? homeRow((columns - homeColumns) / (hasLowStock ? 2 : 1), homeColumns, gap)
      : suits.map((_, slot) => box(side(columns - 1, 1), gap + (slot * 3 * rowPitch) / (suits.length - 1)));
  places[HOME] = spanning(homes);

  for (const below of Object.values(places).filter(({ y }) => hasLowStock && y === places[STOCK].y))
    for (const pile of pileBoxes)
      if (pile.x < below.x + below.width && below.x < pile.x + pile.width)
        pile.height = Math.floor(below.y - 2 * gap - pile.y);

  // In games where any card of a run can be tapped, more of each card shows.
  const usualStep = strip * (rules.data.one_tap && print === "compact" ? 1.5 : 1.15);
  // Upright, a pile of the average length and two cards more fills its room.
  const fanRoom = Math.min(...pileBoxes.map((pile) => pile.height)) - cardHeight;
  const deepStep = isUpright ? Math.min(cardHeight * 0.55, fanRoom / (Math.ceil(goal / piles) + 1)) : 0;
  return {
    width,
    height,
    cardWidth,
    cardHeight,
    aspect,
    print,
    gap,
    places,
    hasLowStock,
    strip,
    roomyStrip: Math.max(usualStep, deepStep),
    roomyBack: Math.max(strip * BACK_SHARE, deepStep * 0.8),
    foundations: homes,
  };
}

/** @param {Box[]} boxes in a row or a column @returns {Box} */
function spanning(boxes) {
  const [first, last] = [boxes[0], boxes[boxes.length - 1]];
  return { ...first, width: last.x - first.x + last.width, height: last.y - first.y + last.height };
}

/** Fan a pile within its room. If ranks would be hidden, fold the middle of its run, whose ranks can be inferred.
 * @param {Layout} layout @param {string} place @param {number} count @param {number} down @param {number} built
 * @returns {Spot[]} */
function fan(layout, place, count, down, built) {
  const { x, y, height } = layout.places[place];
  const { strip } = layout;
  const covered = count - down - 1;
  const room = height - layout.cardHeight;
  // Face-down cards need not be legible, so they are squeezed first.
  const backBeside = (/** @type {number} */ step) => (room - covered * step) / (down || 1);
  const back = Math.max(
    strip * 0.12,
    Math.min(strip * BACK_SHARE, backBeside(strip)),
    Math.min(layout.roomyBack, backBeside(layout.roomyStrip)),
  );
  const spare = room - down * back;
  const foldable = Math.max(0, built - 2);
  const overflow = covered * strip - spare;
  const folded = overflow > 0.5 ? Math.min(foldable, Math.max(2, Math.ceil(overflow / (strip * 0.8)))) : 0;
  const shown = covered - folded;
  const step = folded
    ? Math.min(strip, spare / (shown + 0.3))
    : Math.min(layout.roomyStrip, spare / Math.max(1, covered));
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
      squeezed: index >= down && index < count - 1 && step < strip * 0.8,
    };
    top += index < down ? back : spot.folded ? sliver : step;
    return spot;
  });
}

/** Spread the stock or the waste along its room, by each card's share of the way.
 * @param {Layout} layout @param {string} place @param {number[]} shares @returns {Spot[]} */
function spreadAlong({ places, cardWidth, cardHeight }, place, shares) {
  const { x, y, width, height } = places[place];
  const along = (/** @type {number} */ share, /** @type {number} */ length) => Math.round(share * length);
  return shares.map((share, z) => ({
    x: x + along(share, width - cardWidth),
    y: y + along(share, height - cardHeight),
    z,
    place,
  }));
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
    z: ABOVE_ALL + index,
    place,
  }));
}

/** Every card's spot.
 * @param {Layout} layout @param {Rules} rules @param {Position} position @param {string | null} opened */
export function placeCards(layout, rules, position, opened = null) {
  /** @type {Map<string, Spot>} */
  const spots = new Map();
  const lay = (/** @type {string} */ place, /** @type {Spot[]} */ laid) => {
    const down = downAt(position, place);
    cardsAt(position, place).forEach((card, index) => {
      laid[index].down = index < down || isUnknown(card);
      spots.set(card, laid[index]);
    });
  };
  position.piles.forEach((pile, slot) => {
    const [place, down] = [pilePlace(slot), position.down?.[slot] ?? 0];
    const built = rules.builtLength(pile.slice(down));
    lay(
      place,
      place === opened ? spreadOpen(layout, place, pile.length) : fan(layout, place, pile.length, down, built),
    );
  });
  const { stock = [], waste = [] } = position;
  const drawn = rules.data.stock?.cards ?? 0;
  // Spider's stock fans out to show how many rows are left. A waste fans out the cards of one draw.
  const rows = stock.map((_, index) => Math.floor(index / drawn) / 5);
  const fanned = waste.map(
    (_, index) => Math.max(0, index - Math.max(0, waste.length - drawn)) / Math.max(1, drawn - 1),
  );
  if (drawn) lay(STOCK, spreadAlong(layout, STOCK, rows));
  if (rules.hasWaste) lay(WASTE, spreadAlong(layout, WASTE, fanned));
  position.cells.forEach((card, slot) => {
    const { x, y } = layout.places[cellPlace(slot)];
    if (card) spots.set(card, { x, y, z: 0, place: cellPlace(slot) });
  });
  rules.data.suits.forEach((suit, slot) => {
    const { x, y } = layout.foundations[slot];
    // Finished suits fill the foundations in order, each on top of the one before where they overlap.
    const whole = rules.data.whole_suits && position.home?.slice(slot * 13, slot * 13 + 13);
    (whole || cardsOfSuitHome(position, suit)).forEach((card, height) =>
      spots.set(card, { x, y, z: whole ? slot * 13 + height : height, place: HOME }),
    );
  });
  return spots;
}

/** How far a point is from a box; zero inside. @param {Box} box @param {number} x @param {number} y */
export const distanceTo = (box, x, y) =>
  Math.hypot(Math.max(box.x - x, 0, x - box.x - box.width), Math.max(box.y - y, 0, y - box.y - box.height));
