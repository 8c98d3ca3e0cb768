/** The buttons, the scrubber and the keys. */

import { byId, setText } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";
import { announce, toast } from "../lib/notices.js";
import { keepAwake } from "../lib/wake-lock.js";

/** @import {Playback} from "./playback.js" */

const JUMP_MS = 5000;

/** @param {Playback} playback */
export function wireControls(playback) {
  const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
  const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
  const step = (/** @type {number} */ entries) => {
    if (playback.step(entries)) announce(playback.track.describe(playback.seq));
    else toast(gettext("That was this player’s last move"));
  };
  const changeSpeed = (notches = 0) => {
    speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + notches, speed.length - 1));
    playback.speed = Number(speed.value);
  };

  if (!playback.isTimed) scrubber.ariaLabel = gettext("Moves");
  scrubber.max = String(playback.duration);
  scrubber.addEventListener("input", () => playback.seek(scrubber.valueAsNumber));
  speed.addEventListener("change", () => changeSpeed());
  changeSpeed();
  byId("play").addEventListener("click", () => playback.toggle());
  byId("back").addEventListener("click", () => step(-1));
  byId("forward").addEventListener("click", () => step(1));

  playback.addEventListener("change", () => {
    const { isTimed, seq, track } = playback;
    const time = isTimed ? formatTime(playback.time, { tenths: true }) : `${seq}/${track.moves.length}`;
    keepAwake(playback.playing);
    scrubber.valueAsNumber = playback.time;
    if (!playback.playing) scrubber.setAttribute("aria-valuetext", time);
    setText(byId("time"), time);
    byId("play").classList.toggle("playing", playback.playing);
    byId("play").setAttribute("aria-label", playback.playing ? gettext("Pause") : gettext("Play the replay"));
  });

  document.addEventListener("keydown", (event) => {
    const { key, target, shiftKey } = event;
    const within = (/** @type {string} */ selector) => target instanceof Element && target.closest(selector);
    if (event.ctrlKey || event.metaKey || event.altKey || within("dialog, select, input[readonly]")) return;
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (direction && shiftKey) playback.seek(playback.time + direction * JUMP_MS);
    else if (direction) step(direction);
    else if (key === " " && !within("button, a, summary")) playback.toggle();
    else if (key === "Home") playback.goTo(playback.followed, 0);
    else if (key === "End") playback.seek(playback.duration);
    else if (["+", "=", "-"].includes(key)) changeSpeed(key === "-" ? -1 : 1);
    else if (/^[1-9]$/.test(key)) playback.follow(Number(key) - 1);
    else return;
    event.preventDefault();
  });
}
