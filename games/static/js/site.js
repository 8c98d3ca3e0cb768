/** What every page has: dialogs, preferences, links to share, and buttons that start a game. */

import { attempt } from "./lib/api.js";
import { choose, isNewsToServer } from "./lib/choices.js";
import { watchDay } from "./lib/days.js";
import { all, byId, dialogById } from "./lib/dom.js";
import { keepOnlyGameOf } from "./lib/kept-game.js";
import { preferences, setPreference } from "./lib/preferences.js";
import { offerLink, shareText } from "./lib/sharing.js";
import { start } from "./lib/starts.js";
import { load } from "./lib/storage.js";

const WORKER_DELAY_MS = 1500;

/** @type {Element | null} */
let pressed = null;

/** Ignore the second half of a double tap, which could press a button or a dialog that has just appeared.
 * @param {MouseEvent} event */
function dropStrayTap(event) {
  const isCovered = all("dialog[open]").some((dialog) => !dialog.contains(pressed));
  if (event.detail > 1 && pressed && (isCovered || !pressed.getClientRects().length)) {
    event.preventDefault();
    event.stopPropagation();
  } else pressed = event.target instanceof Element ? event.target.closest("button") : null;
}
addEventListener("click", dropStrayTap, { capture: true });

/** The button that a newcomer pressed before they had a game. @type {HTMLElement | null} */
let waitingForGame = null;

/** A game's link goes to this page for that game, unless a start is waiting for the answer.
 * @param {HTMLAnchorElement} link @param {Event} event */
function takeChoice(link, event) {
  const { choose: game = "", limit } = link.dataset;
  choose("game", game);
  if (!waitingForGame || !link.closest("dialog")) return;
  event.preventDefault();
  const details = { ...waitingForGame.dataset, game, limit };
  attempt(link.closest("dialog"), () => start(details));
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target instanceof HTMLDialogElement) {
    const { left, right, top, bottom } = target.getBoundingClientRect();
    if (event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom) target.close();
  }
  const choice = target instanceof Element ? target.closest("a[data-choose]") : null;
  if (choice instanceof HTMLAnchorElement) takeChoice(choice, event);
  const button = target instanceof Element ? target.closest("button") : null;
  if (!button) return;
  waitingForGame = button.dataset.start && button.dataset.game === "" ? button : null;
  if (waitingForGame) return dialogById("games").showModal();
  if (button.dataset.opens) dialogById(button.dataset.opens).showModal();
  if ("closes" in button.dataset) button.closest("dialog")?.close();
  if (button.dataset.shareText) shareText(button, button.dataset.shareText);
  if (button.dataset.start) attempt(button, () => start(button.dataset));
});

const notePointing = (/** @type {Event} */ { type }) =>
  document.body.classList.toggle("pointing", type === "pointerdown");
for (const type of ["pointerdown", "keydown"]) addEventListener(type, notePointing, { capture: true });

for (const input of byId("preferences").querySelectorAll("input")) {
  const name = /** @type {keyof preferences} */ (input.name);
  const isRadio = input.type === "radio";
  const show = () => (input.checked = preferences[name] === (isRadio ? input.value : true));
  show();
  addEventListener("preferences", show);
  input.addEventListener("change", () => setPreference(name, isRadio ? input.value : input.checked));
}

const languages = /** @type {HTMLSelectElement | null} */ (document.getElementById("language"));
languages?.addEventListener("change", () => {
  choose("language", languages.value);
  location.reload();
});

all("[data-link]").forEach(offerLink);
watchDay();

// This page was made for a browser with no chosen game, and there is one now: after Back, or from an older release.
addEventListener("pageshow", () => {
  if (document.querySelector('[data-start][data-game=""]') && isNewsToServer("game")) location.reload();
});

// Back shows a page as it was, and the game that was started from it may now be running.
addEventListener("pageshow", async ({ persisted }) => {
  const box = document.getElementById("under-way");
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (!box || !(persisted || visit?.type === "back_forward")) return;
  const response = await fetch("/under-way").catch(() => null);
  if (response?.ok) box.innerHTML = await response.text();
});

// The offline page has no worker's address, and does not know who the player is.
const workerAddress = document.querySelector("meta[name=worker]")?.getAttribute("content");
if (workerAddress) {
  keepOnlyGameOf(Number(byId("my-name").dataset.player));
  // The worker fetches the table's files, which must not delay this page's own.
  const register = () => navigator.serviceWorker?.register(workerAddress, { updateViaCache: "all" }).catch(() => null);
  addEventListener("load", () => setTimeout(register, WORKER_DELAY_MS));
}

// These are fetched only for those who need them.
const awaitCall = async (/** @type {string} */ code) => (await import("./events/calls.js")).awaitCall(code);
const calls = document.getElementById("calls");
if (calls) {
  calls.dataset.events?.split(" ").filter(Boolean).forEach(awaitCall);
  addEventListener("storage", ({ key }) => key?.endsWith(".entered") && awaitCall(load("entered", {}).code));
}
if (document.querySelector("time[data-local]")) import("./events/times.js").then((times) => times.showLocalTimes());
if (load("push", {}).id) import("./lib/push.js").then((push) => push.renewPush());
