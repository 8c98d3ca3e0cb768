import { api, attempt, onRequest } from "../lib/api.js";
import { byId, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { canPush, isPushOn, offerPush, unsubscribe } from "../lib/push.js";

const kinds = document.getElementById("kinds");

function state() {
  if (isPushOn()) return gettext("They are on in this browser.");
  if (!canPush()) return gettext("This browser cannot take them here. Your notices still show on the home page.");
  return Notification.permission === "denied" ? gettext("They are blocked in this browser’s settings.") : "";
}

function show() {
  offerPush(show);
  setText(byId("push-state"), state());
  byId("push-off").hidden = !isPushOn();
}

if (kinds) {
  show();
  onRequest(byId("push-off"), () => unsubscribe().then(show));
  kinds.addEventListener("change", () => {
    const muted = [...kinds.querySelectorAll("input")].filter(({ checked }) => !checked).map(({ name }) => name);
    attempt(null, () => api("PUT", "me/push/muted", { muted }));
  });
}
