/** A win's cascade: the cards leap from home and bounce off the table, each leaving a trail.
 * The canvas is never cleared, so a frame costs only the few cards that are in the air. */

import { h } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { faceUrl } from "./art.js";

/** @import {Look} from "./art.js" */
/** @import {Layout, Spot} from "./layout.js" */
/** @typedef {{picture: HTMLImageElement, sprite?: HTMLCanvasElement, x: number, y: number, dx: number, dy: number}} Flight
 * its speeds are in pixels a step */

const STEP_MS = 1000 / 60;
/** From the first card's leap to the last's. */
const LEAPING_STEPS = 250;
/** In heights of the table, for each step squared. */
const GRAVITY = 0.0009;
const BOUNCE = 0.74;
/** A fast player's taps go on for a moment after their last move. */
const DEAF_MS = 400;
const SHARPEST = 2;

/** @param {number} least @param {number} most */
const between = (least, most) => least + Math.random() * (most - least);

/** @param {string} card @param {Spot} spot @param {Layout} layout @param {Look} look @returns {Flight} */
function flightOf(card, { x, y }, { width, height, cardWidth }, look) {
  // Most cards head for the further edge, and one from a low home leaps to near the top.
  const direction = Math.random() * width < x + cardWidth / 2 ? -1 : 1;
  const rise = Math.max(y - height * between(0, 0.4), height * between(0, 0.06));
  const dy = -Math.sqrt(2 * GRAVITY * height * rise);
  return { picture: h("img", { src: faceUrl(card, look) }), x, y, dx: (direction * width) / between(95, 170), dy };
}

/** Copying pixels is far quicker than drawing an SVG again.
 * @param {HTMLImageElement} picture @param {Layout} layout @param {number} scale */
function spriteOf(picture, { cardWidth, cardHeight }, scale) {
  const [width, height] = [Math.round(cardWidth * scale), Math.round(cardHeight * scale)];
  const sprite = h("canvas", { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (sprite.getContext("2d"));
  Object.assign(pen, { fillStyle: "#fffdf7", strokeStyle: "#6d6a62" });
  pen.roundRect(0.5, 0.5, width - 1, height - 1, width * 0.085);
  pen.fill();
  pen.stroke();
  pen.drawImage(picture, 0, 0, width, height);
  return sprite;
}

/** Resolves when the last card has left the table, or `isOver` says so.
 * @param {HTMLCanvasElement} canvas @param {Flight[]} flights in the order of their leaps
 * @param {Layout} layout @param {() => boolean} isOver */
async function fly(canvas, flights, layout, isOver) {
  const { width, height, cardWidth, cardHeight } = layout;
  const scale = Math.min(devicePixelRatio, SHARPEST);
  Object.assign(canvas, { width: width * scale, height: height * scale });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const floor = height - cardHeight;
  const isOnTable = (/** @type {Flight} */ { x }) => x > -cardWidth && x < width;

  /** @param {Flight} flight @param {boolean} leavesMark */
  function advance(flight, leavesMark) {
    flight.sprite ??= spriteOf(flight.picture, layout, scale);
    if (leavesMark) pen.drawImage(flight.sprite, Math.round(flight.x * scale), Math.round(flight.y * scale));
    flight.x += flight.dx;
    flight.y += flight.dy += GRAVITY * height;
    if (flight.y > floor) [flight.y, flight.dy] = [floor, -flight.dy * BOUNCE];
  }

  const began = performance.now();
  for (let step = 0; !isOver() && flights.some(isOnTable);) {
    const due = ((await new Promise(requestAnimationFrame)) - began) / STEP_MS;
    // A slow phone draws only the latest step, so its trails are thinner but no slower.
    for (; step <= due && flights.some(isOnTable); step++) {
      const leapt = flights.slice(0, 1 + (step * flights.length) / LEAPING_STEPS);
      for (const flight of leapt.filter(isOnTable)) advance(flight, step + 1 > due);
    }
  }
}

/** Plays over a board, and resolves when it has ended or a tap or a key has skipped it.
 * @param {HTMLElement} board @param {Map<string, Spot>} spots @param {Layout} layout @param {Look} look
 * @param {Promise<unknown>} landed resolves when the last card is home */
export async function playCascade(board, spots, layout, look, landed) {
  const canvas = h("canvas");
  // As a button it takes the whole tap, so the tap cannot also press the result that appears under it.
  const cover = h("button", { class: "cascade", tabindex: -1 }, canvas, h("span", {}, gettext("Tap to continue")));
  board.after(cover);
  const listening = new AbortController();
  const { signal } = listening;
  const hearsFrom = performance.now() + DEAF_MS;
  const skipped = new Promise((skip) => {
    for (const type of ["click", "keydown"])
      addEventListener(type, ({ timeStamp }) => timeStamp > hearsFrom && skip(null), { signal });
  });
  const topFirst = [...spots].sort(([, one], [, other]) => other.z - one.z);
  const flights = topFirst.map(([card, spot]) => flightOf(card, spot, layout, look));
  const ready = Promise.all([landed, ...flights.map(({ picture }) => picture.decode())]);
  try {
    await Promise.race([skipped, ready.then(() => fly(canvas, flights, layout, () => signal.aborted))]);
  } finally {
    listening.abort();
    cover.remove();
  }
}
