/**
 * The jack, queen and king. Each is drawn from the waist up, 84 wide and 60 high with the origin at the middle of the
 * waist, and then again upside down. The robe takes `currentColor`.
 */

export const COURT_SIZE = { width: 84, height: 122 };

const INK = "#23202b";
const GOLD = "#f2b632";
const SKIN = "#fdebd3";
const WHITE = "#fffdf7";
const SILVER = "#d9dde3";
const LIPS = "#c21f30";

/** An outlined shape. @param {string} fill @param {string} path */
const shape = (fill, path) => `<path fill="${fill}" d="${path}"/>`;
/** @param {string} colour @param {number} width @param {string} path */
const line = (colour, width, path) => `<path fill="none" stroke="${colour}" stroke-width="${width}" d="${path}"/>`;
/** Beads along a path. @param {string} colour @param {number} size @param {number} pitch @param {string} path */
const beads = (colour, size, pitch, path) =>
  `<path fill="none" stroke="${colour}" stroke-width="${size}" stroke-dasharray="0 ${pitch}" d="${path}"/>`;

const ROBE = shape("currentColor", "M-41 .4C-41-14-33-23-14-26h28C33-23 41-14 41 .4");
const EYES =
  line(INK, 0.8, "M-8-43q3-2 6-.4M3.5-43.4q3-1.6 5.5.4M1-42l2 6H0") + line(INK, 2.2, "M-4.5-40.5h.1M6.3-40.5h.1");

