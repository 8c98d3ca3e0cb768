/** This browser's preferences. CSS reads them from the root element's `data-*` attributes. */

import { load, save } from "./storage.js";

const DEFAULTS = {
  theme: "auto",
  felt: "green",
  cardBack: "red",
  oneTap: "auto",
  sound: true,
  largePrint: false,
  fourColour: false,
  leftHanded: false,
  showNext: true,
  hideClock: false,
  reactions: true,
};

/** @type {Record<keyof DEFAULTS, string | boolean>} */
export const preferences = { ...DEFAULTS, ...load("preferences", {}) };

/** The browser's own bars take the colour of the table's rail. */
function tintBrowser() {
  const colour = getComputedStyle(document.documentElement).getPropertyValue("--felt-deep").trim();
  document.querySelector("meta[name=theme-color]")?.setAttribute("content", colour);
}

function publish() {
  Object.assign(document.documentElement.dataset, preferences);
  tintBrowser();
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
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", tintBrowser);
publish();
