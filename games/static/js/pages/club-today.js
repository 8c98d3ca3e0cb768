/** Takes a member from a chat's link straight to the cards, but only once, so that Back does not do it again. */

import { byId } from "../lib/dom.js";

function goOnce() {
  if (document.hidden || history.state?.sent) return;
  history.replaceState({ sent: true }, "");
  byId("play-today").click();
}

addEventListener("load", goOnce);
document.addEventListener("visibilitychange", goOnce);
