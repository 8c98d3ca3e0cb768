/** Follows the room's next deal from the last one's result, so that the card can say who is here and who is ready. */

import { Connection } from "../live/connection.js";

/** @import {Race} from "../live/types.js" */

export class NextDeal {
  /** @type {{race: Race, connected: number[]} | undefined} */ known;
  /** @type {Connection | undefined} */ #connection;
  /** @type {string | null} */ #code = null;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** @param {string | null} code none to stop */
  follow(code) {
    if (code === this.#code) return;
    this.#code = code;
    this.#connection?.stop();
    if (code) this.#connection = new Connection(code, (frame) => this.#receive(frame), this.onChange);
  }

  /** @param {any} frame */
  #receive({ type, race, connected }) {
    if (type === "state") this.known = { race, connected };
    else if (type === "presence" && this.known) this.known.connected = connected;
    else return;
    this.onChange();
  }
}
