/** Mouse, touch and pen: drag, tap then tap, and double tap. */

import { HOME, STOCK, cardsAt, isCell, isFoundation, isPile } from "./cards.js";
import { distanceTo } from "./layout.js";

/** @import {Hand} from "./hand.js" */
/**
 * @typedef {object} Press
 * @property {number} id
 * @property {{x: number, y: number}} from
 * @property {{place: string, card: string | null} | null} hit
 * @property {{x: number, y: number}} grip where the cards are held, in card widths, so that it outlasts a resize
 * @property {{place: string | null, card: string | null}} chosen what was picked up when it began
 * @property {string[]} cards empty until the press becomes a drag
 */

const DRAG_AFTER_PX = 6;
const SLIDING_TAP_PX = 18;
const DOUBLE_TAP_MS = 400;
const BOUNCE_MS = 250;

/** @param {Press["from"]} one @param {Press["from"]} other */
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** @param {Hand} hand */
export function listenToPointer(hand) {
  const { view } = hand;
  const { element } = view;
  /** @type {Press | null} */
  let press = null;
  let lastTapAt = -Infinity;
  /** Where one tap has just sent a card from. @type {string | null} */
  let sentFrom = null;
  /** @type {string | undefined} */
  let awaitedAt;

  /** @param {MouseEvent} event */
  function pointOf(event) {
    const box = element.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  /** A press that has moved becomes a drag. @param {Press} pressed @param {{x: number, y: number}} point */
  function lift(pressed, point) {
    const { hit, from } = pressed;
    if (pressed.cards.length || !hit || !view.layout || apart(from, point) <= DRAG_AFTER_PX) return;
    if (!hand.game || [HOME, STOCK].includes(hit.place) || !cardsAt(hand.game.position, hit.place).length) return;
    const covered = hand.isCovered(hit.place, hit.card);
    if (covered && apart(from, point) < SLIDING_TAP_PX) return;
    const run = hand.pick(hit.place, { quiet: true, card: hit.card });
    if (covered) return void (pressed.hit = null);
    // A finger where a card has just flown from gets the card that is free now.
    pressed.cards = run.slice(hit.card ? Math.max(0, run.indexOf(hit.card)) : -1);
    const spot = view.deck.spots.get(pressed.cards[0]) ?? from;
    const { cardWidth, cardHeight } = view.layout;
    const down = Math.min(from.y - spot.y, cardHeight);
    pressed.grip = { x: (from.x - spot.x) / cardWidth, y: Math.max(0.2, down / cardWidth) };
  }

  /** Where a drop would land: a legal place under the pointer or near the card, else whatever is under the pointer.
   * @param {Press} pressed @param {{x: number, y: number}} point */
  function aim({ grip }, point) {
    if (!view.layout) return undefined;
    const { places, cardWidth, cardHeight, gap } = view.layout;
    const under = Object.keys(places).find((place) => distanceTo(places[place], point.x, point.y) <= gap / 2);
    if (under === HOME && isFoundation(hand.source ?? "")) return undefined;
    if (under && (under === hand.source || hand.targets.includes(under))) return under;
    const [x, y] = [point.x + (0.5 - grip.x) * cardWidth, point.y - grip.y * cardWidth + cardHeight / 2];
    const away = (/** @type {string} */ place) => distanceTo(places[place], x, y);
    const [nearest] = hand.targets.filter((place) => away(place) < cardWidth * 0.4).sort((a, b) => away(a) - away(b));
    if (!nearest) return under;
    // A near miss is forgiven, but a card that was brought to one place never lands in another. Cells are all alike.
    if (under && isCell(under) && isCell(nearest)) return nearest;
    if (under && !(isPile(under) && isPile(nearest))) return under;
    const nearer = Object.keys(places).filter((place) => place !== hand.source && away(place) < away(nearest));
    return nearer.length ? (under ?? nearer[0]) : nearest;
  }

  /** @param {Press["hit"]} hit @param {number} at */
  function tap(hit, at) {
    // Someone who taps again while a card is awaited is only impatient.
    if (hit && hit.place === awaitedAt && hand.game?.awaitsCard && !hand.offline) return;
    awaitedAt = hit?.place;
    hand.whenReady(() => {
      awaitedAt = undefined;
      const since = at - lastTapAt;
      lastTapAt = at;
      // The second half of a double tap, made from habit, must not play the card that the first uncovered.
      const bounced = hit?.place === sentFrom && since < BOUNCE_MS;
      sentFrom = null;
      if (!bounced) act(hit, since < DOUBLE_TAP_MS);
    });
  }

  /** @param {Press["hit"]} hit @param {boolean} quick */
  function act(hit, quick) {
    const wasOpen = view.opened;
    const spot = view.deck.spots.get(hit?.card ?? "");
    view.open(null);
    if (!hit) return hand.drop();
    const { place, card } = hit;
    const buried = card && isPile(place) && view.position && cardsAt(view.position, place).at(-1) !== card;
    const again = place === hand.source && (!card || !hand.card || card === hand.card);
    const sends = hand.playsOnOneTap && card && !hand.source && ![HOME, STOCK].includes(place) && !isFoundation(place);
    const readable = sends && !spot?.folded && !spot?.squeezed && !hand.isCovered(place, card);
    if (again && quick) hand.send(place, card ?? hand.card);
    else if (!hand.source && buried && !readable && place !== wasOpen && view.isFolded(place)) view.open(place);
    else if (sends) {
      sentFrom = place;
      hand.send(place, card);
    } else hand.choose(place, card);
  }

  // Otherwise each tap is followed by mouse events, hovering and focus, all ahead of the frame that shows the move.
  element.addEventListener("touchstart", (event) => event.cancelable && event.preventDefault(), { passive: false });

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || (!event.isPrimary && press?.cards.length)) return;
    // With two thumbs, the second often lands before the first has lifted.
    if (!event.isPrimary && press) tap(press.hit, event.timeStamp);
    const from = pointOf(event);
    view.release();
    // A screen reader's press may name a place's button and have no position.
    const place = event.target instanceof HTMLElement ? event.target.dataset.place : undefined;
    const hit = view.at(from.x, from.y) ?? (place ? { place, card: null } : null);
    const chosen = { place: hand.source, card: hand.card };
    press = { id: event.pointerId, from, hit, chosen, grip: { x: 0, y: 0 }, cards: [] };
    element.setPointerCapture(event.pointerId);
  });

  element.addEventListener("pointermove", (event) => {
    if (press?.id !== event.pointerId || !view.layout) return;
    const point = pointOf(event);
    lift(press, point);
    if (!press.cards.length || hand.source !== press.hit?.place) return;
    const { cardWidth } = view.layout;
    view.hold(press.cards, point.x - press.grip.x * cardWidth, point.y - press.grip.y * cardWidth);
    const target = aim(press, point);
    view.mark("aimed", { cards: press.cards, targets: target && hand.targets.includes(target) ? [target] : [] });
  });

  element.addEventListener("pointerup", (event) => {
    if (press?.id !== event.pointerId) return;
    const pressed = press;
    press = null;
    const point = pointOf(event);
    lift(pressed, point);
    if (!pressed.cards.length) return tap(pressed.hit, event.timeStamp);
    if (hand.source !== pressed.hit?.place) return;
    const target = aim(pressed, point);
    // A tap that slid a little is still a tap, and may be the second of a move.
    if (apart(pressed.from, point) < SLIDING_TAP_PX && (!target || target === hand.source)) {
      const { place, card } = pressed.chosen;
      if (place) hand.pick(place, { quiet: true, card });
      else hand.drop();
      view.release();
      return tap(pressed.hit, event.timeStamp);
    }
    if (target && target !== hand.source) return hand.whenReady(() => hand.put(target));
    hand.drop();
  });

  // Turning a phone may cancel the touch. The cards go back but stay chosen, so one tap finishes the move.
  element.addEventListener("pointercancel", (event) => {
    if (press?.id !== event.pointerId) return;
    press = null;
    view.mark("aimed", {});
    view.release();
  });

  element.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    // A long touch is no right click. A Mac's Control-click is one, though it begins as a press.
    if (press && (!event.ctrlKey || press.cards.length)) return;
    press = null;
    const { x, y } = pointOf(event);
    const hit = view.at(x, y);
    if (hit?.card && !isFoundation(hit.place)) hand.whenReady(() => hand.send(hit.place, hit.card));
  });
}
