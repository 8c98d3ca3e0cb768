/** Copy and share buttons. Over plain HTTP there is no clipboard API, so copying falls back to the selection. */

import { h } from "./dom.js";
import { gettext } from "./i18n.js";
import { toast } from "./notices.js";

/** @param {HTMLInputElement | HTMLTextAreaElement} input */
async function copied(input) {
  input.select();
  return navigator.clipboard
    ? await navigator.clipboard.writeText(input.value).then(
        () => true,
        () => document.execCommand("copy"),
      )
    : document.execCommand("copy");
}

/** @param {HTMLInputElement} input */
async function copy(input) {
  toast((await copied(input)) ? gettext("Link copied") : gettext("The link is selected: copy it from there"));
}

/** @param {HTMLElement} box as in races/link.html */
export function offerLink(box) {
  const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
  input.addEventListener("focus", () => input.select());
  // WebKit drops the selection once the click that brought focus is over.
  input.addEventListener("click", () => setTimeout(() => input.select()));
  box.querySelector("[data-copy]")?.addEventListener("click", () => copy(input));
  const share = /** @type {HTMLElement} */ (box.querySelector("[data-share]"));
  share.hidden = !navigator.share;
  // Closing the share sheet rejects, which is no fault.
  share.addEventListener("click", () => navigator.share({ url: input.value }).catch(() => {}));
}

/** Hand a text to a phone's share sheet, or else copy it and show what was copied.
 * @param {HTMLElement} button @param {string} text */
export async function shareText(button, text) {
  if (navigator.share && matchMedia("(pointer: coarse)").matches) {
    const failure = await navigator.share({ text }).catch((error) => error);
    if (!failure || ["AbortError", "InvalidStateError"].includes(failure.name)) return;
  }
  const rows = text.split("\n").length + 1;
  const box = h("textarea", { class: "shared-text", readonly: true, rows, "aria-label": button.textContent }, text);
  if (button.nextElementSibling?.matches(".shared-text")) button.nextElementSibling.remove();
  button.after(box);
  toast(
    (await copied(box))
      ? gettext("Copied. Paste it into a chat.")
      : gettext("The text is selected: copy it from there"),
  );
}
