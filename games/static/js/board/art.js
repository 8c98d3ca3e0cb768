/**
 * The card faces, as SVG on a card that is 100 wide. Ranks are drawn as strokes, so no font can change them.
 * Faces are CSS images: as inline SVG, their hundreds of shapes would slow every frame.
 */

import { COURT_SIZE, court } from "./courts.js";

/** @import {Print} from "./layout.js" */
/** @typedef {{print: Print, aspect: number, fourColour: boolean}} Look */

/** @type {Record<string, string>} */
const TWO_COLOURS = { C: "#1b2226", D: "#c21f30", H: "#c21f30", S: "#1b2226" };
/** @type {Record<string, string>} */
const FOUR_COLOURS = { ...TWO_COLOURS, C: "#0d7a35", D: "#1259c3" };

/** The robe and trimmings of a court card, by the colour of its suit. @type {Record<string, [string, string]>} */
const COURT_COLOURS = {
  [TWO_COLOURS.S]: ["#2b3a55", "#4a86c9"],
  [TWO_COLOURS.H]: ["#cf2636", "#27509b"],
  [FOUR_COLOURS.C]: ["#178a42", "#2b3a55"],
  [FOUR_COLOURS.D]: ["#1f68d1", "#2b3a55"],
};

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
  2: [[], [0, 1]],
  3: [[], [0, 0.5, 1]],
  4: [[0, 1], []],
  5: [[0, 1], [0.5]],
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

/** @param {string} suit @param {number} x @param {number} y @param {number} size below zero for upside down */
const pip = (suit, x, y, size) =>
  `<path transform="translate(${x} ${y}) scale(${size / 20})" d="${SUIT_SHAPES[suit]}"/>`;

/** @param {string} rank @param {number} x @param {number} y @param {number} scale */
const glyph = (rank, x, y, scale) =>
  `<path fill="none" stroke="currentColor" stroke-width="5" transform="translate(${x} ${y}) scale(${scale})" d="${RANK_STROKES[rank]}"/>`;

/** @param {string} content @param {string} colour */
function svgUrl(content, colour, height = 140) {
  const size = `width="100" height="${height}" viewBox="0 0 100 ${height}"`;
  const paint = `color="${colour}" fill="${colour}" stroke-linecap="round" stroke-linejoin="round"`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${paint}>${content}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** @param {string} content @param {string} colour */
const image = (content, colour) => `url("${svgUrl(content, colour)}")`;

/** @param {string} suit @param {boolean} fourColour */
const colourOf = (suit, fourColour) => (fourColour ? FOUR_COLOURS : TWO_COLOURS)[suit];

/** A number card's pips, about the origin. Those of the lower half are upside down.
 * @param {string} rank @param {string} suit */
function pips(rank, suit) {
  const [paired, middle] = PIP_ROWS[rank];
  const size = paired.length > 3 ? 18 : 21;
  const at = (/** @type {number} */ x, /** @type {number} */ row) =>
    pip(suit, x, (row - 0.5) * (84 - size), row > 0.5 ? -size : size);
  return [...paired.flatMap((row) => [at(-22, row), at(22, row)]), ...middle.map((row) => at(0, row))].join("");
}

/** What a card shows apart from its index, about the origin.
 * @param {string} rank @param {string} suit @param {Look} look @param {number} height of the room that it has */
function picture(rank, suit, { print, fourColour }, height) {
  if (print === "large") return pip(suit, 0, height / 2 - 40, 70);
  if (!"JQK".includes(rank)) {
    // On a phone, rows of small pips would crowd the ranks of the cards that lie on them.
    if (print === "compact") return pip(suit, 0, height / 2 - 46, 66);
    return rank === "A" ? pip(suit, 0, 0, 56) : pips(rank, suit);
  }
  const scale = Math.min(94 / COURT_SIZE.width, height / COURT_SIZE.height);
  const figure = court(rank, ...COURT_COLOURS[colourOf(suit, fourColour)], "CD".includes(suit));
  return `<g transform="scale(${scale})">${figure}</g>`;
}

/** Rank and suit share the top strip, which is all that may show of a covered card. The picture has the room between
 * `top` and a margin of `bottom`.
 * @type {Record<Print, {index: (rank: string, suit: string) => string, top: number, bottom: number}>} */
const PRINTS = {
  full: { index: (rank, suit) => glyph(rank, 7.5, 7, 0.66) + pip(suit, 85, 15.5, 19), top: 9, bottom: 9 },
  compact: { index: (rank, suit) => glyph(rank, 10, 8.5, 1.04) + pip(suit, 75, 23, 35), top: 45, bottom: 4 },
  large: { index: (rank, suit) => glyph(rank, 8, 8, 1.36) + pip(suit, 75, 27, 42), top: 56, bottom: 4 },
};

/** @param {string} card @param {Look} look */
export function faceUrl([rank, suit], look) {
  const height = Math.round(100 * look.aspect);
  const { index, top, bottom } = PRINTS[look.print];
  const room = height - top - bottom;
  const parts = [
    index(rank, suit),
    `<g transform="translate(50 ${top + room / 2})">${picture(rank, suit, look, room)}</g>`,
    look.print === "full" ? `<g transform="rotate(180 50 ${height / 2})">${index(rank, suit)}</g>` : "",
  ];
  return svgUrl(parts.join(""), colourOf(suit, look.fourColour), height);
}

/** The same for CSS. @param {string} card @param {Look} look */
export const faceImage = (card, look) => `url("${faceUrl(card, look)}")`;

/** A suit at the left edge, for a card whose right half is covered. @param {string} suit @param {boolean} fourColour */
export const edgeSuitImage = (suit, fourColour) => image(pip(suit, 25, 26, 36), colourOf(suit, fourColour));

/** What an empty foundation shows: the card that starts it. @param {string} rank @param {string} suit */
export const foundationImage = (rank, suit) =>
  image(glyph(rank, rank === "T" ? 31 : 36, 26, 1.3) + pip(suit, 50, 97, 42), "#ffffff73");
