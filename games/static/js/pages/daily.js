/** The daily pages are made for one date. Load them again whenever that is not the player's. */

import { localDay } from "../lib/days.js";
import { all } from "../lib/dom.js";

function goToOwnDay() {
  const url = new URL(location.href);
  // A device whose date the server has turned down must not ask for ever.
  if ([all("[data-today]")[0].dataset.today, url.searchParams.get("day")].includes(localDay())) return;
  url.searchParams.set("day", localDay());
  location.replace(url);
}

addEventListener("newday", goToOwnDay);
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
goToOwnDay();
