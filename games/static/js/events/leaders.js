/** The leaders' boards on the big screen. A player who finishes moves to a list, and the next one's board is shown. */

import { BoardView } from "../board/view.js";
import { byId, fill, h, setText } from "../lib/dom.js";
import { formatPlace } from "../lib/format.js";
import { Connection } from "../live/connection.js";
import { runResult } from "./words.js";

/** @import {Rules} from "../board/rules.js" */
/** @import {RunRow} from "./types.js" */

const [BOARDS, FINISHERS] = [4, 6];
// A board stays while its player is this near the front, or the screen would flicker.
const KEPT_WITHIN = 5;

export class Leaders {
  /** By race.
   * @type {Map<string, {figure: HTMLElement, caption: HTMLElement, view: BoardView, connection: Connection}>} */
  #boards = new Map();

  /** @param {Rules} rules @param {Record<string, string>} [query] for each board's socket */
  constructor(rules, query) {
    this.query = query;
    this.rules = rules;
  }

  /** @param {RunRow[]} rows the best first */
  show(rows) {
    const racing = rows.filter(({ result, race }) => !result && race);
    const near = racing.slice(0, KEPT_WITHIN).map(({ race }) => race);
    for (const race of this.#boards.keys()) if (!near.includes(race)) this.#close(race);
    const leader = racing[0]?.race;
    if (leader && !this.#boards.has(leader) && this.#boards.size === BOARDS)
      this.#close(near.findLast((race) => race && this.#boards.has(race)) ?? "");
    for (const row of racing) {
      if (row.race && !this.#boards.has(row.race) && this.#boards.size < BOARDS) this.#open(row.race);
      const caption = this.#boards.get(row.race ?? "")?.caption;
      if (caption) setText(caption, describe(row));
    }
    const done = rows.filter(({ time_ms: time }) => time !== null).slice(0, FINISHERS);
    fill(byId("screen-done"), ...done.map((row) => h("li", {}, describe(row))));
  }

  /** @param {string} race */
  #open(race) {
    const [board, caption] = [h("div"), h("figcaption")];
    const figure = h("figure", {}, caption, board);
    byId("screen-playing").append(figure);
    const view = new BoardView(board, this.rules);
    const connection = new Connection(race, (frame) => frame.type === "board" && view.show(frame.position), Boolean, {
      query: this.query,
    });
    this.#boards.set(race, { figure, caption, view, connection });
  }

  /** @param {string} race */
  #close(race) {
    const board = this.#boards.get(race);
    board?.connection.stop();
    board?.view.destroy();
    board?.figure.remove();
    this.#boards.delete(race);
  }
}

/** @param {RunRow} row */
const describe = (row) => `${formatPlace(row.place)} · \u2068${row.label}\u2069 · ${runResult(row)}`;
