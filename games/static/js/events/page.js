/** An event's page: it keeps itself up to date, and takes an entrant to the table. */

import { attempt } from "../lib/api.js";
import { all, byId, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { flagTab } from "../lib/notices.js";
import { Following, tableOf } from "./following.js";
import { showLocalTimes } from "./times.js";
import { clockLine } from "./words.js";

const REFRESH_PER_ENTRANT_MS = 100;
const RETRY_MS = 3000;
const { event: code = "", over } = byId("event").dataset;
/** Each part as the server last wrote it. @type {Map<string, string>} */
const written = new Map();
let seen = "";
let refreshing = false;
let triesAfter = 0;

async function refresh() {
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return false;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.getElementById("event") || "over" in (page.getElementById("event")?.dataset ?? {})) location.reload();
  let whole = true;
  for (const part of all("[data-live]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh || written.get(part.id) === fresh.outerHTML) continue;
    // What someone is typing or has ticked stays until they are done.
    if (part.querySelector("input:checked, input:focus, select:focus, [aria-busy]")) whole = false;
    else if (fresh.textContent !== part.textContent) {
      written.set(part.id, fresh.outerHTML);
      showLocalTimes(fresh);
      part.replaceWith(fresh);
    }
  }
  return whole;
}

/** Go to the table once for each deal, so that Back does not send the player there again. @param {number} deal */
async function goOnce(deal) {
  if (history.state?.sent === deal || Date.now() < triesAfter) return;
  triesAfter = Infinity;
  flagTab(gettext("The race is starting"));
  await attempt(null, async () => {
    const table = await tableOf(code);
    history.replaceState({ sent: deal }, "");
    location.assign(table);
  });
  triesAfter = Date.now() + RETRY_MS;
}

if (over === undefined) {
  const following = new Following(code, { view: "page" }, ({ event, you }, now) => {
    setText(byId("event-clock"), following.trouble || clockLine(event, now));
    if (following.isDue) goOnce(event.deal);
    const state = JSON.stringify([event.mark, you]);
    if (state === seen || refreshing) return;
    refreshing = true;
    setTimeout(
      async () => {
        if (await refresh()) seen = state;
        setTimeout(() => (refreshing = false), state === seen ? 0 : RETRY_MS);
      },
      (0.5 + Math.random()) * event.entrants * REFRESH_PER_ENTRANT_MS * Number(event.entrants > 20),
    );
  });
}

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("[data-play]") : null;
  if (button) attempt(button, async () => location.assign(await tableOf(code)));
});

function offerComparison() {
  const button = document.querySelector("#compare .side-by-side");
  const two = all("#compare input:checked").length === 2;
  button?.toggleAttribute("disabled", !two);
  button?.classList.toggle("primary", two);
  if (button)
    setText(button, two ? gettext("Watch side by side") : gettext("Tick two tries to watch them side by side"));
}

document.addEventListener("change", offerComparison);
addEventListener("pageshow", offerComparison);
