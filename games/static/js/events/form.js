/** The form that sets up or changes an event. */

import { all, byId, h, pageData } from "../lib/dom.js";
import { rememberGame, showPicked, showSuited, usualLimit, workPicker } from "../lib/picker.js";
import { limitName } from "../live/words.js";
import { showMoment } from "./fields.js";

const [HOUR_MS, DAY_MS] = [3_600_000, 86_400_000];
const form = /** @type {HTMLFormElement} */ (byId("event-form"));
const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
const terms = pageData("terms");
const limit = field("time_limit_s");

const startsAt = terms?.starts_at ?? Math.ceil(Date.now() / HOUR_MS + 0.1) * HOUR_MS;
showMoment(field("starts_at"), startsAt);
if (terms?.ends_at) showMoment(field("ends_at"), terms.ends_at);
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
  const clubsGame = byId("more").dataset.game;
  if (clubsGame) field("game").value = clubsGame;
  limit.value = String(usualLimit(showPicked(form)));
}

let game = showPicked(form);
/** What the organiser has typed in. The name and the end follow the other choices until then. */
const typedIn = new Set(terms ? ["name"] : []);
if (terms?.ends_at && !(terms.repeat && field("ends_at").value === nextStart())) typedIn.add("ends_at");

/** When the repeat would begin, or a week on if there is none. */
function nextStart() {
  const next =
    new Date(`${field("starts_at").value}Z`).getTime() + (field("repeat")?.value === "daily" ? 1 : 7) * DAY_MS;
  return next ? new Date(next).toISOString().slice(0, 16) : "";
}

function showRelevant() {
  if (Number(limit.value) === usualLimit(game)) limit.value = String(usualLimit(showPicked(form)));
  game = showPicked(form);
  showSuited(game, field("autoplay"), field("difficulty"));
  for (const part of all("[data-formats]", form)) {
    // A new repeating window ends when the next begins.
    const isImplied = !terms && part.contains(field("ends_at")) && Boolean(field("repeat")?.value);
    part.hidden = isImplied || !part.dataset.formats?.includes(field("format").value);
    part.querySelector("input")?.toggleAttribute("disabled", part.hidden);
  }
  if (!typedIn.has("name")) field("name").value = all("[name=format]:checked", form)[0].dataset.name ?? "";
  if (!typedIn.has("ends_at")) field("ends_at").value = nextStart();
}

workPicker(form);
form.addEventListener("input", ({ target }) => {
  typedIn.add(/** @type {HTMLInputElement} */ (target).name);
  showRelevant();
});
// A browser cannot point at a wrong field that is folded away.
form.addEventListener(
  "invalid",
  ({ target }) => /** @type {Element} */ (target).closest("details")?.setAttribute("open", ""),
  { capture: true },
);
showRelevant();
