/** Buttons and forms that call the API. `data-api` has the method and the route, and `data-then` where to go. */

import { api, attempt } from "../lib/api.js";
import { all } from "../lib/dom.js";
import { save } from "../lib/storage.js";
import { showMoment, valuesOf } from "./fields.js";

/** @param {HTMLElement} element @param {object} body */
async function call({ dataset }, body) {
  if (dataset.confirm && !confirm(dataset.confirm)) return;
  const [method, route] = (dataset.api ?? "").split(" ");
  const name = /** @type {HTMLInputElement | null} */ (document.getElementById("player-name"));
  await api("POST", "session", { name: name?.form?.dataset === dataset ? name.value : "" });
  const answer = await api(method, route, body);
  if (dataset.entering) save("entered", { code: dataset.entering, at: Date.now() }); // so that other tabs call too
  // A form that has been sent is not a page to go Back to.
  if (dataset.then) location.replace(dataset.then === "url" ? new URL(answer.url).pathname : dataset.then);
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
  attempt(form.querySelector("button"), () => call(form, valuesOf(form)));
});

// Back would show a page as it was, with its buttons busy.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

for (const input of /** @type {HTMLInputElement[]} */ (all("input[data-own-zone]")))
  input.value = Intl.DateTimeFormat().resolvedOptions().timeZone.replace("Etc/Unknown", "");
for (const input of /** @type {HTMLInputElement[]} */ (all("input[data-at]")))
  if (input.dataset.at) showMoment(input, Number(input.dataset.at));
