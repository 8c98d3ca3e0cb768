/** Adding a club's webhooks, testing them, and choosing what each is told. */

import { api, attempt } from "../lib/api.js";
import { all } from "../lib/dom.js";

const [LOOKS, LOOK_MS] = [30, 500];

/** Send a test, and show the page again once it has been answered. @param {string} list @param {number} id */
async function test(list, id) {
  await api("POST", `${list}/${id}/test`);
  for (let look = 0; look < LOOKS; look++) {
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    const { items } = await api("GET", list);
    if (items.find((/** @type {any} */ each) => each.id === id)?.last_status !== null) break;
  }
  location.reload();
}

for (const form of /** @type {HTMLFormElement[]} */ (all("#chat form"))) {
  const { route = "", id } = form.dataset;
  const inputs = [...form.querySelectorAll("input")];
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form.querySelector("button"), async () =>
      test(route, id ? Number(id) : (await api("POST", route, { url: inputs[0].value })).id),
    );
  });
  if (id)
    form.addEventListener("change", () => {
      const muted = inputs.filter(({ checked }) => !checked).map(({ name }) => name);
      attempt(null, () => api("PATCH", `${route}/${id}`, { muted }));
    });
}
