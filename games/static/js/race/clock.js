/** The countdown and the race's clock, always worked out from the server's time. */

import { byId, setText } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";
import { announce } from "../lib/notices.js";
import { playSound } from "../lib/sound.js";

/** @import {Scene} from "../live/types.js" */

const WARN_BELOW_MS = 60_000;
let lastCount = 0;
let warned = false;

/** @param {Scene} scene @param {number} now @param {number} [endedMs] when the run ended on this page */
export function showClock({ race, me }, now, endedMs) {
  if (!race.starts_at) return;
  const limit = race.last_call_ms ?? race.closes_ms;
  const elapsed = Math.min(
    limit,
    me?.ended_ms ?? endedMs ?? (race.finished_at ?? race.paused_at ?? now) - race.starts_at,
  );
  setText(byId("clock"), formatTime(elapsed));

  const racing = race.status === "running" && !me?.result && endedMs === undefined;
  const hurry = racing && limit - elapsed < WARN_BELOW_MS;
  const time = formatTime(limit - elapsed + 999);
  const left = elapsed < limit ? gettext("%(time)s left", { time }) : gettext("Time is up");
  setText(byId("time-left"), hurry || (racing && race.last_call_ms !== null) ? left : "");
  if (hurry && !warned) announce(gettext("Less than a minute left"));
  warned = hurry;

  const count = race.status === "countdown" ? Math.max(1, Math.ceil(-elapsed / 1000)) : 0;
  if (count && count !== lastCount) {
    setText(byId("count"), String(count));
    if (count <= 3) {
      playSound("tick");
      announce(String(count));
    }
  }
  lastCount = count;
}
