/** Play by keys: one key per place for speed, and arrows with Enter for exploring. */

import { afterFrame } from "../lib/dom.js";
import { HOME, cardsAt, cellPlace, isCell, pilePlace } from "./cards.js";

/** @import {Position} from "./cards.js" */
/** @import {Hand} from "./hand.js" */
/** @import {BoardView} from "./view.js" */

/** The keyboard's rows mirror the table's: digits, then the row below them, then the home row for cells.
 * @param {Position} position @returns {Map<string, string>} each key's place */
export function placeKeys({ piles, cells }) {
  const firstRow = piles.length > 10 ? Math.ceil(piles.length / 2) : piles.length;
  const pileKeys = [..."1234567890".slice(0, firstRow), ..."qwertyuiop"].slice(0, piles.length);
  return new Map([
    ...pileKeys.map((key, slot) => /** @type {const} */ ([key, pilePlace(slot)])),
    ...cells.map((_, slot) => /** @type {const} */ (["asdfghj"[slot], cellPlace(slot)])),
  ]);
}

/** The key's character; its position where the layout has no plain digits or Latin letters. @param {KeyboardEvent} event */
export function keyOf({ key, code }) {
  if (key.length > 1 || /[a-z0-9? ]/i.test(key)) return key.toLowerCase();
  return /^(?:Digit|Key)(.)$/.exec(code)?.[1].toLowerCase() ?? key;
}

/** Whether a key press is meant for the table. @param {KeyboardEvent} event */
export function isForTable(event) {
  const typing = event.target instanceof Element && event.target.closest("input, select, textarea");
  return !typing && !event.altKey && !document.querySelector("dialog:modal");
}

/** Screen readers hand the keys over to the page once a button in a toolbar has the focus.
 * @param {BoardView} view */
export function focusTable(view) {
  [...view.places.values()].find(({ tabIndex }) => tabIndex === 0)?.focus({ preventScroll: true });
}

const CLICK_FOLLOWS_MS = 400;

/** @type {Record<string, number[]>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/** @param {Hand} hand */
export function listenToKeyboard(hand) {
  const { view } = hand;
  // Only while the player walks the table is the focus drawn, and does Space press the place that has it.
  const { classList } = view.element;
  const setWalking = (/** @type {boolean} */ walking) => classList.toggle("walking", walking);
  const placeOf = (/** @type {EventTarget | null} */ target) =>
    target instanceof HTMLElement ? target.dataset.place : undefined;

  /** @param {number[]} direction */
  function moveFocus([dx, dy]) {
    const boxes = view.layout?.places ?? {};
    const from = boxes[placeOf(document.activeElement) ?? ""];
    const ahead = Object.entries(boxes).flatMap(([place, box]) => {
      const [x, y] = from ? [box.x - from.x, box.y - from.y] : [0, 0];
      const along = x * dx + y * dy;
      return !from || along > 0 ? [{ place, cost: along + 20 * Math.abs(dx * y) + Math.abs(dy * x) }] : [];
    });
    const next = view.places.get(ahead.sort((one, other) => one.cost - other.cost)[0]?.place);
    if (!next) return;
    for (const button of view.places.values()) button.tabIndex = button === next ? 0 : -1;
    next.focus();
  }

  /** @param {Map<string, string>} keys */
  function showKeys(keys) {
    for (const [key, place] of keys) view.places.get(place)?.setAttribute("data-key", key);
  }

  /** @param {string} key @param {boolean} shift @param {Position} position @returns {boolean} whether the key is ours */
  function press(key, shift, position) {
    const keys = placeKeys(position);
    const place = keys.get(key);
    const { source } = hand;
    if (place) {
      showKeys(keys);
      view.open(shift && view.isFolded(place) ? place : null);
      if (place === source) hand.send(place, hand.card);
      else hand.choose(place);
      setWalking(false);
    } else if (key in ARROWS) {
      setWalking(true);
      moveFocus(ARROWS[key]);
    } else if (key === " " && (placeOf(document.activeElement) ? !classList.contains("walking") : source))
      hand.choose(HOME);
    else if (key === "c" && source) {
      const cells = [...keys.values()].filter(isCell);
      const cell = cells.find((name) => !cardsAt(position, name).length) ?? cells[0];
      if (cell) hand.put(cell);
    } else if (key === "z" || key === "backspace") hand.play("undo");
    else if (key === "escape") {
      view.open(null);
      hand.drop();
    } else return false;
    return true;
  }

  document.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    if (!hand.game || !isForTable(event) || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
    if (key === "tab") setWalking(true);
    if (event.repeat && !(key in ARROWS) && key !== "z") return;
    if (press(key, event.shiftKey, hand.game.position)) event.preventDefault();
  });

  view.element.addEventListener("pointerdown", () => setWalking(false));
  // What opened a dialog may be gone by the time it closes.
  const regainFocus = () => hand.game && document.activeElement === document.body && focusTable(view);
  document.addEventListener("close", () => afterFrame(regainFocus), { capture: true });

  // Enter, Space and some screen readers click a place's button. A click that ends a press has been handled already.
  let releasedAt = -Infinity;
  view.element.addEventListener("pointerup", (event) => (releasedAt = event.timeStamp));
  view.element.addEventListener("click", (event) => {
    const place = placeOf(event.target);
    if (!place || event.timeStamp - releasedAt < CLICK_FOLLOWS_MS) return;
    setWalking(true);
    hand.choose(place);
  });
}
