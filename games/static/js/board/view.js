/** Draws a position in any container. It takes no input, so a page may show as many as it likes. */

import { afterFrame, h, reducedMotion } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { preferences } from "../lib/preferences.js";
import { foundationImage } from "./art.js";
import {
  DECK,
  DRAW,
  HOME,
  STOCK,
  WASTE,
  cardsAt,
  downAt,
  faceOf,
  faceUpAt,
  foundationPlace,
  isCell,
  isUnknown,
  partsOf,
  placesOf,
  tagged,
} from "./cards.js";
import { Deck } from "./deck.js";
import { buildAhead } from "./faces.js";
import { distanceTo, layOut, placeCards } from "./layout.js";
import { describePlace, rankName } from "./speech.js";

/** @import {Position} from "./cards.js" */
/** @import {Box, Layout, Spot} from "./layout.js" */
/** @import {Rules} from "./rules.js" */
/**
 * What lies at a point of the board.
 * @typedef {object} Hit
 * @property {string} place
 * @property {string | null} card none on the felt
 * @property {boolean} down the card showed its back
 * @property {boolean} nearCard a card of that place lies at or by the point, or did until the last move
 * @property {boolean} [named] a screen reader named the place
 */
/** @typedef {{cards?: string[], targets?: string[]}} Marks */

/** @param {HTMLElement} element @param {Box} box */
function fit(element, { x, y, width, height }) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
}

/** @param {Layout} layout */
export const lookFor = ({ print, aspect }) => ({ print, aspect, fourColour: Boolean(preferences.fourColour) });

export class BoardView {
  /** @type {Position | undefined} */ position;
  /** @type {Layout | undefined} */ layout;
  deck = new Deck();
  /** The folded pile that is spread open. @type {string | null} */ opened = null;
  /** @type {Map<string, HTMLElement>} */ places = new Map();
  /** @type {Map<string, HTMLElement>} */ #outlines = new Map();
  /** What each place's label was made from. @type {Map<string, string>} */ #described = new Map();
  /** @type {Record<string, Element[]>} */ #marked = {};
  /** Highlights that are put off until a move's first frame has been drawn.
   * @type {Map<string, Element[]> | null} */ #lateMarks = null;
  /** Where the cards lay before the last move. @type {Spot[]} */ #spotsBefore = [];
  #observer = new ResizeObserver(() => this.#resize());
  #onPreferences = () => this.#resize();

