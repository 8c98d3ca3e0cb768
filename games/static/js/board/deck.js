/** The cards on the screen, and their animations. */

import { afterFrame, h } from "../lib/dom.js";
import { HOME, STOCK, faceOf, idOf } from "./cards.js";
import { nameOfLook } from "./faces.js";

/** @import {Look} from "./art.js" */
/** @import {Spot} from "./layout.js" */

const GLIDE_MS = 170;
// With the negative delay, a card has visibly moved by the first frame.
const GLIDE = `transform ${GLIDE_MS + 20}ms ease-out -20ms`;
// A pile closes up or fans out just after the move's first frame.
const SHIFT_AFTER_MS = 30;
const FLIP_MS = 140;
const CASCADE_STEP_MS = 70;
const LONGEST_CASCADE_MS = 900;

export class Deck {
  /** Where each card is, or is going. @type {Map<string, Spot>} */ spots = new Map();
  /** @type {Set<string>} */ held = new Set();
  /** Each card's element and latest name, by id. @type {Map<string, {element: HTMLElement, card: string}>} */
  #cards = new Map();
  element = h("div", { class: "layer deck" });
  /** Each card's z-index. A card that moves gets the highest and keeps it, so landing needs no repaint.
   * @type {Map<string, number>} */
  #levels = new Map();
  #topLevel = 0;
  /** @type {string[]} */ #lifted = [];
  /** Cards that wait their turn to set off. @type {Map<string, {timer: number, from?: string, go: () => void}>} */
  #waiting = new Map();
  #landsAt = 0;
  /** @type {Set<HTMLElement>} */ #buried = new Set();

  /** Cards that have yet to show their other side, by id. @type {Map<string, () => void>} */ #turns = new Map();
  /** @type {string[]} */ #resting = [];

  /** @param {string} card */
  card(card) {
    let known = this.#cards.get(idOf(card));
    if (!known) {
      // The face is a child, so that tinting a card does not paint its picture again.
      this.#cards.set(idOf(card), (known = { element: h("div", { class: "card" }, h("div")), card }));
      this.element.append(known.element);
    }
    return known.element;
  }

  /** Returns the name of the cards' look. @param {Look} look */
  paint(look) {
    const name = nameOfLook(look);
    if (this.element.dataset.look !== name) this.element.dataset.look = name;
    return name;
  }

