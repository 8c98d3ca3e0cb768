import { fill, h } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { seriesName } from "../live/words.js";

/** @import {Child} from "../lib/dom.js" */
/** @import {Room, Scene} from "../live/types.js" */

/** @type {Record<string, string>} */
const GONE = { left: gettext("Left"), removed: gettext("Removed"), out: gettext("Not seated") };

/** @param {string} text */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/** The room's score, once there is one to show.
 * @param {HTMLElement} box @param {Scene} scene
 * @param {Room["members"]} members as they are now, which may be newer than the score
 * @param {(id: number) => Child} [presence] for those who are still in the room @param {string} [title] */
export function showScoreboard(box, { race, myId }, members, presence, title) {
  const { series, scores, winners } = race.room;
  const unscored = members.filter(({ id, status }) => presence && status === "in" && !scores.some((s) => s.id === id));
  const people = [...scores, ...unscored.map((member) => ({ ...member, wins: 0, points: 0, removed: false }))];
  box.hidden = people.length < 2 || !race.allows.room;
  // Points break a tie on wins, so they show whenever they say more than the wins do.
  const withPoints = series === "points" || scores.some(({ wins, points }) => wins !== points);
  const cell = (/** @type {number} */ value) => h("td", { class: "number" }, String(value));
  const rows = people.map(({ id, label, wins, points, removed }) => {
    const gone = GONE[removed ? "removed" : (members.find((member) => member.id === id)?.status ?? "")];
    const crown = winners?.length === 1 ? gettext("Wins the series") : gettext("Shares the series");
    return h(
      "tr",
      { class: id === myId && "mine" },
      h(
        "th",
        { scope: "row" },
        h("bdi", {}, label),
        " ",
        winners?.includes(id) && badge(crown, "gold"),
        " ",
        gone ? badge(gone) : presence?.(id),
      ),
      cell(wins),
      withPoints && cell(points),
    );
  });
  const heading = h(
    "tr",
    {},
    h("th", {}, title || seriesName(race) || gettext("Running score")),
    h("th", { class: "number" }, gettext("Wins")),
    withPoints && h("th", { class: "number" }, gettext("Points")),
  );
  fill(box, h("table", {}, h("thead", {}, heading), h("tbody", {}, ...rows)));
}
