/** This browser's preferences. CSS reads them from the root element's `data-*` attributes. */

import { load, save } from "./storage.js";

const DEFAULTS = {
  theme: "auto",
  felt: "green",
  cardBack: "red",
  oneTap: "auto",
  sound: true,
  fourColour: false,
  leftHanded: false,
  showNext: true,
  hideClock: false,
  reactions: true,
};

/** @type {Record<keyof DEFAULTS, string | boolean>} */
export const preferences = { ...DEFAULTS, ...load("preferences", {}) };

function publish() {
  Object.assign(document.documentElement.dataset, preferences);
  dispatchEvent(new Event("preferences"));
}

/** @param {keyof DEFAULTS} name @param {string | boolean} value */
export function setPreference(name, value) {
  preferences[name] = value;
  save("preferences", preferences);
  publish();
}

function catchUp() {
  Object.assign(preferences, load("preferences", {}));
  publish();
}

addEventListener("storage", (event) => event.key?.endsWith("preferences") && catchUp());
// A page that comes back from the browser's cache has missed the storage events.
addEventListener("pageshow", (event) => event.persisted && catchUp());
publish();
