/**
 * The card faces, as SVG on a 100 × 140 card. Ranks are drawn as strokes, so no font can change them.
 * Faces are CSS images: as inline SVG, their hundreds of shapes would slow every frame.
 */

/** @type {Record<string, string>} */
const TWO_COLOURS = { C: "#1b2226", D: "#c21f30", H: "#c21f30", S: "#1b2226" };
/** @type {Record<string, string>} */
const FOUR_COLOURS = { ...TWO_COLOURS, C: "#0d7a35", D: "#1259c3" };

const GOLD = 'fill="#e2ab38"';
const SKIN = 'fill="#fbe6c8"';
const HAIR = 'fill="#8a6a4a"';
const IVORY = 'fill="#fffdf7"';

/** In a 22 × 28 box. @type {Record<string, string>} */
const RANK_STROKES = {
  A: "M1 28 11 0l10 28M5 20h12",
  2: "M2 7C3-2 19-2.5 19 8c0 7-11 12-17 20h18",
  3: "M3 0h15L9 11c14-1 14 17 1 17-4 0-7-2-8-4",
  4: "M16 28V0L1 20h21",
  5: "M18 0H5L3 13c7-5 17-2 17 6 0 11-14 11-18 5",
  6: "M15 0C7 3 2 10 2 19a9 9 0 0 0 18 0 9 8.5 0 0 0-18 0",
  7: "M2 0h18L8 28",
  8: "M11 12.5a7.5 6.3 0 1 1 .01 0a9 7.8 0 1 1-.01 0",
  9: "M7 28c8-3 13-10 13-19A9 9 0 0 0 2 9a9 8.5 0 0 0 18 0",
  T: "M0 4l5-4v28M13 9c0-12 16-12 16 0v10c0 12-16 12-16 0z",
  J: "M17 0v20c0 11-15 11-15 0",
  Q: "M12 0a11 13.7 0 1 0 .01 0M14 19l10 10",
  K: "M3 0v28M19 0 3 17m6-6 12 17",
};

/** In a 20 × 20 box about the origin. @type {Record<string, string>} */
const SUIT_SHAPES = {
  C: "M0-10a4.7 4.7 0 0 1 3.8 7.4A4.7 4.7 0 1 1 1 3.8Q1.2 8 3.8 10h-7.6Q-1.2 8-1 3.8A4.7 4.7 0 1 1-3.8-2.6 4.7 4.7 0 0 1 0-10z",
  D: "M0-10.5Q3.6-4.6 8.4 0 3.6 4.6 0 10.5-3.6 4.6-8.4 0-3.6-4.6 0-10.5z",
  H: "M0 10C-3 5-9.7 1-9.7-4.2c0-6 7.7-7.3 9.7-1.3 2-6 9.7-4.7 9.7 1.3C9.7 1 3 5 0 10z",
  S: "M0-10.5C3-6 9.2-3 9.2 2c0 4.8-5.8 6-8.2 2.4Q1.3 8 3.8 10h-7.6Q-1.3 8-1 4.4C-3.4 8-9.2 6.8-9.2 2-9.2-3-3-6 0-10.5z",
};

/** The rows, from 0 to 1, of the paired pips and of the middle ones. @type {Record<string, number[][]>} */
const PIP_ROWS = {
  2: [[], [0.1, 0.9]],
  3: [[], [0, 0.5, 1]],
  4: [[0.1, 0.9], []],
  5: [[0.05, 0.95], [0.5]],
  6: [[0, 0.5, 1], []],
  7: [[0, 0.5, 1], [0.25]],
  8: [
    [0, 0.5, 1],
    [0.25, 0.75],
  ],
  9: [[0, 0.333, 0.667, 1], [0.5]],
  T: [
    [0, 0.333, 0.667, 1],
    [0.167, 0.833],
  ],
};

const ROBE = '<path d="M15 133c1-19 15-27 35-27s34 8 35 27z"/>';
const FACE =
  `<path ${SKIN} d="M37 74h26v17c0 18-26 18-26 0z"/>` +
  '<path fill="none" stroke="#3a2d22" stroke-width="1.4" d="M41 85q3 2 6 0m6 0q3 2 6 0M47 96q3 2 6 0"/>';

