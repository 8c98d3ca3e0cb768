/** A reset link keeps its key after the `#`, out of every log. This hands it to the form. */

import { byId } from "../lib/dom.js";

function takeKey() {
  if (!location.hash) return;
  /** @type {HTMLInputElement} */ (byId("id_key")).value = location.hash.slice(1);
}

takeKey();
addEventListener("hashchange", takeKey);
