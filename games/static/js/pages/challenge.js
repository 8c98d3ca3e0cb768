/** Tells the site that a challenge's sender has seen its results. */

import { api } from "../lib/api.js";
import { byId } from "../lib/dom.js";

const { code, results } = byId("challenge-table").dataset;
// If it fails, the home page merely tells them again.
if (code) api("POST", `challenges/${code}/seen`, { results: Number(results) }).catch(() => null);
