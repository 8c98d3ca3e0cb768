import { gettext } from "./i18n.js";

/** `1:05`, `1:02:03`, or with tenths `1:05.4`. @param {number} ms */
export function formatTime(ms, { tenths = false } = {}) {
  const whole = Math.max(0, Math.floor(ms / 1000));
  const [hours, minutes, seconds] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
  const text = `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds)}`;
  return tenths ? `${text}.${Math.floor(Math.max(0, ms) / 100) % 10}` : text;
}

/** @param {number} place from 1 to 8 */
export const formatPlace = (place) =>
  [
    gettext("1st"),
    gettext("2nd"),
    gettext("3rd"),
    gettext("4th"),
    gettext("5th"),
    gettext("6th"),
    gettext("7th"),
    gettext("8th"),
  ][place - 1];
