/** Buttons and forms that call the API. `data-api` has the method and the route, and `data-then` where to go. */

import { ApiError, api, attempt } from "../lib/api.js";
import { ownZone } from "../lib/days.js";
import { all } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { save } from "../lib/storage.js";
import { valuesOf } from "./fields.js";
import { tableOf } from "./following.js";

/** Each editing form's first values. Only changed fields are sent, so another person's edits are kept. */
const asOpened = new Map();
addEventListener("DOMContentLoaded", () => {
  for (const form of document.forms) if (form.dataset.api?.startsWith("PATCH")) asOpened.set(form, valuesOf(form));
});

/** @param {HTMLFormElement} form */
function changedIn(form) {
  const before = asOpened.get(form) ?? {};
  return Object.fromEntries(Object.entries(valuesOf(form)).filter(([name, value]) => value !== before[name]));
}

/** Asks before a change that would close a season. Null if the user says no.
 * @param {string} method @param {string} route @param {object} body */
async function askingFirst(method, route, body) {
  try {
    return await api(method, route, body);
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "would_close")) throw error;
    return confirm(`${error.message} ${gettext("Close it?")}`) ? api(method, route, { ...body, close: true }) : null;
  }
}

/** @param {HTMLElement} element @param {object} body */
async function call({ dataset }, body) {
  if (dataset.confirm && !confirm(dataset.confirm)) return;
  const [method, route] = (dataset.api ?? "").split(" ");
  const name = /** @type {HTMLInputElement | null} */ (document.getElementById("player-name"));
  await api("POST", "session", { name: name?.form?.dataset === dataset ? name.value : "" });
  const answer = await askingFirst(method, route, body);
  if (!answer) return;
  // The player's other tabs then call them to the event too.
  if (dataset.entering) save("entered", { code: dataset.entering, at: Date.now() });
  // Replace the page, so that Back does not return to a form that has been sent.
  if (dataset.then === "table") location.assign(`${await tableOf(answer.code)}#start`);
  else if (dataset.then) location.replace(dataset.then === "url" ? new URL(answer.url).pathname : dataset.then);
  else location.reload();
  await new Promise((resolve) => setTimeout(resolve, 10_000)); // the button stays busy until the page has gone
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button[data-api]") : null;
  if (button instanceof HTMLElement) attempt(button, () => call(button, JSON.parse(button.dataset.body ?? "{}")));
});

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.dataset.api) return;
  event.preventDefault();
  attempt(form.querySelector("button"), () => call(form, changedIn(form)));
});

// Back would show a page as it was, with its buttons busy.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

for (const input of /** @type {HTMLInputElement[]} */ (all("input[data-own-zone]"))) input.value = ownZone();
