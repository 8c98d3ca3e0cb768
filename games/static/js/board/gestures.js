/** Tells taps and drags from pinches, slides and stray fingers. Pure: it knows nothing of the page or the cards.
 *
 *   idle      a finger lands: pressing
 *   pressing  it lifts: a tap. It travels: dragging. Another lands: overlapping.
 *   dragging  it lifts: a drop. Another lands: overlapping.
 *   overlapping  the first lifts at once, with neither having moved: two thumbs taking turns. Anything else: spoiled.
 *   spoiled   nothing counts until every finger has lifted
 *
 * A finger that has lain still for a while, like a thumb that holds the phone, is ignored when another lands.
 */

/** @typedef {{id: number, x: number, y: number, at: number}} Touch */
/**
 * One finger, from landing to lifting.
 * @template Hit
 * @typedef {object} Press
 * @property {Touch} start
 * @property {Touch} latest
 * @property {number} furthest how far it has been from its start
 * @property {Hit} hit what it landed on
 */
/**
 * A `drag` is followed by more of them, and then by exactly one `drop` or `abandon`.
 * @template Hit
 * @typedef {{kind: "tap" | "drag" | "drop" | "abandon", press: Press<Hit>}} Gesture
 */

const STILL_PX = 6;
/** A press that never goes further than this is a tap, though its card has begun to follow it. */
const SLIDING_TAP_PX = 18;
/** Fingers that land closer together in time than this are one gesture. */
const TOGETHER_MS = 60;
const LONGEST_OVERLAP_MS = 150;
const RESTING_MS = 1000;

/** @param {Touch} one @param {Touch} other */
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** @template Hit */
export class Gestures {
  /** @type {{name: "idle" | "spoiled"}
   *   | {name: "pressing" | "dragging", press: Press<Hit>}
   *   | {name: "overlapping", press: Press<Hit>, second: Press<Hit>}} */
  #state = { name: "idle" };
  /** The fingers that belong to the present gesture. @type {Set<number>} */ #fingers = new Set();
  /** Every finger on the screen, with where and when it stopped moving. @type {Map<number, Touch>} */ #stops =
    new Map();

  get isIdle() {
    return this.#state.name === "idle";
  }

  /** @param {Touch} touch @param {Hit} hit
   * @param {{isFirst: boolean, onBoard: boolean}} landing `isFirst` if the browser knows of no other finger
   * @returns {Gesture<Hit>[]} */
  down(touch, hit, { isFirst, onBoard }) {
    if (isFirst) this.#stops.clear(); // the lifting of any earlier finger was never reported
    const othersRest = [...this.#stops.values()].every(({ at }) => touch.at - at >= RESTING_MS);
    const alone = isFirst || (othersRest && this.#state.name !== "dragging");
    this.#stops.set(touch.id, touch);
    const ended = alone ? this.reset() : [];
    if (!onBoard && this.isIdle) return ended;
    const [state, press] = [this.#state, { start: touch, latest: touch, furthest: 0, hit }];
    this.#fingers.add(touch.id);
    if (alone) this.#state = { name: "pressing", press };
    else if ((state.name === "pressing" || state.name === "dragging") && touch.at - state.press.start.at >= TOGETHER_MS)
      this.#state = { name: "overlapping", press: state.press, second: press };
    else return this.#spoil();
    return ended;
  }

  /** @param {Touch} touch @returns {Gesture<Hit>[]} */
  move(touch) {
    if (apart(this.#stops.get(touch.id) ?? touch, touch) > STILL_PX) this.#stops.set(touch.id, touch);
    const state = this.#state;
    if (!("press" in state) || !this.#fingers.has(touch.id)) return [];
    const { press } = state;
    if (state.name === "overlapping") {
      const { latest } = touch.id === press.start.id ? press : state.second;
      return apart(latest, touch) > STILL_PX ? this.#spoil() : [];
    }
    press.latest = touch;
    press.furthest = Math.max(press.furthest, apart(press.start, touch));
    if (press.furthest <= STILL_PX) return [];
    this.#state = { name: "dragging", press };
    return [{ kind: "drag", press }];
  }

  /** @param {Touch} touch @returns {Gesture<Hit>[]} */
  up(touch) {
    const moved = this.move(touch);
    this.#stops.delete(touch.id);
    if (!this.#fingers.delete(touch.id)) return [];
    const state = this.#state;
    if (!("press" in state)) return [...moved, ...this.#spoil()];
    const { press } = state;
    if (state.name !== "overlapping") this.#state = { name: "idle" };
    else if (touch.id === press.start.id && touch.at - state.second.start.at <= LONGEST_OVERLAP_MS)
      this.#state = { name: "pressing", press: state.second };
    else return this.#spoil();
    if (press.furthest >= SLIDING_TAP_PX) return [...moved, { kind: "drop", press }];
    return [...moved, ...abandon(press), { kind: "tap", press }];
  }

  /** The browser has taken a finger for itself. @param {number} id */
  cancel(id) {
    this.#stops.delete(id);
    return this.#fingers.delete(id) ? this.#spoil() : [];
  }

  /** End the present gesture, and ignore the fingers that made it. */
  reset() {
    this.#fingers.clear();
    return this.#spoil();
  }

  #spoil() {
    const state = this.#state;
    this.#state = { name: this.#fingers.size ? "spoiled" : "idle" };
    return "press" in state ? abandon(state.press) : [];
  }
}

/** @template Hit @param {Press<Hit>} press @returns {Gesture<Hit>[]} */
const abandon = (press) => (press.furthest > STILL_PX ? [{ kind: "abandon", press }] : []);
