import { byId, fill, h, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { preferences, setPreference } from "../lib/preferences.js";

/** @type {Record<string, string>} */
export const REACTIONS = {
  good_luck: gettext("Good luck!"),
  nice: gettext("Nice!"),
  wow: gettext("Wow!"),
  oops: gettext("Oops!"),
  good_game: gettext("Good game!"),
  thanks: gettext("Thanks!"),
};

/** @param {(frame: object) => void} send */
export function offerReactions(send) {
  const buttons = Object.entries(REACTIONS).map(([reaction, text]) =>
    h("button", { "data-closes": true, onclick: () => send({ type: "react", reaction }) }, text),
  );
  fill(byId("reaction-buttons"), ...buttons);
  const mute = byId("mute-reactions");
  const label = () =>
    setText(mute, preferences.reactions ? gettext("Mute other players") : gettext("Unmute other players"));
  mute.addEventListener("click", () => setPreference("reactions", !preferences.reactions));
  addEventListener("preferences", label);
  label();
}
