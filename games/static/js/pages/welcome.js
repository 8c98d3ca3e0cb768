import { faceImage } from "../board/art.js";
import { all, byId } from "../lib/dom.js";

for (const card of all("[data-face]"))
  card.style.backgroundImage = faceImage(card.dataset.face ?? "", { print: "full", aspect: 1.4, fourColour: false });
// Whoever taps the cards wants to play.
byId("fan").addEventListener("click", () => byId("play-now").click());