/** Each takes the colour of the robe's trimmings. @type {Record<string, (trim: string) => string>} */
const FIGURES = {
  // In profile, with a feathered cap and a halberd.
  J: (trim) =>
    ROBE +
    shape(WHITE, "M-15-25h30L11 0h-22z") +
    line(trim, 3, "M-11-16 0-10l11-6M-10-9 0-3l10-6") +
    shape(GOLD, "M-22-24l7-2 5 26h-7zM22-24l-7-2-5 26h7z") +
    line(GOLD, 1.6, "M-28-19q-5 7-5 17M-23-14l1 12M23-14l-1 12") +
    line(INK, 3.4, "M32-35V-2") +
    line(GOLD, 1.8, "M32-35V-2") +
    shape(SILVER, "M32-41l2.5 7h-5zM33-31q4 0 7-3 3 7 0 13-3-4-7-4zM31-32l-6 3 6 3z") +
    shape(SKIN, "M28-16q4-3 8 0v5q-4 3-8 0zM-6-33H5v9H-6z") +
    shape(trim, "M-13-27Q0-22 12-27l2 5Q0-14-15-22z") +
    shape(SKIN, "M-8-48h18l.5 6 4 6-3.5 1.2v3.3c0 6-9 6-19-1z") +
    shape(GOLD, "M-13-48H1c-3 6 0 11-1 16-1 6-8 6-10 3-4 4-11 1-9-4 4-3 3-9 6-15z") +
    line(INK, 0.7, "M-4-45c-2 6 0 10-2 14M-9-45c-2 6-1 9-4 13M3-43.5q3-1.6 6 0") +
    line(INK, 2.2, "M6.5-41h.1") +
    line(LIPS, 1.4, "M7.5-32.2h3") +
    shape(WHITE, "M-9-53c-4-8-12-8-15-3 3 0 2 3 4 5s5 3 11 2z") +
    shape("currentColor", "M-13-49c-5-7 2-11 14-11 13 0 20 5 11 11z") +
    shape(trim, "M-14-51h27v4.5h-27z") +
    beads(GOLD, 2.4, 5, "M-10.5-48.7h21"),
  // With a veil, a coronet of pearls and a flower.
  Q: (trim) =>
    shape(trim, "M-12-50h24c8 8 8 18 14 28h-52c6-10 6-20 14-28z") +
    ROBE +
    shape(GOLD, "M-20-24h40L7 0H-7z") +
    shape(trim, "M-13-22h26L2 0h-4z") +
    line(WHITE, 0.9, "M-7-13 4-5M7-13-4-5") +
    beads(WHITE, 2.4, 4.6, "M-24-20-13-2M24-20 13-2") +
    shape(SKIN, "M-4-31h8q0 6 9 7C8-13-8-13-13-24q9-1 9-7z") +
    beads(LIPS, 2, 2.8, "M-6.5-24Q0-16 7-24.5") +
    shape(GOLD, "M-11-50h22c7 9 2 14 6 21-1 6-8 5-9 0H-8c-1 5-8 6-9 0 4-7-1-12 6-21z") +
    shape(SKIN, "M0-48q4 4 10 4c1 10-3 17-9 17s-12-7-11-17q6 0 10-4z") +
    EYES +
    line(LIPS, 1.9, "M-1-32.3q2 1.2 4 0") +
    shape(GOLD, "M-11-48l-4-8 7 3 1-5 4 4 3-5 3 5 4-4 1 5 7-3-4 8q-11-4-22 0z") +
    beads("currentColor", 3.4, 7.7, "M-15-56.5Q0-62 15.5-56.4") +
    line("#2f8a4c", 1.8, "M32-30v24m0-17q-5-1-6-5m6 8q5-1 6-5") +
    shape(
      LIPS,
      "M32-39a3.3 3.3 0 1 1 4.7 3.4 3.3 3.3 0 1 1-1.8 5.6 3.3 3.3 0 1 1-5.8 0 3.3 3.3 0 1 1-1.8-5.6A3.3 3.3 0 1 1 32-39z",
    ) +
    line(GOLD, 4.4, "M32-34h.1") +
    shape(SKIN, "M28-16q4-3 8 0v5q-4 3-8 0z"),
  // Bearded, with a tall crown, ermine and a sword.
  K: (trim) =>
    ROBE +
    shape(trim, "M-14-25h28L12 0h-24z") +
    line(GOLD, 2, "M-12-15Q0-1 12-15") +
    shape(WHITE, "M-27-22l14-4L-9 0h-10zM27-22l-14-4L9 0h10z") +
    beads(INK, 2.2, 5.5, "M-19.5-20-14-2M19.5-20 14-2") +
    line(GOLD, 1.6, "M-31-17q-4 6-5 15M-27-13l1 11") +
    shape(SILVER, "M29-36l3-6 3 6v17h-6z") +
    line(INK, 0.6, "M32-36v16") +
    shape(GOLD, "M24.5-20h15v3.5h-15zM30-17h4v10h-4z") +
    shape(SKIN, "M28-15q4-3 8 0v5q-4 3-8 0z") +
    shape(SILVER, "M-13-48h26c4 7 2 12 6 16 0 6-8 7-10 2H-9c-2 5-10 4-10-2 4-4 2-9 6-16z") +
    shape(SKIN, "M-10.5-48h21v16h-21z") +
    shape(SILVER, "M-11-38Q-7-33 1-35q7 2 10-3c2 11-3 18-10 23-8-5-14-12-12-23z") +
    line(INK, 0.7, "M1-34.5q-3 5-8 3m8-3q3 5 7 3M-4-27l2 6m3-6v8m4-8-1 6") +
    line(LIPS, 1.5, "M-.5-30h3") +
    EYES +
    shape("currentColor", "M-12-50c0-10 24-10 24 0z") +
    shape(GOLD, "M-13-46l-5-14 9 7 1-2 2 1 6-7 6 7 2-1 1 2 9-7-5 14z") +
    beads(trim, 3, 6, "M-9-49.2H10"),
};

/** It covers the seam between the two halves. */
const BELT = shape(GOLD, "M-41-2.5h82v5h-82z") + beads(INK, 1.8, 5, "M-37.5 0h76");

/** A whole figure, centred on the origin.
 * @param {string} rank @param {string} robe @param {string} trim @param {boolean} facesLeft */
export const court = (rank, robe, trim, facesLeft) =>
  `<g color="${robe}" stroke="${INK}" stroke-width=".8" transform="scale(${facesLeft ? -1 : 1} 1)">` +
  `<g id="half">${FIGURES[rank](trim)}</g><use href="#half" transform="rotate(180)"/>${BELT}</g>`;
