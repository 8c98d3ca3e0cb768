/** The buttons and keys around the board that play no move. */

import { isForTable, keyOf } from "../board/keyboard.js";
import { byId, dialogById } from "../lib/dom.js";
import { preferences, setPreference } from "../lib/preferences.js";

/** @import {Run} from "./run.js" */
/** @import {Scene} from "../live/types.js" */

/** @param {Scene} scene @param {Run["ending"]} [ending] */
export function showTools({ race, me }, ending) {
  const racing = Boolean(me && !me.result && !ending);
  const offered = {
    undo: racing && race.undo,
    redo: racing && race.undo,
    restart: racing && race.undo,
    hint: racing && race.allows.hints,
    check: racing && race.allows.hints,
    resign: racing,
    "resign-warning": race.rated && !me?.sure_of_first,
    "resign-daily": race.day,
    "go-home": !racing,
    react: me && race.players.some((player) => player !== me && player.kind === "human"),
  };
  for (const [id, wanted] of Object.entries(offered)) byId(id).toggleAttribute("hidden", !wanted);
  const running = race.status === "running";
  byId("resign").toggleAttribute("disabled", !running);
  for (const id of ["hint", "check"]) byId(id).toggleAttribute("disabled", !running || Boolean(race.paused_at));
}

/** @param {() => void} resign */
export function offerTools(resign) {
  const toggleSound = () => setPreference("sound", !preferences.sound);
  const showMute = () => byId("mute").setAttribute("aria-pressed", String(!preferences.sound));
  showMute();
  addEventListener("preferences", showMute);
  byId("mute").addEventListener("click", toggleSound);
  byId("resign-now").addEventListener("click", resign);

  document.addEventListener("keydown", (event) => {
    if (!isForTable(event) || event.ctrlKey || event.metaKey || byId("table").hidden) return;
    const key = keyOf(event);
    if (key === "m") toggleSound();
    if (key === "n" && !byId("hint").hidden) byId("hint").click();
    if (key === "?") {
      dialogById("help").showModal();
      byId("keys").scrollIntoView();
    }
  });
}
