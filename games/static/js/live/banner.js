/** A message at the foot of the board, with buttons for what to do next. */

import { byId, fill, h } from "../lib/dom.js";
import { announce } from "../lib/notices.js";

/** @param {string} text @param {[label: string, action: () => void][]} choices the first is the suggested one */
export function showBanner(text, choices, { atTop = false } = {}) {
  const banner = byId("banner");
  banner.classList.toggle("at-top", atTop);
  const buttons = choices.map(([label, onclick], index) => h("button", { class: !index && "primary", onclick }, label));
  fill(banner, h("b", {}, text), h("div", { class: "row centred" }, ...buttons));
  banner.hidden = false;
  announce(text);
}

export function hideBanner() {
  byId("banner").hidden = true;
}