/** @type {Record<string, string>} */
const COURTS = {
  J:
    `${ROBE}<path ${GOLD} d="M33 72h34l3 26H30zM55 66c2-14 13-20 26-19-2 12-11 19-26 19z"/>` +
    `<path ${IVORY} d="m34 105 16-4 16 4-7 9-9-6-9 6z"/>${FACE}` +
    `<path d="M28 73c0-17 42-19 43-2l-5 6H34z"/><circle ${GOLD} cx="60" cy="69" r="3"/>`,
  Q:
    `<path ${HAIR} d="M35 71h30c9 12 3 21 11 38H24c8-17 2-26 11-38z"/>${ROBE}` +
    `<path ${SKIN} d="M45 100h10l7 8-12 7-12-7z"/>${FACE}` +
    `<path ${HAIR} d="M35 72h30v12q-11-1-15-8-4 7-15 8z"/>` +
    `<path ${GOLD} d="m36 73-5-16 12 7 7-12 7 12 12-7-5 16z"/>` +
    '<circle cx="31" cy="55" r="2.5"/><circle cx="50" cy="50" r="2.8"/><circle cx="69" cy="55" r="2.5"/>',
  K:
    `${ROBE}<path ${GOLD} d="m27 112 8-4 6 25h-9zm46 0-8-4-6 25h9z"/>` +
    `<path ${HAIR} d="M33 73h34l2 24-19 19-19-19z"/>${FACE}` +
    `<path ${HAIR} d="M36 90q7 5 14 1 7 4 14-1v10l-14 12-14-12z"/><path ${IVORY} d="M45 97h10q-5 5-10 0z"/>` +
    `<path ${GOLD} d="m33 77-4-25 12 11 9-16 9 16 12-11-4 25z"/>` +
    '<path d="m50 64 3.5 5-3.5 5-3.5-5z"/><circle cx="39" cy="71" r="2"/><circle cx="61" cy="71" r="2"/>',
};

/** @param {string} suit @param {number} x @param {number} y @param {number} size */
const pip = (suit, x, y, size, paint = "") =>
  `<path ${paint} transform="translate(${x} ${y}) scale(${size / 20})" d="${SUIT_SHAPES[suit]}"/>`;

/** @param {string} rank @param {number} x @param {number} y @param {number} scale */
const glyph = (rank, x, y, scale) =>
  `<path fill="none" stroke="currentColor" stroke-width="5" transform="translate(${x} ${y}) scale(${scale})" d="${RANK_STROKES[rank]}"/>`;

/** @param {string} content @param {string} colour */
function image(content, colour) {
  const paint = `color="${colour}" fill="${colour}" stroke-linecap="round" stroke-linejoin="round"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 140" ${paint}>${content}</svg>`;
  return `url("data:image/svg+xml,${encodeURIComponent(svg)}")`;
}

/** @param {string} rank @param {string} suit @param {boolean} compact */
function body(rank, suit, compact) {
  if (rank in COURTS) {
    const panel = '<rect fill-opacity=".1" x="7" y="43" width="86" height="90" rx="5"/>';
    const court = panel + COURTS[rank] + pip(suit, 50, 124, 13, IVORY);
    // A compact card has a larger index, so its picture sits lower and stays hidden when the card is covered.
    return compact ? `<g transform="translate(5 14.5) scale(.9)">${court}</g>` : court;
  }
  if (compact) return pip(suit, 50, 92, 62);
  if (rank === "A") {
    const beads =
      '<circle fill="none" stroke="#e2ab38" stroke-width="2.5" stroke-dasharray="0 6.12" cx="50" cy="86" r="37"/>';
    return beads + pip(suit, 50, 85, 46);
  }
  const [paired, middle] = PIP_ROWS[rank];
  const size = paired.length > 3 ? 19 : 23;
  const at = (/** @type {number} */ x, /** @type {number} */ row) => pip(suit, x, 54 + row * 66, size);
  return [...paired.flatMap((row) => [at(26, row), at(74, row)]), ...middle.map((row) => at(50, row))].join("");
}

/** Rank and suit share the top strip, which is all that shows of a covered card.
 * @param {string} card @param {boolean} compact @param {boolean} fourColour */
export function faceImage([rank, suit], compact, fourColour) {
  const index = compact
    ? glyph(rank, 10, 8.5, 1.04) + pip(suit, 75, 23, 35)
    : glyph(rank, 10, 7.5, 0.75) + pip(suit, 81, 18, 24);
  return image(index + body(rank, suit, compact), (fourColour ? FOUR_COLOURS : TWO_COLOURS)[suit]);
}

/** A suit at the left edge, for a card whose right half is covered. @param {string} suit @param {boolean} fourColour */
export const edgeSuitImage = (suit, fourColour) =>
  image(pip(suit, 25, 26, 36), (fourColour ? FOUR_COLOURS : TWO_COLOURS)[suit]);

/** What an empty foundation shows: the card that starts it. @param {string} rank @param {string} suit */
export const foundationImage = (rank, suit) =>
  image(glyph(rank, rank === "T" ? 31 : 36, 26, 1.3) + pip(suit, 50, 97, 42), "#8fb3a2");
