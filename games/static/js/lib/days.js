/** The player's own date, on which their daily deals turn over. */

import { all, setText } from "./dom.js";
import { gettext } from "./i18n.js";

/** As 2026-03-14. */
export function localDay() {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Give the links that ask for it the player's date, and say when the next deals come. */
export function showDay() {
  for (const link of /** @type {HTMLAnchorElement[]} */ (all("a[data-local-day]"))) {
    const url = new URL(link.href);
    url.searchParams.set("day", localDay());
    link.href = url.href;
  }
  const left = Math.ceil((new Date().setHours(24, 0, 0, 0) - Date.now()) / 60_000);
  const values = { hours: Math.floor(left / 60), minutes: left % 60 };
  const text = values.hours
    ? gettext("Next daily in %(hours)s h %(minutes)s min.", values)
    : gettext("Next daily in %(minutes)s min.", values);
  for (const element of all("[data-next-deal]")) {
    const after = element.dataset.nextDeal || localDay(); // a result gives its own day
    setText(element, after < localDay() ? gettext("A newer daily is out.") : text);
  }
}

/** Keep that up to date, and fire `newday` at midnight, or on waking after it. */
export function watchDay() {
  let day = localDay();
  const check = () => {
    showDay();
    if (day !== (day = localDay())) dispatchEvent(new Event("newday"));
  };
  setInterval(check, 10_000);
  document.addEventListener("visibilitychange", check);
  check();
}

export const ownZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone?.replace("Etc/Unknown", "") || "UTC";
