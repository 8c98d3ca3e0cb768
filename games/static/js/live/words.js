/** How races and players are put into words. */

import { formatTime } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";

/** @import {Player, Race} from "../live/types.js" */

/** @type {Record<string, string>} */
const UNRANKED = {
  chosen: gettext("Not rated: the deal was chosen by its number."),
  bot: gettext("Not rated: a bot is playing."),
  open_boards: gettext("Not rated: watchers can see everyone’s cards live."),
  assisted: gettext("Not rated: the solver has helped."),
  seen: gettext("Not rated: a player has met this deal before."),
  handicap: gettext("Handicap: each races their own usual time. Not rated."),
  outage: gettext("Not rated: a player finished while the site was down."),
  unplayed: gettext("Nobody moved a card, so this race counts for nothing."),
  voided: gettext("Not rated: the site’s host has voided this race."),
};

export const RESULTS = { blocked: gettext("Blocked"), resigned: gettext("Resigned"), timeout: gettext("Out of time") };

/** @param {Race} race */
export function ratedNote(race) {
  if (race.allows.event) return gettext("Counts for the event.");
  if (race.allows.duel && race.ranked) return duelNote(race);
  if (race.rated) return gettext("Rated: this race counts for ratings and fastest wins.");
  if (race.ranked && race.day)
    return gettext("Counts for the daily leaderboard of %(day)s.", { day: dayName(race.day) });
  if (race.fastest && race.allows.hints) return gettext("Counts for fastest wins, unless you take a hint.");
  if (race.fastest) return gettext("Counts for fastest wins. A rating needs a rival.");
  if (race.ranked) return gettext("Not rated: others have met this deal before.");
  // Of all the reasons, this is the one that players must not miss.
  if (race.open_boards && race.status !== "finished") return UNRANKED.open_boards;
  return UNRANKED[race.unranked_reason ?? ""] ?? gettext("Not rated.");
}

/** @param {Race} race */
function duelNote({ allows, against_person: hasRival, status, players }) {
  if (!allows.recorded && status === "finished") return ""; // the match's score says how it counted, if it did
  if (!allows.recorded)
    return hasRival || players.length > 1
      ? gettext("Counts for your match.")
      : gettext("You set the time to beat in your match.");
  if (hasRival) return gettext("Rated: you race another player’s ghost.");
  return status === "finished"
    ? ""
    : gettext("No rival’s ghost is waiting, so you set a time. Up to five of yours can wait for the next comers.");
}

/** With a handicap, the time that would put a player who is still racing first, once someone has won.
 * @param {Race} race @param {Player} player */
export function timeToBeat({ players }, { par_ms: par }) {
  const shares = players.flatMap(({ time_ms: time, par_ms: theirs }) =>
    time !== null && theirs ? [time / theirs] : [],
  );
  return par && shares.length ? Math.min(...shares) * par : null;
}

/** Empty for a room with only a running score. @param {Race} race */
export function seriesName({ room: { series, length } }) {
  if (series === "open" || !length) return "";
  return series === "best_of"
    ? gettext("Best of %(length)s", { length })
    : gettext("Points over %(length)s deals", { length });
}

/** @param {Race} race */
export function dealName(race) {
  if (race.day) return gettext("Daily of %(day)s", { day: dayName(race.day) });
  if (race.deal) return gettext("Deal %(number)s", { number: race.deal });
  return race.secret ? gettext("Secret deal") : gettext("Chosen deal");
}

/** @param {string} day as 2026-03-14 */
export const dayName = (day) =>
  new Date(day).toLocaleDateString(document.documentElement.lang, { day: "numeric", month: "long", timeZone: "UTC" });

/** @param {{label: string}[]} players */
export const namesOf = (players) =>
  new Intl.ListFormat(document.documentElement.lang).format(players.map(({ label }) => `\u2068${label}\u2069`));

/** @param {number} seconds */
export const limitName = (seconds) =>
  seconds % 60
    ? ngettext("%(count)s second", "%(count)s seconds", seconds)
    : ngettext("%(count)s minute", "%(count)s minutes", seconds / 60);

/** Whoever comes first by stopping has not given up. @param {{kind: string, result: string | null}} player
 * @param {boolean} won */
export const endedRace = ({ kind, result }, won) => won && result === "resigned" && kind !== "ghost";

/** The time of a solved deal, another result, or the progress so far. @param {Player} player */
export function standing(player) {
  const { result, outcome, time_ms: time, progress } = player;
  if (result === "won") return formatTime(time ?? 0, { tenths: true });
  if (endedRace(player, outcome === "won")) return gettext("Ended the race");
  return result ? RESULTS[result] : `${progress}%`;
}

/** @param {Race} race */
export const hasOpenSeat = (race) => race.players.length < race.seats;

/** @param {Race} race */
export const hasLastCall = (race) => race.seats > 1 && race.last_call_s !== null;

/** The settings that decide how a race is played and who sees it. @param {Race} race @param {boolean} hasAutoplay */
export const termsOf = (race, hasAutoplay) =>
  [
    limitName(race.time_limit_s),
    hasLastCall(race) && gettext("Last call: %(time)s", { time: limitName(race.last_call_s ?? 0) }),
    hasAutoplay && (race.autoplay ? gettext("Autoplay") : gettext("No autoplay")),
    race.undo ? gettext("Undo") : gettext("No undo"),
    race.handicap && gettext("Handicap"),
    race.public && gettext("Public"),
    race.open_boards && gettext("Open cards"),
  ].filter((term) => term !== false);

/** @param {import("./types.js").Room} room @param {number | null} player */
export const statusOf = (room, player) => room.members.find(({ id }) => id === player)?.status;

/** One state is sent to everyone, so the labels of its bots and ghosts are put into this page's language here.
 * @param {Race} race @param {Record<string, string>} botNames by their English names */
export function translateLabels({ players, room }, botNames) {
  for (const { id, kind, name, label: given } of players) {
    if (kind === "human") continue;
    const number = / \(\d+\)$/.exec(given)?.[0] ?? ""; // which tells namesakes apart
    const label = (kind === "bot" ? botNames[name] : gettext("%(name)s (ghost)", { name })) + number;
    for (const each of [...players, ...room.scores]) if (each.id === id) each.label = label;
  }
}
