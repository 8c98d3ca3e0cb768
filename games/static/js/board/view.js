/** Draws a position in any container. It takes no input, so a page may show as many as it likes. */

import { h, reducedMotion } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { preferences } from "../lib/preferences.js";
import { faceImage, foundationImage } from "./art.js";
import { DECK, HOME, SUITS, cardsAt, isCell, neededCards, placesOf } from "./cards.js";
import { distanceTo, layOut, placeCards } from "./layout.js";
import { describePlace, rankName } from "./speech.js";

/** @import {Position} from "./cards.js" */
/** @import {Box, Layout, Spot} from "./layout.js" */
/** @import {Rules} from "./rules.js" */
/** @typedef {{cards?: string[], targets?: string[]}} Marks */

const GLIDE_MS = 170;
const FLYING = 200;
const HELD = 400;

/** @param {HTMLElement} element @param {Box} box */
function fit(element, { x, y, width, height }) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
}

export class BoardView {
  /** @type {Position | undefined} */ position;
  /** @type {Layout | undefined} */ layout;
  /** @type {Map<string, Spot>} */ spots = new Map();
  /** The folded pile that is spread open. @type {string | null} */ opened = null;
  /** @type {Map<string, HTMLElement>} */ places = new Map();
  /** @type {Map<string, HTMLElement>} */ #outlines = new Map();
  /** @type {Set<string>} */ #held = new Set();
  /** @type {Record<string, Element[]>} */ #marked = {};
  #cards = new Map(DECK.map((card) => [card, h("div", { class: "card", "data-card": card })]));
  /** Timers of the cards that wait their turn in a cascade. @type {Map<string, number>} */
  #queued = new Map();
  #look = "";
  #landing = { timer: 0, at: 0 };
  #observer = new ResizeObserver(() => this.#resize());
  #onPreferences = () => this.#resize();

