/** What the result card says. The server decides who won: `outcome`, and the room's `winners`. */

import { formatPlace, formatTime } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { dealName, hasOpenSeat, namesOf, ratedNote, seriesName, statusOf, termsOf } from "../live/words.js";

/** @import {Player, Race, Scene} from "../live/types.js" */

/** @param {Scene} scene */
export function headline({ race, me, myId }) {
  const champions = race.room.scores.filter(({ id }) => race.room.winners?.includes(id));
  if (champions.length > 1) return gettext("The series is tied");
  if (champions[0]?.id === myId) return gettext("You win the series!");
  if (champions.length) return gettext("%(name)s wins the series", { name: champions[0].label });

  // Until the finish, only those who have solved the deal have places, and those only once they are certain.
  const running = race.status === "running";
  const first = race.players.filter(({ place, outcome }) => (running ? place === 1 : outcome && outcome !== "lost"));
  if (me?.result === "won" && (race.players.length === 1 || !me.place)) return gettext("All cards home!");
  if (me?.result === "won" && me.place && me.place > 1)
    return gettext("You finished %(place)s", { place: formatPlace(me.place) });
  if (first.length > 1 && (!me || first.includes(me))) return gettext("It’s a tie");
  if (first.length > 1) return gettext("%(names)s tied for first", { names: namesOf(first) });
  if (first.length) {
    const [solved, name] = [first[0].result === "won", first[0].label];
    if (first[0] === me) return solved ? gettext("You won!") : gettext("You won the race");
    if (!me && myId && first[0].ghost_of === myId) return gettext("Your ghost won");
    return solved ? gettext("%(name)s won", { name }) : gettext("%(name)s won the race", { name });
  }
  if (!me) return running ? gettext("You are watching") : gettext("The race is over");
  const ends = { blocked: gettext("No moves left"), resigned: gettext("You resigned"), timeout: gettext("Time is up") };
  return ends[/** @type {keyof ends} */ (me.result)];
}

/** The one sentence under the headline: whatever could surprise, or else how it went. @param {Scene} scene */
export function sentence(scene) {
  const { race, me } = scene;
  if (me?.under_review)
    return gettext("Your time was unusually fast, so it stays off the leaderboards unless the site’s host clears it.");
  if (race.status !== "finished") return whileRacing(scene);
  return whyPlacedSo(race) || seriesSoFar(scene) || howItWent(scene);
}

/** @param {Scene} scene */
function howItWent({ race, me }) {
  const solvers = race.players.filter((player) => player !== me && player.time_ms !== null);
  const [rival] = solvers.sort((one, other) => (one.time_ms ?? 0) - (other.time_ms ?? 0));
  const rivalMs = rival?.time_ms ?? 0;
  if (!me) return rival ? gettext("The winning time was %(time)s.", { time: formatTime(rivalMs) }) : "";
  if (me.time_ms === null)
    return me.progress ? gettext("You got %(share)s of the way.", { share: percent(me.progress) }) : "";
  const time = formatTime(me.time_ms);
  if (!rival || rivalMs === me.time_ms)
    return ngettext(
      "You finished in %(time)s, with %(count)s move.",
      "You finished in %(time)s, with %(count)s moves.",
      me.seq,
      { time },
    );
  const values = { time, name: namesOf([rival]), margin: margin(Math.abs(rivalMs - me.time_ms)) };
  return me.time_ms < rivalMs
    ? gettext("You finished in %(time)s, %(margin)s ahead of %(name)s.", values)
    : gettext("You finished in %(time)s, %(margin)s behind %(name)s.", values);
}

/** @param {number} share */
const percent = (share) => (share / 100).toLocaleString(document.documentElement.lang, { style: "percent" });

/** @param {number} ms */
const margin = (ms) =>
  ms >= 60_000
    ? formatTime(ms)
    : (ms / 1000).toLocaleString(document.documentElement.lang, {
        style: "unit",
        unit: "second",
        unitDisplay: "long",
        maximumSignificantDigits: 2,
      });

/** Empty unless this deal has scored in a series that goes on. @param {Scene} scene */
function seriesSoFar({ race: { room }, myId }) {
  if (room.series === "open" || !room.scored || room.winners?.length) return "";
  const [first, second] = room.scores.filter(({ removed }) => !removed);
  if (!second) return "";
  const figure = room.series === "points" ? "points" : "wins";
  const values = { name: namesOf([first]), score: `${first[figure]}–${second[figure]}` };
  if (first[figure] === second[figure]) return gettext("The lead in the series is shared, %(score)s.", values);
  return first.id === myId
    ? gettext("You lead the series %(score)s.", values)
    : gettext("%(name)s leads the series %(score)s.", values);
}

