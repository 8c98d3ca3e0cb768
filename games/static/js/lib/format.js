import { gettext } from "./i18n.js";

/** `1:05`, `1:02:03`, or with tenths `1:05.4`. @param {number} ms */
export function formatTime(ms, { tenths = false } = {}) {
  const whole = Math.max(0, Math.floor(ms / 1000));
  const [hours, minutes, seconds] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  const two = (/** @type {number} */ number) => String(number).padStart(2, "0");
  const text = `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds)}`;
  return tenths ? `${text}.${Math.floor(Math.max(0, ms) / 100) % 10}` : text;
}

const ORDINALS = new Intl.PluralRules(document.documentElement.lang, { type: "ordinal" });

/** The language's own rules pick among the four texts: French uses the first and the last, and German only the last.
 * @param {number} place */
export function formatPlace(place) {
  const form = ORDINALS.select(place);
  if (form === "one") return gettext("%(place)sst", { place });
  if (form === "two") return gettext("%(place)snd", { place });
  return form === "few" ? gettext("%(place)srd", { place }) : gettext("%(place)sth", { place });
}
