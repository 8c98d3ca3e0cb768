/** Where a run's time went, as a bar and in figures. */

import { h } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";

/** @import {RunStudy} from "./types.js" */

/** @param {RunStudy["time_split"]} split @param {boolean} won any other run ends in a pause, which the split leaves out */
export function timeSplit({ thinking_ms: thinking, moving_ms: moving, undone_ms: undone }, won) {
  if (thinking + moving + undone < 1000) return null;
  const parts = [
    { name: "thinking", ms: thinking, label: gettext("Thinking %(time)s", { time: formatTime(thinking) }) },
    { name: "moving", ms: moving, label: gettext("Moving %(time)s", { time: formatTime(moving) }) },
    { name: "undone", ms: undone, label: gettext("Undone %(time)s", { time: formatTime(undone) }) },
  ];
  const lengths = parts.map(({ name, ms }) => {
    const length = h("i", { class: name });
    length.style.flexGrow = String(ms);
    return length;
  });
  return h(
    "div",
    { class: "time-split" },
    h("div", { "aria-hidden": "true" }, ...lengths),
    h("ul", {}, ...parts.map(({ name, label }) => h("li", { class: name }, label))),
    !won && h("p", { class: "muted small" }, gettext("Up to the last move.")),
  );
}