  /** The container must get its size from CSS. An interactive board's places are buttons.
   * @param {HTMLElement} element @param {Rules} rules @param {{interactive?: boolean, tallest?: number}} [options] */
  constructor(element, rules, { interactive = false, tallest } = {}) {
    this.element = element;
    this.rules = rules;
    this.interactive = interactive;
    this.tallest = tallest;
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
   * @param {Position} shown @param {{followers?: string[], animate?: boolean}} [options] */
  show(shown, { followers = [], animate = true } = {}) {
    const position = tagged(shown);
    // Cards that came without tags cannot be matched between positions, so they do not glide.
    const glides = animate && position === shown;
    const fresh = position.base !== this.position?.base;
    this.position = position;
    this.opened = null;
    this.#spotsBefore = [...this.deck.spots.values()];
    if (fresh) this.#build(position);
    else {
      if (glides && !reducedMotion()) this.#markAfterFrame();
      this.#draw(followers, glides);
    }
    for (const [place, element] of this.places) {
      const contents = place === HOME ? "" : `${downAt(position, place)} ${cardsAt(position, place)}`;
      if (place !== HOME && contents === this.#described.get(place)) continue;
      this.#described.set(place, contents);
      element.setAttribute("aria-label", describePlace(this.rules, position, place));
    }
    if (!this.#lateMarks) this.#showCardsLeft();
    this.#toggle(
      "awaited",
      this.#elementsOf(this.interactive ? position.piles.flatMap((pile) => pile.slice(-1)).filter(isUnknown) : []),
    );
    this.#toggle("needed", this.#elementsOf(this.neededCards));
  }

  /** Spread a folded pile open, or with null close it. @param {string | null} place */
  open(place) {
    if (place === this.opened) return;
    this.opened = place;
    this.#draw([], true);
  }

  /** @param {string} place */
  isFolded(place) {
    return [...this.deck.spots.values()].some((spot) => spot.place === place && (spot.folded || spot.squeezed));
  }

  /** Light up cards and target places, in place of the last marks of that kind.
   * @param {"chosen" | "hinted" | "aimed" | "queued"} kind @param {Marks} marks */
  mark(kind, { cards = [], targets = [] }) {
    const { position } = this;
    if (!position) return;
    const landing = (/** @type {string | undefined} */ top, /** @type {string} */ outline) =>
      (top ? this.deck.card(top) : this.#outlines.get(outline)) ?? [];
    const goingHome = this.rules.needed(position).filter((face) => cards.map(faceOf).includes(face));
    const landings = targets.flatMap((place) =>
      place === HOME
        ? goingHome.flatMap(([, suit]) => landing(this.#topAtHome(suit), `home-${this.rules.data.suits.indexOf(suit)}`))
        : landing(cardsAt(position, place).at(-1), place),
    );
    this.#toggle(kind, this.#elementsOf(cards));
    this.#toggle(`${kind}-target`, landings);
  }

  /** Show a move without making it, or with null stop. @param {string | null} move */
  hint(move) {
    if (move === DRAW) return this.mark("hinted", { targets: [STOCK] });
    const cards = move && this.position ? this.rules.carried(this.position, move) : [];
    this.mark("hinted", move && cards.length ? { cards, targets: [partsOf(move)[1]] } : {});
  }

  /** The face-up cards that home takes next. */
  get neededCards() {
    const { position } = this;
    if (!position) return [];
    const faces = this.rules.needed(position);
    const showing = [...placesOf(position).flatMap((place) => faceUpAt(position, place)), ...cardsAt(position, WASTE)];
    return showing.filter((card) => faces.includes(faceOf(card)));
  }

  /** Carry cards with the first one's corner at a point. @param {string[]} cards @param {number} x @param {number} y */
  hold(cards, x, y) {
    cards.forEach((card, index) => this.deck.hold(card, x, y + index * (this.layout?.strip ?? 0)));
  }

  /** Let held cards glide to where they belong. */
  release() {
    if (!this.deck.held.size) return;
    this.deck.letGo();
    this.#draw([], true);
  }

  /** The place at a point of the board, and the card that shows there. @param {number} x @param {number} y
   * @returns {Hit | null} */
  at(x, y) {
    const { layout } = this;
    if (!layout) return null;
    const away = (/** @type {Spot} */ spot) =>
      distanceTo({ ...spot, width: layout.cardWidth, height: layout.cardHeight }, x, y);
    const [hit] = [...this.deck.spots].filter(([, spot]) => !away(spot)).sort(([, one], [, other]) => other.z - one.z);
    if (hit) {
      const [card, spot] = hit;
      const place = spot.place === HOME && this.rules.data.leaves_home ? foundationPlace(card[1]) : spot.place;
      return { place, card, down: Boolean(spot.down), nearCard: true };
    }
    const place = Object.keys(layout.places).find((name) => distanceTo(layout.places[name], x, y) <= layout.gap);
    const isNear = (/** @type {Spot} */ spot) => spot.place === place && away(spot) < layout.cardWidth / 4;
    const nearCard = [...this.deck.spots.values(), ...this.#spotsBefore].some(isNear);
    return place ? { place, card: null, down: false, nearCard } : null;
  }

  /** @param {string[]} cards */
  #elementsOf(cards) {
    return cards.map((card) => this.deck.card(card));
  }

  #showCardsLeft() {
    const button = this.places.get(STOCK);
    const { stock = [], waste = [] } = this.position ?? {};
    if (!button || !this.rules.hasWaste) return;
    if (!stock.length) delete button.dataset.left;
    else if (button.dataset.left !== String(stock.length)) button.dataset.left = String(stock.length);
    this.#outlines.get(STOCK)?.classList.toggle("turns", !stock.length && waste.length > 0);
  }

  /** @param {string} suit */
  #topAtHome(suit) {
    return [...this.deck.spots].findLast(([card, spot]) => spot.place === HOME && card[1] === suit)?.[0];
  }

  /** @param {string} className @param {Element[]} elements */
  #toggle(className, elements) {
    if (this.#lateMarks) return void this.#lateMarks.set(className, elements);
    for (const element of this.#marked[className] ?? [])
      if (!elements.includes(element)) element.classList.remove(className);
    for (const element of elements) element.classList.toggle(className, true);
    this.#marked[className] = elements;
  }

  /** Paint highlights after the cards have begun to glide, so that they do not delay the move. */
  #markAfterFrame() {
    if (this.#lateMarks) return;
    const marks = (this.#lateMarks = new Map());
    afterFrame(() => {
      this.#lateMarks = null;
      for (const [className, elements] of marks) this.#toggle(className, elements);
      this.#showCardsLeft();
    });
  }

  /** @param {Position} position */
  #build(position) {
    this.#outlines.clear();
    this.places.clear();
    this.#described.clear();
    const { stock, suits, whole_suits: wholeSuits } = this.rules.data;
    const drawn = this.rules.hasWaste ? [STOCK, WASTE] : stock ? [STOCK] : [];
    for (const place of [...placesOf(position), ...drawn, HOME]) {
      const attributes = this.interactive ? { type: "button", tabindex: this.places.size ? -1 : 0 } : { role: "img" };
      this.places.set(
        place,
        h(this.interactive ? "button" : "div", { class: "place", "data-place": place, ...attributes }),
      );
      const kind = isCell(place) ? "cell" : { [STOCK]: "stock", [WASTE]: "waste" }[place];
      if (place !== HOME) this.#outlines.set(place, h("div", { class: `outline ${kind ?? ""}`.trim() }));
    }
    suits.forEach((suit, slot) => {
      const outline = h("div", { class: "outline foundation" });
      if (!wholeSuits) outline.style.backgroundImage = foundationImage(position.base, suit);
      this.#outlines.set(`home-${slot}`, outline);
    });
    const title = gettext("Home starts at %(rank)s", { rank: rankName(position.base) });
    if (!wholeSuits) this.places.get(HOME)?.setAttribute("title", title);
    const layer = (/** @type {Map<string, HTMLElement>} */ parts) => h("div", { class: "layer" }, ...parts.values());
    this.element.replaceChildren(layer(this.#outlines), this.deck.element, layer(this.places));
    this.#resize();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height, style } = this.element;
    if (!this.position || !width || !height) return;
    const layout = layOut(width, height, this.position, this.rules, {
      leftHanded: Boolean(preferences.leftHanded),
      largePrint: Boolean(preferences.largePrint),
      tallest: this.tallest,
    });
    const look = this.deck.paint(lookFor(layout));
    this.element.classList.toggle("low-stock", layout.hasLowStock);
    const { hides_cards: hides, suits } = this.rules.data;
    if (hides && this.interactive)
      buildAhead(
        look,
        DECK.filter(([, suit]) => suits.includes(suit)),
      );
    this.layout = layout;
    style.setProperty("--card-width", `${layout.cardWidth}px`);
    style.setProperty("--card-height", `${layout.cardHeight}px`);
    for (const [place, element] of this.places) fit(element, layout.places[place]);
    for (const [name, element] of this.#outlines) {
      const { x, y } = layout.places[name] ?? layout.foundations[Number(name.slice(-1))];
      fit(element, { x, y, width: layout.cardWidth, height: layout.cardHeight });
    }
    this.#draw([], false);
  }

  /** The cards of a waste that is fanned sideways, whose corner with the suit is hidden.
   * @param {Layout} layout @param {Position} position */
  #halfCovered({ places, cardWidth }, { waste = [] }) {
    const drawn = this.rules.data.stock?.cards ?? 0;
    return places[WASTE]?.width > cardWidth ? waste.slice(-drawn, -1) : [];
  }

  /** @param {string[]} followers @param {boolean} animate */
  #draw(followers, animate) {
    const { layout, position, opened } = this;
    if (!layout || !position) return;
    this.deck.arrange(placeCards(layout, this.rules, position, opened), followers, animate && !reducedMotion());
    this.#toggle("fanned", this.#elementsOf(this.#halfCovered(layout, position)));
    this.element.classList.toggle("dimmed", Boolean(opened));
    this.#toggle("opened", opened ? this.#elementsOf(cardsAt(position, opened)) : []);
  }
}
