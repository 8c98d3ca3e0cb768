/** The dialog in which the host changes a waiting race. */

import { ApiError, api } from "../lib/api.js";
import { byId, dialogById } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { whileShuffling } from "../lib/starts.js";
import { OptionsForm } from "./options.js";

/** @import {Race} from "../live/types.js" */

/** @param {object} changes */
async function change(changes) {
  try {
    await api("PATCH", route, changes);
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== "score_at_stake") throw error;
    if (!confirm(gettext("That starts the score again from nothing. Go ahead?")))
      throw new ApiError("kept", gettext("Nothing was changed."));
    await api("PATCH", `${route}?keep_score=false`, changes);
  }
}

const dialog = dialogById("options-dialog");
let route = "";
/** @type {Record<string, unknown>} */
let shown = {};

// Only what changed is sent: the form cannot show a chosen number, which the server keeps until the start.
const options = new OptionsForm(async (values) => {
  const changes = Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== shown[name]));
  if ("series" in changes || "length" in changes)
    Object.assign(changes, { series: values.series, length: values.length });
  if (options.field("secret").checked) changes.deal = null;
  if (Object.keys(changes).length) await whileShuffling(change(changes));
  dialog.close();
});

/** @param {Race} race */
export function openSettings(race) {
  route = `races/${race.code}`;
  options.form.reset();
  options.show(race);
  options.field("deal").placeholder = race.secret ? gettext("Secret") : gettext("As chosen");
  byId("back-to-secret").hidden = race.secret;
  shown = options.values();
  dialog.showModal();
}