  /** The container must get its size from CSS. An interactive board's places are buttons.
   * @param {HTMLElement} element @param {Rules} rules */
  constructor(element, rules, { interactive = false } = {}) {
    this.element = element;
    this.rules = rules;
    this.interactive = interactive;
    element.classList.add("board");
    element.classList.toggle("playable", interactive);
    this.#observer.observe(element);
    addEventListener("preferences", this.#onPreferences);
  }

  destroy() {
    this.#observer.disconnect();
    removeEventListener("preferences", this.#onPreferences);
    this.element.replaceChildren();
  }

  /** Cards glide to the new position; `followers` then go home one after another.
   * @param {Position} position @param {{followers?: string[], animate?: boolean}} [options] */
  show(position, { followers = [], animate = true } = {}) {
    const before = this.position ?? position;
    const fresh = position.base !== this.position?.base;
    this.position = position;
    this.opened = null;
    if (fresh) this.#build(position);
    else this.#draw(followers, animate);
    for (const [place, element] of this.places) {
      if (fresh || place === HOME || String(cardsAt(position, place)) !== String(cardsAt(before, place))) {
        element.setAttribute("aria-label", describePlace(position, place));
      }
    }
    this.#toggle(
      "needed",
      neededCards(position).map((card) => this.#card(card)),
    );
  }

  /** Spread a folded pile open, or with null close it. @param {string | null} place */
  open(place) {
    if (place === this.opened) return;
    this.opened = place;
    this.#draw([], true);
  }

  /** @param {string} place */
  isFolded(place) {
    return [...this.spots.values()].some((spot) => spot.place === place && spot.folded);
  }

  /** Light up cards and target places, in place of the last marks of that kind.
   * @param {"chosen" | "hinted" | "aimed"} kind @param {Marks} marks */
  mark(kind, { cards = [], targets = [] }) {
    const { position } = this;
    if (!position) return;
    const landing = (/** @type {string | undefined} */ top, /** @type {string} */ outline) =>
      (top ? this.#card(top) : this.#outlines.get(outline)) ?? [];
    const goingHome = neededCards(position).filter((card) => cards.includes(card));
    const landings = targets.flatMap((place) =>
      place === HOME
        ? goingHome.flatMap(([, suit]) => landing(this.#topAtHome(suit), `home-${suit}`))
        : landing(cardsAt(position, place).at(-1), place),
    );
    this.#toggle(
      kind,
      cards.map((card) => this.#card(card)),
    );
    this.#toggle(`${kind}-target`, landings);
  }

  /** Show a move without making it, or with null stop. @param {string | null} move */
  hint(move) {
    const [source, target] = move?.split("-") ?? [];
    const cards = move && this.position ? this.rules.fitting(this.position, source, target) : [];
    this.mark("hinted", cards.length ? { cards, targets: [target] } : {});
  }

  /** Carry cards with the first one's corner at a point. @param {string[]} cards @param {number} x @param {number} y */
  hold(cards, x, y) {
    cards.forEach((card, index) => {
      const { style, classList } = this.#card(card);
      if (!this.#held.has(card)) {
        this.#held.add(card);
        classList.add("held");
        style.zIndex = String(HELD + index);
      }
      style.transform = `translate(${x}px, ${y + index * (this.layout?.strip ?? 0)}px)`;
    });
  }

  /** Let held cards glide to where they belong. */
  release() {
    if (!this.#held.size) return;
    for (const card of this.#held) {
      this.#card(card).classList.remove("held");
      this.spots.delete(card);
    }
    this.#held.clear();
    this.#draw([], true);
  }

  /** The place at a point of the board, and the card that shows there. @param {number} x @param {number} y */
  at(x, y) {
    const { layout } = this;
    if (!layout) return null;
    const size = { width: layout.cardWidth, height: layout.cardHeight };
    const [hit] = [...this.spots]
      .filter(([, spot]) => distanceTo({ ...spot, ...size }, x, y) === 0)
      .sort(([, one], [, other]) => other.z - one.z);
    if (hit) return { place: hit[1].place, card: hit[0] };
    const place = Object.keys(layout.places).find((name) => distanceTo(layout.places[name], x, y) <= layout.gap);
    return place ? { place, card: null } : null;
  }

  /** The cards leap from home into a ring, and fall back. Resolves when they have. */
  async celebrate() {
    const { layout } = this;
    if (!layout || reducedMotion()) return;
    await new Promise((landed) => setTimeout(landed, this.#landing.at - performance.now()));
    const leaps = DECK.map((card, index) => {
      const angle = (index / DECK.length) * 2 * Math.PI;
      const radius = Math.min(layout.width, layout.height) / 2 - layout.cardHeight * 0.6;
      const x = (layout.width - layout.cardWidth) / 2 + radius * Math.sin(angle);
      const y = (layout.height - layout.cardHeight) / 2 - radius * Math.cos(angle);
      const transform = `translate(${x}px, ${y}px) rotate(${angle}rad)`;
      const frames = [
        { transform, offset: 0.25, easing: "linear" },
        { transform, offset: 0.75, easing: "ease-in" },
      ];
      return this.#card(card).animate(frames, { duration: 1900, delay: index * 10 }).finished;
    });
    await Promise.allSettled(leaps);
  }

  /** @param {string} card */
  #card(card) {
    return /** @type {HTMLElement} */ (this.#cards.get(card));
  }

  /** @param {string} suit */
  #topAtHome(suit) {
    return [...this.spots].findLast(([card, spot]) => spot.place === HOME && card[1] === suit)?.[0];
  }

  /** @param {string} className @param {Element[]} elements */
  #toggle(className, elements) {
    for (const element of this.#marked[className] ?? [])
      if (!elements.includes(element)) element.classList.remove(className);
    for (const element of elements) element.classList.toggle(className, true);
    this.#marked[className] = elements;
  }

  /** @param {Position} position */
  #build(position) {
    this.#outlines.clear();
    this.places.clear();
    for (const place of [...placesOf(position), HOME]) {
      const attributes = this.interactive ? { type: "button", tabindex: this.places.size ? -1 : 0 } : { role: "img" };
      this.places.set(
        place,
        h(this.interactive ? "button" : "div", { class: "place", "data-place": place, ...attributes }),
      );
      if (place !== HOME) this.#outlines.set(place, h("div", { class: isCell(place) ? "outline cell" : "outline" }));
    }
    for (const suit of SUITS) {
      const outline = h("div", { class: "outline foundation" });
      outline.style.backgroundImage = foundationImage(position.base, suit);
      this.#outlines.set(`home-${suit}`, outline);
    }
    this.places.get(HOME)?.setAttribute("title", gettext("Home starts at %(rank)s", { rank: rankName(position.base) }));
    this.element.replaceChildren(...this.#outlines.values(), ...this.#cards.values(), ...this.places.values());
    this.#resize();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height, style } = this.element;
    if (!this.position || !width || !height) return;
    const layout = layOut(width, height, this.position, Boolean(preferences.leftHanded));
    const look = /** @type {const} */ ([layout.compact, Boolean(preferences.fourColour)]);
    if (String(look) !== this.#look) {
      for (const [card, element] of this.#cards) element.style.backgroundImage = faceImage(card, ...look);
    }
    this.#look = String(look);
    this.layout = layout;
    style.setProperty("--card-width", `${layout.cardWidth}px`);
    style.setProperty("--card-height", `${layout.cardHeight}px`);
    for (const [place, element] of this.places) fit(element, layout.places[place]);
    for (const [name, element] of this.#outlines) {
      fit(element, { ...(layout.places[name] ?? layout.foundations[name.slice(-1)]), height: layout.cardHeight });
    }
    this.#draw([], false);
  }

  /** @param {string[]} followers @param {boolean} animate */
  #draw(followers, animate) {
    if (!this.layout || !this.position) return;
    const before = this.spots;
    const glides = animate && !reducedMotion();
    const pace = Math.min(70, 900 / (followers.length || 1));
    this.spots = placeCards(this.layout, this.rules, this.position, this.opened);
    for (const [card, spot] of this.spots) {
      const old = before.get(card);
      const still = old?.x === spot.x && old.y === spot.y && old.z === spot.z && old.folded === spot.folded;
      if (still || this.#held.has(card)) continue;
      const delay = glides ? (followers.indexOf(card) + 1) * pace : 0;
      const flies = glides && old?.place !== spot.place;
      const move = () => this.#move(card, spot, glides, flies);
      clearTimeout(this.#queued.get(card));
      // Timers, not transition delays, so that a long cascade adds nothing to the move's first frame.
      if (delay) this.#queued.set(card, setTimeout(move, delay));
      else move();
      if (flies) this.#landing.at = Math.max(this.#landing.at, performance.now() + delay + GLIDE_MS);
    }
    const { opened } = this;
    this.element.classList.toggle("dimmed", Boolean(opened));
    this.#toggle("opened", opened ? cardsAt(this.position, opened).map((card) => this.#card(card)) : []);
    clearTimeout(this.#landing.timer);
    if (glides) this.#landing.timer = setTimeout(() => this.#land(), this.#landing.at - performance.now());
    else this.#land();
  }

  /** @param {string} card @param {Spot} spot @param {boolean} glides @param {boolean} flies */
  #move(card, spot, glides, flies) {
    const { style, classList } = this.#card(card);
    style.transition = glides ? `transform ${GLIDE_MS}ms ease-out` : "none";
    style.transform = `translate(${spot.x}px, ${spot.y}px)`;
    style.zIndex = String(spot.z + (flies ? FLYING : 0));
    classList.toggle("folded", Boolean(spot.folded));
    classList.toggle("home", spot.place === HOME);
  }

  /** Cards fly above the rest; once all have landed they take their own layer. */
  #land() {
    for (const [card, spot] of this.spots) if (!this.#held.has(card)) this.#card(card).style.zIndex = String(spot.z);
  }
}