  /** `followers` go last, one after another.
   * @param {Map<string, Spot>} spots each stack from the bottom up @param {string[]} followers @param {boolean} glides */
  arrange(spots, followers, glides) {
    const before = this.spots;
    const pace = glides ? Math.min(CASCADE_STEP_MS, LONGEST_CASCADE_MS / (followers.length || 1)) : 0;
    this.spots = spots;
    let below = 0;
    /** @type {string[]} */
    const resting = [];
    for (const [card, spot] of spots) {
      const old = before.get(this.#rename(card));
      if (!old || Boolean(old.down) !== Boolean(spot.down) || !before.has(card))
        this.#turns.set(idOf(card), () => this.#turn(card, spot, glides && old?.place === spot.place && !spot.down));
      const level = this.#levels.get(idOf(card)) ?? 0;
      const covered = spot.z > 0 && level <= below;
      const rises = old?.place !== spot.place || old.z !== spot.z || covered;
      const highEnough = !rises || (this.#lifted.includes(card) && !covered);
      below = highEnough ? level : this.#raise(card);
      const still = !rises && old?.x === spot.x && old.y === spot.y && old.folded === spot.folded;
      if ((still || !glides) && !this.#waiting.has(card)) resting.push(card);
      if (still || this.held.has(card)) continue;
      const onlyShifts = glides && !rises;
      const delay = onlyShifts ? SHIFT_AFTER_MS : (followers.indexOf(card) + 1) * pace;
      const go = () => this.#move(card, spot, glides);
      if (delay) {
        // Timers, not transition delays, so that a long cascade adds nothing to the move's first frame.
        clearTimeout(this.#waiting.get(card)?.timer);
        this.#waiting.set(card, { timer: setTimeout(go, delay), from: old?.place, go });
      } else go();
      this.#landsAt = Math.max(this.#landsAt, performance.now() + delay + GLIDE_MS);
    }
    this.#lifted = [];
    this.#resting = resting;
    if (glides) afterFrame(() => this.#repaint());
    else this.#repaint();
  }

  /** Painting a card costs several times as much as moving one, so it waits until a move's first frame is drawn. */
  #repaint() {
    for (const turn of this.#turns.values()) turn();
    this.#turns.clear();
    this.#bury(this.#resting);
  }

  /** Raise cards above all others before they move, so that the move's first frame needs no repaint.
   * @param {string[]} cards the top of a stack */
  lift(cards) {
    this.#lifted = cards;
    for (const card of cards) this.card(card).style.zIndex = String(this.#raise(card));
  }

  /** Start the delayed glides from a place now, so that it shows its true cards. @param {string} place */
  hurry(place) {
    for (const { from, go } of this.#waiting.values()) if (from === place) go();
  }

  /** @param {string} card @param {number} x @param {number} y */
  hold(card, x, y) {
    const { style, classList } = this.card(card);
    if (!this.held.has(card)) {
      this.held.add(card);
      classList.add("held");
      style.zIndex = String(this.#raise(card));
    }
    style.transform = `translate(${x}px, ${y}px)`;
  }

  /** The cards that were held move at the next `arrange`. */
  letGo() {
    for (const card of this.held) {
      this.card(card).classList.remove("held");
      this.spots.delete(card);
    }
    this.held.clear();
  }

  /** Resolves when no card is gliding or waiting to. */
  landed() {
    return new Promise((resolve) => setTimeout(resolve, this.#landsAt - performance.now()));
  }

  /** Gives the name that the card had before its face was known. @param {string} card */
  #rename(card) {
    const known = this.#cards.get(idOf(card));
    const before = known?.card ?? card;
    if (known) known.card = card;
    return before;
  }

  /** Show the card's face or its back. A face that is down is not in the page at all.
   * @param {string} card @param {Spot} spot @param {boolean} flips */
  #turn(card, { x, y, down }, flips) {
    const element = this.card(card);
    const face = down ? "" : faceOf(card);
    if (element.dataset.card === face) return;
    element.dataset.card = face;
    /** @type {HTMLElement} */ (element.firstChild).className = face && `face-${face}`;
    const place = `translate(${x}px, ${y}px)`;
    if (flips) element.animate({ transform: [`${place} scaleX(0.1)`, `${place} scaleX(1)`] }, FLIP_MS);
  }

  /** Hide cards that lie squarely under two others. Every visible card is a layer to composite in each frame.
   * @param {string[]} resting the cards that are not moving, each stack from the bottom up */
  #bury(resting) {
    const covered = resting.filter((card, index) => {
      const [spot, above] = [this.spots.get(card), this.spots.get(resting[index + 2])];
      return spot && above && spot.x === above.x && spot.y === above.y;
    });
    const buried = new Set(covered.map((card) => this.card(card)));
    for (const element of this.#buried) if (!buried.has(element)) element.classList.remove("buried");
    for (const element of buried) if (!this.#buried.has(element)) element.classList.add("buried");
    this.#buried = buried;
  }

  /** @param {string} card */
  #raise(card) {
    this.#levels.set(idOf(card), ++this.#topLevel);
    return this.#topLevel;
  }

  /** @param {string} card @param {Spot} spot @param {boolean} glides */
  #move(card, spot, glides) {
    clearTimeout(this.#waiting.get(card)?.timer);
    this.#waiting.delete(card);
    const { style, classList } = this.card(card);
    if (this.#buried.delete(this.card(card))) classList.remove("buried");
    style.transition = glides ? GLIDE : "none";
    style.transform = `translate(${spot.x}px, ${spot.y}px)`;
    style.zIndex = String(this.#levels.get(idOf(card)));
    classList.toggle("folded", Boolean(spot.folded));
    classList.toggle("home", spot.place === HOME);
    classList.toggle("stock", spot.place === STOCK);
  }
}
