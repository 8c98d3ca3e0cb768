/** Offers a game's lesson, and remembers who needs none. The lesson's code is fetched only when it is taken. */

import { api, onRequest } from "../lib/api.js";
import { byId, dialogById } from "../lib/dom.js";
import { load, save } from "../lib/storage.js";

/** @import {Lesson} from "./lesson.js" */

export class LessonOffer {
  /** @type {Lesson | undefined} */ #lesson;
  #withdrawn = false;

  /** @param {string} game @param {string[]} family the games that share its lesson; none if it has no lesson */
  constructor(game, family) {
    this.family = family;
    /** Fixed while the page is open, so that finishing the lesson does not start the game by itself. */
    this.isNew = family.length > 0 && !family.some((each) => load(`taught.${each}`, false));
    byId("lesson-offer").hidden = !family.length;
    onRequest(byId("take-lesson"), async () => {
      if (!this.#lesson) {
        const data = await api("GET", `lessons/${game}`);
        const { Lesson } = await import("./lesson.js");
        this.#lesson = new Lesson(data, () => this.graduate());
      }
      if (!this.#withdrawn) this.#lesson.open();
    });
  }

  /** Close the lesson while a clock may run, or offer it again. @param {boolean} withdrawn */
  withdraw(withdrawn) {
    this.#withdrawn = withdrawn;
    if (withdrawn) dialogById("lesson").close();
  }

  graduate() {
    for (const game of this.family) save(`taught.${game}`, true);
    byId("lesson-offer").classList.remove("new");
  }
}
