/** Times that the server wrote in UTC, in the reader's own zone. */

import { all } from "../lib/dom.js";

/** @param {ParentNode} [root] */
export function showLocalTimes(root) {
  for (const element of all("time[data-local]", root)) {
    const when = new Date(element.getAttribute("datetime") ?? "");
    const year = when.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
    /** @type {Intl.DateTimeFormatOptions} */
    const time = { weekday: "short", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
    const parts = element.dataset.local === "day" ? {} : time;
    // The page's language, in the reader's own region if they have it.
    const { lang } = document.documentElement;
    const locale = navigator.languages.find((each) => each.startsWith(lang.slice(0, 2))) ?? lang;
    element.textContent = when.toLocaleString(locale, { day: "numeric", month: "short", year, ...parts });
  }
}
