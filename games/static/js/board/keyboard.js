/** Play by keys: one key per place for speed, and arrows with Enter for exploring. */

import { afterFrame } from "../lib/dom.js";
import { HOME, STOCK, WASTE, cardsAt, cellPlace, isCell, pilePlace } from "./cards.js";

/** @import {Position} from "./cards.js" */
/** @import {Hand} from "./hand.js" */
/** @import {Rules} from "./rules.js" */
/** @import {BoardView} from "./view.js" */

/** The keyboard's rows mirror the table's: digits, then the row below them, then the home row for cells.
 * @param {Position} position @param {Rules} rules @returns {Map<string, string>} each key's place */
export function placeKeys({ piles, cells }, rules) {
  const firstRow = piles.length > 10 ? Math.ceil(piles.length / 2) : piles.length;
  const pileKeys = [..."1234567890".slice(0, firstRow), ..."qwertyuiop"].slice(0, piles.length);
  return new Map([
    ...pileKeys.map((key, slot) => /** @type {const} */ ([key, pilePlace(slot)])),
    ...cells.map((_, slot) => /** @type {const} */ (["asdfghj"[slot], cellPlace(slot)])),
    ...(rules.data.stock ? /** @type {const} */ ([["d", STOCK]]) : []),
    ...(rules.hasWaste ? /** @type {const} */ ([["w", WASTE]]) : []),
  ]);
}

/** The key's character; its position where the layout has no plain digits or Latin letters.
 * @param {KeyboardEvent} event */
export function keyOf({ key, code }) {
  if (key.length > 1 || /[a-z0-9? ]/i.test(key)) return key.toLowerCase();
  return /^(?:Digit|Key)(.)$/.exec(code)?.[1].toLowerCase() ?? key;
}

/** Whether a key press is meant for the table.
 * @param {KeyboardEvent} event @param {Element | null} board an open dialog leaves keys only to a board inside it */
export function isForTable(event, board = null) {
  const typing = event.target instanceof Element && event.target.closest("input, select, textarea");
  const dialog = document.querySelector("dialog:modal");
  return !typing && !event.altKey && (!dialog || dialog.contains(board));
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
  // "Walking" is moving by the arrow keys. Only then is the focus drawn, and Space presses the focused place.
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

  /** What a key does, if it is one of the table's keys.
   * @param {string} key @param {boolean} shift @param {Position} shape
   * @returns {(() => void) | undefined} */
  function actionOf(key, shift, shape) {
    const keys = placeKeys(shape, view.rules);
    const place = keys.get(key);
    if (place) {
      return () => {
        showKeys(keys);
        view.open(shift && view.isFolded(place) ? place : null);
        if (place === hand.source) hand.send(place, hand.card);
        else hand.choose(place);
        setWalking(false);
      };
    }
    if (key in ARROWS) return () => (setWalking(true), moveFocus(ARROWS[key]));
    if (key === " " && (placeOf(document.activeElement) ? !classList.contains("walking") : hand.source))
      return () => hand.choose(HOME);
    if (key === "c" && hand.source) {
      const cells = [...keys.values()].filter(isCell);
      const cell = cells.find((name) => !cardsAt(shape, name).length) ?? cells[0];
      return () => cell && hand.put(cell);
    }
    if (key === "-") return () => hand.holdFewer();
    if (key === "z" && shift) return () => hand.redo();
    if (key === "z" || key === "backspace") return () => hand.play("undo");
    // With nothing to let go of, Esc is left to close the dialog that the board is in.
    return key === "escape" && (hand.source || view.opened) ? () => (view.open(null), hand.drop()) : undefined;
  }

  document.addEventListener("keydown", (event) => {
    const isCtrlY = event.ctrlKey && keyOf(event) === "y";
    const [key, shift] = isCtrlY ? ["z", true] : [keyOf(event), event.shiftKey];
    if (!hand.game || !isForTable(event, view.element) || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
    if (key === "tab") setWalking(true);
    if (event.repeat && !(key in ARROWS) && key !== "z") return;
    const action = actionOf(key, shift, hand.game.position);
    if (!action) return;
    event.preventDefault();
    hand.whenReady(action);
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
    hand.whenReady(() => hand.choose(place));
  });
}
