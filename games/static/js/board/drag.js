/** Cards that follow a finger, and the move that letting go of them makes. */

import { HOME, STOCK, cardsAt, idOf, isCell, isFoundation, isPile } from "./cards.js";
import { distanceTo } from "./layout.js";

/** @import {Hand} from "./hand.js" */
/** @import {Hit} from "./view.js" */
/** @typedef {{x: number, y: number}} Point */

/** A drag remembers its card, so other moves that are made meanwhile cannot change what it means. */
export class Drag {
  /** Where the finger holds the cards. It is in card widths, so a resize keeps it right. @type {Point} */ #grip;
  /** A cache of `#load` for the latest position. @type {{position: unknown, cards: string[], targets: string[]}} */
  #held = { position: null, cards: [], targets: [] };

  /** Null if there is no card to take. If the touched card has just left, the one under it is taken.
   * @param {Hand} hand @param {Hit | null} hit @param {Point} from */
  static begin(hand, hit, from) {
    if (!hand.game || !hit?.nearCard || [HOME, STOCK].includes(hit.place)) return null;
    const card = hit.card ?? cardsAt(hand.game.position, hit.place).at(-1);
    return card ? new Drag(hand, { ...hit, card }, from) : null;
  }

  /** @param {Hand} hand @param {Hit & {card: string}} hit @param {Point} from */
  constructor(hand, hit, from) {
    this.hand = hand;
    this.hit = hit;
    const { deck, layout } = hand.view;
    const { cardWidth = 1, cardHeight = 1 } = layout ?? {};
    const spot = deck.spots.get(hit.card) ?? from;
    const down = Math.min(from.y - spot.y, cardHeight);
    this.#grip = { x: (from.x - spot.x) / cardWidth, y: Math.max(0.2, down / cardWidth) };
    deck.hurry(hit.place);
  }

  /** The cards that go with the finger, and where they can go. None if the card cannot move.
   * @returns {{cards: string[], targets: string[]}} */
  get #load() {
    const { game } = this.hand;
    if (!game || this.hand.objectionTo(this.hit)) return { cards: [], targets: [] };
    if (this.#held.position !== game.position) {
      const run = game.rules.movableRun(game.position, this.hit.place);
      const cards = run.slice(run.map(idOf).indexOf(idOf(this.hit.card)));
      this.#held = { position: game.position, cards, targets: game.targets(this.hit.place, cards[0]) };
      this.hand.view.mark("chosen", this.#held);
    }
    return this.#held;
  }

  /** @param {Point} point */
  follow(point) {
    const { view } = this.hand;
    const { cards, targets } = this.#load;
    if (!view.layout) return;
    const { cardWidth } = view.layout;
    view.hold(cards, point.x - this.#grip.x * cardWidth, point.y - this.#grip.y * cardWidth);
    const target = this.#aim(point);
    view.mark("aimed", { cards, targets: target && targets.includes(target) ? [target] : [] });
  }

  /** @param {Point} point */
  drop(point) {
    const { hand, hit } = this;
    const target = this.#aim(point);
    const isPutBack = !target || target === hit.place;
    if (isPutBack || hand.mustWait) this.abandon();
    hand.whenReady(
      () => hand.take(hit) && (isPutBack ? hand.drop() : hand.put(target)),
      isPutBack ? [] : this.#held.cards,
    );
  }

  /** Put the dragged cards back. Cards that were selected before the drag stay selected. */
  abandon() {
    this.hand.showHeld();
  }

  /** Where a drop would land: a legal place under the pointer or near the card, else whatever is under the pointer.
   * @param {Point} point */
  #aim(point) {
    const [{ layout }, source, grip, { targets }] = [this.hand.view, this.hit.place, this.#grip, this.#load];
    if (!layout) return undefined;
    const { places, cardWidth, cardHeight, gap } = layout;
    const under = Object.keys(places).find((place) => distanceTo(places[place], point.x, point.y) <= gap / 2);
    if (under === HOME && isFoundation(source)) return undefined;
    if (under && (under === source || targets.includes(under))) return under;
    // Moves that are waiting will change which places are legal, so no guess is made from the present ones.
    if (under && this.hand.mustWait) return under;
    const [x, y] = [point.x + (0.5 - grip.x) * cardWidth, point.y - grip.y * cardWidth + cardHeight / 2];
    const away = (/** @type {string} */ place) => distanceTo(places[place], x, y);
    const [nearest] = targets.filter((place) => away(place) < cardWidth * 0.4).sort((a, b) => away(a) - away(b));
    if (!nearest) return under;
    // A near miss is forgiven, but a card that was brought to one place never lands in another. Cells are all alike.
    if (under && isCell(under) && isCell(nearest)) return nearest;
    if (under && !(isPile(under) && isPile(nearest))) return under;
    const nearer = Object.keys(places).filter((place) => place !== source && away(place) < away(nearest));
    return nearer.length ? (under ?? nearer[0]) : nearest;
  }
}
