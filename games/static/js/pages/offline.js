/** The page that stands in for any other when there is no network. At a kept game's address, it is that game. */

import { byId } from "../lib/dom.js";
import { keptGame } from "../lib/kept-game.js";

const RETRY_MS = 5000;
const path = keptGame()?.path;

async function retry() {
  const answer = await fetch("/offline", { method: "HEAD" }).catch(() => null);
  if (answer?.ok) goBack();
}

const goBack = () => (location.pathname === "/offline" ? location.replace("/") : location.reload());

if (path === location.pathname) import("../race/page.js");
else {
  byId("connecting").hidden = true;
  byId("no-network").hidden = false;
  byId("kept-game").hidden = !path;
  byId("kept-game").setAttribute("href", path ?? "/");
  byId("try-again").addEventListener("click", goBack);
  addEventListener("online", retry);
  setInterval(retry, RETRY_MS);
}
