/** Other players' boards, for a winner and for the watchers of an open race. */

import { BoardView } from "../board/view.js";
import { byId, h } from "../lib/dom.js";

/** @import {Position} from "../board/cards.js" */
/** @import {Rules} from "../board/rules.js" */
/** @import {Player} from "../live/types.js" */

export class LiveBoards {
  /** @type {Map<number, BoardView>} */
  #views = new Map();

  /** @param {Rules} rules @param {Player} player @param {Position} position */
  show(rules, player, position) {
    let view = this.#views.get(player.id);
    if (!view) {
      const board = h("div");
      byId("live-boards").append(
        h("figure", { class: "live-board", tabindex: 0 }, h("figcaption", {}, h("bdi", {}, player.label)), board),
      );
      byId("table").classList.add("watching");
      view = new BoardView(board, rules);
      this.#views.set(player.id, view);
    }
    view.show(position);
  }

  clear() {
    for (const view of this.#views.values()) view.destroy();
    this.#views.clear();
    byId("table").classList.remove("watching");
    byId("live-boards").replaceChildren();
  }
}
