import { fill, h } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { seriesName } from "./words.js";

/** @import {Scene} from "./types.js" */

/** The room's score, once there is one to show. @param {HTMLElement} box @param {Scene} scene */
export function showScoreboard(box, { race, me }) {
  const { series, scores, winners } = race.room;
  box.hidden = scores.length < 2 || (race.room.round === 1 && race.status !== "finished") || race.kind === "challenge";
  const byPoints = series === "points";
  const cell = (/** @type {number} */ value) => h("td", { class: "number" }, String(value));
  const rows = scores.map(({ id, name, wins, points }) =>
    h(
      "tr",
      { class: id === me?.id && "mine" },
      h(
        "th",
        { scope: "row" },
        h("bdi", {}, name),
        " ",
        winners?.includes(id) && h("span", { class: "badge gold" }, gettext("Wins the series")),
      ),
      cell(wins),
      byPoints && cell(points),
    ),
  );
  const heading = h(
    "tr",
    {},
    h("th", {}, seriesName(race) || gettext("Running score")),
    h("th", { class: "number" }, gettext("Wins")),
    byPoints && h("th", { class: "number" }, gettext("Points")),
  );
  fill(box, h("table", {}, h("thead", {}, heading), h("tbody", {}, ...rows)));
}
