/** Making a code for another browser, and using one in this browser. */

import { ApiError, api, onRequest } from "../lib/api.js";
import { all, byId, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";

let code = "";

/** @param {string} typed */
async function ask(typed) {
  try {
    const { id, name } = await api("POST", "device-link/check", { code: (code = typed) });
    if (String(id) === byId("my-name").dataset.player)
      throw new ApiError("same", gettext("This browser is that player already. Use the code in the other one."));
    setText(byId("arrival-title"), gettext("Continue here as %(name)s?", { name: `\u2068${name}\u2069` }));
    for (const part of all("#sending, #typing, #arrival")) part.hidden = part.id !== "arrival";
    byId("arrival-title").focus();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    setText(byId("device-problem"), error.message);
    byId("device-problem").hidden = false;
    byId("device-problem").scrollIntoView();
  }
}

function takeCodeFromAddress() {
  if (!location.hash) return;
  ask(location.hash.slice(1));
  history.replaceState(null, "", location.pathname);
}

for (const button of all("[data-add-guest]"))
  onRequest(button, async () => {
    await api("POST", "device-link", { code, add_guest: button.dataset.addGuest === "true" });
    location.replace("/");
  });

byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  ask(/** @type {HTMLInputElement} */ (byId("typed-code")).value);
});

for (const button of all("#make-link"))
  onRequest(button, async () => {
    const link = await api("POST", "me/device-link");
    byId("device-qr").setAttribute("src", link.qr);
    setText(byId("device-code"), link.code.replace(/(.{4})(?=.)/g, "$1 "));
    /** @type {HTMLInputElement} */ (all("#device-link input")[0]).value = link.url;
    byId("made").hidden = false;
    setText(button, gettext("Make a new code"));
    button.classList.remove("primary");
  });

addEventListener("hashchange", takeCodeFromAddress);
takeCodeFromAddress();
