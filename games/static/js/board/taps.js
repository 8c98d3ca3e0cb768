/** What a tap does: pick up, put down, send, draw, or open a folded run. */

import { HOME, STOCK, cardsAt, isFoundation, isPile } from "./cards.js";

/** @import {Hand} from "./hand.js" */
/** @import {Hit} from "./view.js" */

const DOUBLE_TAP_MS = 400;
/** The longest that systems allow a double click by default. */
const ECHO_MS = 500;

export class Taps {
  #lastAt = -Infinity;
  /** The last tap that made a move. @type {{place: string, at: number} | null} */ #played = null;
  /** What the last tap does, if it was on the stock. @type {(() => void) | null} */ #stockAction = null;

  /** @param {Hand} hand */
  constructor(hand) {
    this.hand = hand;
  }

  /** @param {Hit | null} hit @param {number} at */
  tap(hit, at) {
    const { hand } = this;
    // Ignore a second tap on the stock while the first is still queued.
    if (hit?.place === STOCK && hand.isLastInLine(this.#stockAction)) return;
    const action = () => {
      const moves = hand.game?.log.length;
      const isQuick = at - this.#lastAt < DOUBLE_TAP_MS;
      const isEcho = this.#played !== null && hit?.place === this.#played.place && at - this.#played.at < ECHO_MS;
      this.#lastAt = at;
      this.#act(hit, isQuick, isEcho);
      if (hit && hand.game?.log.length !== moves) this.#played = { place: hit.place, at };
    };
    this.#stockAction = hit?.place === STOCK ? action : null;
    hand.whenReady(action, hit?.card && !hit.down ? [hit.card] : []);
  }

  /** @param {Hit | null} hit @param {boolean} isQuick it closely follows another tap
   * @param {boolean} isEcho it closely follows one that made a move here, as the second half of a double tap does */
  #act(hit, isQuick, isEcho) {
    const { hand } = this;
    const { view } = hand;
    const wasOpen = view.opened;
    const spot = view.deck.spots.get(hit?.card ?? "");
    view.open(null);
    if (!hit) return hand.drop();
    const { place, card } = hit;
    // Quick taps may draw to a waste again and again, but a double tap must not deal two rows in Spider.
    if (place === STOCK) return isEcho && !view.rules.hasWaste ? undefined : hand.choose(STOCK);
    if (hand.targets.includes(place)) return void hand.put(place);
    const isOneTap = hand.playsOnOneTap && !hand.source && place !== HOME && !isFoundation(place);
    if (isOneTap && (isEcho || (!card && !hit.named))) return;
    if (!card && !hit.nearCard && (!hand.source || hand.source === place)) return hand.drop();
    if (card && hand.hasChanged(hit)) return void hand.take(hit);

    const again = place === hand.source && (!card || !hand.card || card === hand.card);
    const buried = card && isPile(place) && view.position && cardsAt(view.position, place).at(-1) !== card;
    const readable = isOneTap && !spot?.folded && !spot?.squeezed && !hand.isCovered(place, card);
    if (again && isQuick) hand.send(place, card ?? hand.card);
    else if (!hand.source && buried && !readable && place !== wasOpen && view.isFolded(place)) view.open(place);
    else if (isOneTap && card) hand.send(place, card);
    else hand.choose(place, card);
  }
}
