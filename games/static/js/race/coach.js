/** Teaches a game in a few steps, on the table, the first time that it is played. */

import { HOME, cardsAt, isCell, isPile, partsOf, placesOf } from "../board/cards.js";
import { byId, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { load, save } from "../lib/storage.js";

/** @import {Position} from "../board/cards.js" */
/** @import {BoardView} from "../board/view.js" */

export class Coach {
  #step = 0;
  #active = false;

  /** @param {BoardView} view @param {boolean} oneTap */
  constructor(view, oneTap) {
    this.view = view;
    this.key = `taught.${view.rules.data.key}`;
    const [goal, building, ...rest] = view.rules.data.guide;
    const half = Math.ceil(rest.length / 2);
    /** @type {{text: string, point?: (position: Position) => void}[]} */
    const steps = [
      { text: goal, point: () => view.mark("hinted", { cards: view.neededCards, targets: [HOME] }) },
      { text: building, point: (position) => view.hint(this.#exampleBuild(position) ?? null) },
      {
        text: oneTap
          ? gettext("Tap a card to send it to its best place, or drag it to the one that you want.")
          : gettext("Drag a card, or tap it and then its place. A double tap sends it home or to the best free place."),
      },
      {
        text: rest.slice(0, half).join(" "),
        point: (position) => view.mark("hinted", { targets: placesOf(position).filter(isCell) }),
      },
      { text: rest.slice(half).join(" ") },
    ];
    this.steps = steps.filter(({ text }) => text);
    byId("coach-skip").addEventListener("click", () => this.#finish());
    byId("coach-next").addEventListener("click", () =>
      ++this.#step < this.steps.length ? this.#showStep() : this.#finish(),
    );
  }

  /** @param {boolean} playing */
  show(playing) {
    const active = playing && !load(this.key, false) && this.#step < this.steps.length;
    if (active === this.#active) return;
    this.#active = active;
    byId("coach").hidden = !active;
    if (active) this.#showStep();
  }

  #showStep() {
    const { text, point } = this.steps[this.#step];
    setText(byId("coach-text"), text);
    setText(byId("coach-step"), `${this.#step + 1} / ${this.steps.length}`);
    setText(byId("coach-next"), this.#step + 1 < this.steps.length ? gettext("Next") : gettext("Got it"));
    this.view.hint(null);
    if (this.view.position) point?.(this.view.position);
  }

  /** Someone who has won needs no more teaching. */
  graduate() {
    save(this.key, true);
  }

  #finish() {
    this.#step = this.steps.length;
    this.graduate();
    this.view.hint(null);
    this.show(false);
  }

  /** @param {Position} position */
  #exampleBuild(position) {
    return this.view.rules.legalMoves(position).find((move) => {
      const target = partsOf(move)[1];
      return isPile(target) && cardsAt(position, target).length;
    });
  }
}
