/** The form of races/options.html. */

import { attempt } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { showPicked, showSuited, usualLimit, workPicker } from "../lib/picker.js";
import { limitName } from "../live/words.js";

/** @import {Race} from "../live/types.js" */

const SWITCHES = /** @type {const} */ (["autoplay", "undo", "handicap", "public", "open_boards"]);

export class OptionsForm {
  form = /** @type {HTMLFormElement} */ (byId("options"));
  #game = showPicked(this.form);

  /** @param {(values: Record<string, unknown>) => Promise<unknown>} submit */
  constructor(submit) {
    workPicker(this.form);
    this.form.addEventListener("input", ({ target }) => {
      const isGame = target instanceof HTMLInputElement && ["game", "family"].includes(target.name);
      if (isGame) this.followGame();
      else this.#showRelevant();
    });
    // After Back the browser fills the form in again, and fires no input event.
    addEventListener("pageshow", () => setTimeout(() => this.#showRelevant()));
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      attempt(event.submitter, () => submit(this.values()));
    });
    this.#showRelevant();
  }

  /** @param {string} name */
  field(name) {
    return /** @type {HTMLInputElement} */ (this.form.elements.namedItem(name));
  }

  /** Give a longer game a longer time, unless the host has chosen one. */
  followGame() {
    const limit = this.field("time_limit_s");
    if (Number(limit.value) === usualLimit(this.#game)) limit.value = String(usualLimit(showPicked(this.form)));
    this.#showRelevant();
  }

  /** @param {Race} race */
  show(race) {
    const { series, length } = race.room;
    for (const name of /** @type {const} */ (["time_limit_s", "last_call_s"])) {
      const [seconds, list] = [race[name], this.field(name)];
      if (seconds && !list.querySelector(`[value="${seconds}"]`))
        list.append(h("option", { value: seconds }, limitName(seconds)));
    }
    const values = {
      game: race.game,
      seats: race.seats,
      time_limit_s: race.time_limit_s,
      last_call_s: race.last_call_s ?? "",
      series: series === "best_of" ? `best_of ${length}` : series,
      length: length ?? 5,
      difficulty: race.difficulty ?? "",
    };
    for (const [name, value] of Object.entries(values)) this.field(name).value = String(value);
    for (const name of SWITCHES) this.field(name).checked = race[name];
    this.#showRelevant();
  }

  /** @returns {Record<string, unknown>} */
  values() {
    const text = (/** @type {string} */ name) => this.field(name).value;
    const deal = text("deal").trim() || null; // as typed: only the server reads deal numbers
    const [series, length = text("length")] = text("series").split(" ");
    return {
      game: text("game"),
      seats: Number(text("seats")),
      time_limit_s: Number(text("time_limit_s")),
      last_call_s: Number(text("last_call_s")) || null,
      series,
      length: series === "open" ? null : Number(length),
      deal,
      difficulty: (!deal && text("difficulty")) || null,
      ...Object.fromEntries(SWITCHES.map((name) => [name, this.field(name).checked])),
    };
  }

  #showRelevant() {
    this.#game = showPicked(this.form);
    showSuited(this.#game, this.field("autoplay"), this.field("difficulty"));
    this.field("length").parentElement?.toggleAttribute("hidden", this.field("series").value !== "points");
    this.field("difficulty").disabled = this.field("deal").value.trim() !== "";
  }
}