/** @param {Race} race */
function whyPlacedSo(race) {
  const solved = race.players.filter(({ time_ms: time }) => time !== null);
  if (race.handicap && race.status === "finished" && solved.length > 1) return handicapResult(solved);
  const contested = race.players.some(({ outcome }) => outcome);
  if (!contested || race.players.some(({ result }) => result === "won")) return "";
  const outlasted = race.players.every(
    ({ kind, outcome, result }) => kind !== "ghost" && (outcome === "won" || result === "resigned"),
  );
  return outlasted
    ? gettext("Nobody solved the deal. The last to stay in came first.")
    : gettext("Nobody solved the deal, so places go by progress.");
}

/** Says both who was quicker and who won. @param {Player[]} solved */
function handicapResult(solved) {
  const least = Math.min(...solved.map(({ time_ms: time }) => time ?? 0));
  const quicker = namesOf(solved.filter(({ time_ms: time }) => time === least));
  const winner = namesOf(solved.filter(({ place }) => place === 1));
  return quicker === winner
    ? gettext("%(quicker)s was quicker, and also did better against their usual time.", { quicker })
    : gettext("%(quicker)s was quicker, but %(winner)s did better against their usual time.", { quicker, winner });
}

/** For the details: why a finished race counts for less than its players expected. @param {Scene} scene */
export function note({ race, me }) {
  if (race.status !== "finished") return "";
  // A match's score takes the sentence's place, so the reason for a surprising result goes here.
  if (race.allows.duel && !race.allows.recorded && whyPlacedSo(race)) return whyPlacedSo(race);
  if (me?.head_start) return gettext("This try began from a later position, so its time sets no record.");
  if (me?.only_paused) return gettext("This try was paused, so its time sets no record.");
  if (me?.assisted) return gettext("This try had hints or checks, so its time sets no record.");
  if (["unplayed", "voided", "outage"].includes(race.unranked_reason ?? "")) return ratedNote(race);
  const unmoved = race.ratings.some(({ id, change }) => id === me?.id && !change);
  if (unmoved && me?.outcome === "won" && (me.result === "resigned" || !me.seq))
    return gettext("A win earns rating only if you move a card and play to the end.");
  const scoreless = race.room.series !== "open" && !race.room.scored;
  return scoreless ? gettext("With no rival, this deal does not score in the series.") : "";
}

/** @param {Scene} scene */
function whileRacing({ race, me, myId, connected }) {
  if (!me) {
    return statusOf(race.room, myId) === "out"
      ? gettext("This deal started without you. You can join the next.")
      : gettext("The cards stay hidden until the race is over.");
  }
  const racing = race.players.filter(({ result }) => !result);
  if (!racing.length) return "";
  const gone = racing.filter(({ id }) => !connected.includes(id));
  if (gone.length < racing.length)
    return ngettext("%(count)s player is still racing.", "%(count)s players are still racing.", racing.length);
  return gettext("Not connected, but may come back and finish: %(names)s.", { names: namesOf(gone) });
}

/** How long a running race can still take. @param {Race} race @param {number} now */
export function longestWait(race, now) {
  if (race.status !== "running") return "";
  const left = (race.starts_at ?? now) + race.closes_ms - now;
  if (left <= 0) return gettext("Time is up. Waiting for moves that are still on their way…");
  const time = formatTime(left + 999);
  return race.last_call_ms === null
    ? gettext("The race ends in %(time)s at the latest.", { time })
    : gettext("Last call: the race ends in %(time)s.", { time });
}

/** The settings of the room's next deal that this one did not have.
 * @param {Race} race @param {Race | undefined} next @param {Record<string, string>} gameNames */
export function newTerms(race, next, gameNames) {
  if (next?.status !== "waiting") return [];
  const terms = (/** @type {Race} */ each) => [
    gameNames[each.game],
    seriesName(each) || gettext("Running score"),
    ...termsOf(each, true),
  ];
  const before = terms(race);
  return [...terms(next).filter((term) => !before.includes(term)), ...(next.secret ? [] : [dealName(next)])];
}

/** Whether someone from outside could sit down at the room's next deal.
 * @param {Race} race @param {Race | undefined} next */
export function hasFreeSeat(race, next) {
  if (next) return hasOpenSeat(next);
  const regulars = race.room.members.filter(({ status }) => status === "in");
  return regulars.length + race.players.filter(({ kind }) => kind === "bot").length < race.seats;
}

/** What has become of the room since this race. @param {Scene} scene @param {Race | undefined} next
 * @param {string[]} changes its new settings */
export function sinceThen({ race, myId }, next, changes) {
  if (statusOf((next ?? race).room, myId) === "removed") return gettext("The host has removed you from this room.");
  if (changes.length) return gettext("The host has changed the next deal: %(terms)s.", { terms: changes.join(" · ") });
  if (!race.next || next?.status === "waiting") return "";
  if (next?.status === "cancelled") return gettext("The room has closed.");
  if (next?.status === "countdown" || next?.status === "running")
    return gettext("The next deal has started without you.");
  return gettext("The room has moved on since this deal.");
}
