/** The form that sets up or changes an event. */

import { all, byId, h, pageData } from "../lib/dom.js";
import { showPicked, showSuited, usualLimit, workPicker } from "../lib/picker.js";
import { rememberGame } from "../lib/starts.js";
import { limitName } from "../live/words.js";
import { showMoment } from "./fields.js";

const [HOUR_MS, WEEK_MS] = [3_600_000, 604_800_000];
const form = /** @type {HTMLFormElement} */ (byId("event-form"));
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const terms = pageData("terms");
const limit = field("time_limit_s");

const startsAt = terms?.starts_at ?? Math.ceil(Date.now() / HOUR_MS + 0.1) * HOUR_MS;
showMoment(field("starts_at"), startsAt);
showMoment(field("ends_at"), terms?.ends_at ?? startsAt + WEEK_MS);
if (terms) {
  if (!limit.querySelector(`[value="${terms.time_limit_s}"]`))
    limit.append(h("option", { value: terms.time_limit_s }, limitName(terms.time_limit_s)));
  for (const [name, value] of Object.entries(terms)) {
    const input = form.elements.namedItem(name) && field(name);
    if (input?.type === "checkbox") input.checked = Boolean(value);
    else if (input && value !== null && !name.endsWith("_at")) input.value = String(value);
  }
} else {
  rememberGame(form);
  limit.value = String(usualLimit(showPicked(form)));
}

let game = showPicked(form);

function showRelevant() {
  if (Number(limit.value) === usualLimit(game)) limit.value = String(usualLimit(showPicked(form)));
  game = showPicked(form);
  showSuited(game, field("autoplay"), field("difficulty"));
  for (const part of all("[data-formats]", form)) {
    part.hidden = !part.dataset.formats?.includes(field("format").value);
    part.querySelector("input")?.toggleAttribute("disabled", part.hidden);
  }
}

workPicker(form);
form.addEventListener("input", showRelevant);
showRelevant();
