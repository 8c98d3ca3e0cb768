/** Turning this browser's notifications on and off. */

import { ApiError, api, onRequest } from "./api.js";
import { all, byId } from "./dom.js";
import { gettext } from "./i18n.js";
import { toast } from "./notices.js";
import { load, save } from "./storage.js";

const playerId = () => byId("my-name").dataset.player ?? "";
const isIphoneTab = () => "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints > 0;

export const canPush = () => "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;

/** Only the player who asked for them gets them, and not whoever uses this browser next. */
export const isPushOn = () =>
  canPush() && Notification.permission === "granted" && load("push", {}).player === playerId();

/** iOS tells of no change to a subscription, and a logout ends it, so each visit subscribes again. */
export function renewPush() {
  if (sessionStorage.pushRenewed !== playerId() && isPushOn()) subscribe().catch(() => null); // the next visit tries again
  sessionStorage.pushRenewed = playerId();
}

async function subscribe() {
  const { key } = await api("GET", "push/key");
  const subscription = await navigator.serviceWorker.ready
    .then(({ pushManager }) => pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key }))
    .catch(() => {
      throw new ApiError("no_push", gettext("This browser could not turn on notifications."));
    });
  const { id } = await api("POST", "me/push", subscription.toJSON());
  save("push", { id, player: playerId() });
}

export async function unsubscribe() {
  const { id } = load("push", {});
  save("push", {});
  await api("DELETE", `me/push/${id}`).catch(() => null); // if it fails, the next line makes the service refuse them
  await (await (await navigator.serviceWorker.ready).pushManager.getSubscription())?.unsubscribe();
}

/** Fill in the offers of notices/push_offer.html. @param {() => void} [onChange] */
export function offerPush(onChange) {
  const asks = canPush() && Notification.permission !== "denied" && !isPushOn();
  const needsInstall = !canPush() && isSecureContext && isIphoneTab();
  for (const offer of all("[data-push-offer]")) {
    offer.hidden = !(asks || needsInstall);
    for (const part of all("[data-push-ask]", offer)) part.hidden = !asks;
    for (const part of all("[data-push-install]", offer)) part.hidden = !needsInstall;
    if (offer.dataset.pushOffer) continue;
    offer.dataset.pushOffer = "wired";
    onRequest(all("button", offer)[0], async () => {
      if ((await Notification.requestPermission()) === "granted") {
        await api("POST", "session").then(({ id }) => (byId("my-name").dataset.player = String(id)));
        await subscribe();
        toast(gettext("Notifications are on. Choose which under Friends, Notices."));
      }
      offerPush(onChange);
      onChange?.();
    });
  }
}
