/** Ways to tell the player something: on the screen, to a screen reader, and on a hidden tab. */

import { all, byId, h } from "./dom.js";

let toastTimer = 0;

/** A short message that clicks pass through. Screen readers hear it too. @param {string} text */
export function toast(text) {
  const box = byId("toast");
  box.replaceChildren(h("span", {}, text));
  // As a popover it shows above an open dialog.
  box.togglePopover?.(false);
  box.togglePopover?.(true);
  announce(text);
  timeToast();
}

/** A toast's time runs only while it can be read. */
function timeToast() {
  const box = byId("toast");
  clearTimeout(toastTimer);
  if (!document.hidden)
    toastTimer = setTimeout(() => box.replaceChildren(), 2000 + 40 * (box.textContent ?? "").length);
}

/** For screen readers only. @param {string} text */
export function announce(text) {
  // A modal dialog silences the rest of the page, so each has a log of its own.
  const log = all("dialog:modal .announcer").at(-1) ?? byId("announcer");
  log.append(h("p", {}, text));
  if (log.childElementCount > 4) log.firstElementChild?.remove();
}

// Clear the logs when a dialog opens or closes, or a screen reader would read old messages again.
new MutationObserver(() => all(".announcer").forEach((log) => log.replaceChildren())).observe(document.body, {
  subtree: true,
  attributeFilter: ["open"],
});

const title = document.title;

/** Put news in the title of a hidden tab until the player comes back. @param {string} text */
export function flagTab(text) {
  if (document.hidden) document.title = `● ${text}`;
}

document.addEventListener("visibilitychange", () => {
  timeToast();
  if (!document.hidden) document.title = title;
});
