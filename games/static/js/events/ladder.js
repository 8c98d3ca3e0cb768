/** A ranked list for the big screen, whose rows glide to their new places. */

import { h, reducedMotion, setText } from "../lib/dom.js";

/** @typedef {{id: number, place: number | "", label: string, figure: string, share: number, faded?: boolean}} Rung */

function makeRung() {
  const parts = { place: h("b"), name: h("bdi"), figure: h("span"), bar: h("i") };
  return { ...parts, item: h("li", {}, parts.bar, parts.place, parts.name, parts.figure) };
}

export class Ladder {
  /** @type {Map<number, ReturnType<makeRung>>} */
  #rungs = new Map();

  /** @param {HTMLElement} list */
  constructor(list) {
    this.list = list;
  }

  /** @param {Rung[]} rows */
  show(rows) {
    const before = new Map([...this.#rungs].map(([id, { item }]) => [id, item.offsetTop]));
    this.#rungs = new Map(rows.map(({ id }) => [id, this.#rungs.get(id) ?? makeRung()]));
    const items = [...this.#rungs.values()].map(({ item }) => item);
    if (items.length !== this.list.childElementCount || items.some((item, index) => item !== this.list.children[index]))
      this.list.replaceChildren(...items);
    for (const { id, place, label, figure, share, faded } of rows) {
      const rung = this.#rungs.get(id);
      if (!rung) continue;
      setText(rung.place, String(place));
      setText(rung.name, label);
      setText(rung.figure, figure);
      rung.bar.style.transform = `scaleX(${share})`;
      rung.item.className = `${place === 1 ? "first" : ""} ${faded ? "faded" : ""}`;
    }
    for (const [id, { item }] of this.#rungs) {
      const shift = (before.get(id) ?? item.offsetTop) - item.offsetTop;
      if (shift && !reducedMotion())
        item.animate({ translate: [`0 ${shift}px`, "0 0"] }, { duration: 400, easing: "ease" });
    }
  }
}
