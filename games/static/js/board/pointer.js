/** Mouse, touch and pen: hands the page's events to `Gestures`, and its gestures to taps and drags. */

import { isFoundation } from "./cards.js";
import { Drag } from "./drag.js";
import { Gestures } from "./gestures.js";
import { Taps } from "./taps.js";

/** @import {Gesture} from "./gestures.js" */
/** @import {Hand} from "./hand.js" */
/** @import {Hit} from "./view.js" */

/** @param {Hand} hand */
export function listenToPointer(hand) {
  const { view } = hand;
  const { element } = view;
  /** @type {Gestures<Hit | null>} */
  const gestures = new Gestures();
  const taps = new Taps(hand);
  /** @type {Drag | null} */
  let drag = null;

  /** @param {Gesture<Hit | null>[]} made */
  function perform(made) {
    for (const { kind, press } of made) {
      if (kind === "tap") taps.tap(press.hit, press.start.at);
      else if (kind === "drag") (drag ??= Drag.begin(hand, press.hit, press.start))?.follow(press.latest);
      else {
        if (kind === "drop") drag?.drop(press.latest);
        else drag?.abandon();
        drag = null;
      }
    }
  }

  /** @param {MouseEvent} event */
  function pointOf(event) {
    const box = element.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  /** @param {PointerEvent} event */
  const touchOf = (event) => ({ id: event.pointerId, at: event.timeStamp, ...pointOf(event) });

  /** @param {PointerEvent} event @returns {Hit | null} */
  function hitOf(event) {
    const { x, y } = pointOf(event);
    const hit = view.at(x, y);
    // A screen reader's press names a place's button, and has no position or no size.
    const place = event.target instanceof HTMLElement ? event.target.dataset.place : undefined;
    return place && (!hit || !event.width) ? { place, card: null, down: false, nearCard: true, named: true } : hit;
  }

  // Stop the emulated mouse events, hover and focus that follow a tap, since they delay the move's first frame.
  element.addEventListener("touchstart", (event) => event.cancelable && event.preventDefault(), { passive: false });

  // These are heard on the whole page, since one finger of a pinch may be off the board.
  addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const onBoard = event.target instanceof Node && element.contains(event.target);
    perform(gestures.down(touchOf(event), onBoard ? hitOf(event) : null, { isFirst: event.isPrimary, onBoard }));
  });
  addEventListener(
    "pointermove",
    (event) => (event.buttons || !gestures.isIdle) && perform(gestures.move(touchOf(event))),
  );
  addEventListener("pointerup", (event) => perform(gestures.up(touchOf(event))));
  addEventListener("pointercancel", (event) => perform(gestures.cancel(event.pointerId)));
  addEventListener("keydown", ({ key }) => key === "Escape" && perform(gestures.reset()));

  element.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    // A long touch fires this event too, and is ignored. A Mac's Control-click counts as a right click.
    if (!gestures.isIdle && (!event.ctrlKey || drag)) return;
    perform(gestures.reset());
    const { x, y } = pointOf(event);
    const hit = view.at(x, y);
    if (!hit?.card || isFoundation(hit.place)) return;
    hand.whenReady(() => (hand.hasChanged(hit) ? hand.take(hit) : hand.send(hit.place, hit.card)));
  });
}
