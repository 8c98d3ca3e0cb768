/** Calls a player who is elsewhere on the site to an event that they have entered. */

import { attempt } from "../lib/api.js";
import { byId, h, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { announce, flagTab } from "../lib/notices.js";
import { playSound } from "../lib/sound.js";
import { Following, tableOf } from "./following.js";
import { timeLeft } from "./words.js";

/** @import {Frame} from "./types.js" */

const CALL_BEFORE_MS = 60_000;
/** @type {Set<string>} */
const followed = new Set();

/** @param {Frame} frame @param {number} now */
function callText({ event, you }, now) {
  const values = { name: event.name, time: timeLeft(event.deal_starts_at - now) };
  if (event.format === "window") return you.next && event.status === "running" && gettext("%(name)s is open.", values);
  if (you.next !== event.deal || event.deal_starts_at - now > CALL_BEFORE_MS) return "";
  if (event.deal_status !== "waiting") return gettext("%(name)s has started, and its clock is running.", values);
  return event.status === "scheduled"
    ? gettext("%(name)s starts in %(time)s.", values)
    : gettext("The next deal of %(name)s starts in %(time)s.", values);
}

/** @param {string} code */
export function awaitCall(code) {
  if (followed.has(code) || document.querySelector(`[data-event="${code}"]`)) return;
  followed.add(code);
  let [heard, dismissed] = ["", 0];
  const text = h("b");
  const go = h("button", { class: "primary" }, gettext("Go to the table"));
  const close = h("button", { class: "quiet icon-button", "aria-label": gettext("Dismiss") }, "✕");
  const bar = h("p", { class: "notice row", hidden: true }, text, go, close);
  byId("calls").append(bar);
  const following = new Following(code, { view: "call" }, (frame, now) => {
    const words = following.connection.refusal || dismissed === frame.event.deal ? "" : callText(frame, now);
    bar.hidden = !words;
    if (!words) return;
    setText(text, words);
    const stage = `${frame.event.deal} ${frame.event.deal_status}`;
    if (heard === stage) return;
    heard = stage;
    playSound("arrive");
    announce(words);
    flagTab(frame.event.name);
  });
  go.addEventListener("click", () => attempt(go, async () => location.assign(await tableOf(code))));
  close.addEventListener("click", () => (dismissed = following.frame?.event.deal ?? 0));
}
