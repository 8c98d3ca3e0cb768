/** How an event's state is put into words. */

import { formatTime } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";

/** @import {EventState, Frame, RunRow, TableRow} from "./types.js" */

const DAY_MS = 86_400_000;

/** @param {number} ms */
export function timeLeft(ms) {
  const days = Math.round(ms / DAY_MS);
  return ms >= 2 * DAY_MS ? ngettext("%(count)s day", "%(count)s days", days) : formatTime(ms + 999);
}

/** @param {{deals: number | null}} event @param {number} number */
export const dealTitle = ({ deals }, number) =>
  deals ? gettext("Deal %(number)s of %(deals)s", { number, deals }) : gettext("Deal %(number)s", { number });

/** What happens next, and when. @param {EventState} event @param {number} now */
export function clockLine(event, now) {
  const { status, deal_starts_at: startsAt } = event;
  if (status === "cancelled") return gettext("Called off");
  if (status === "finished") return gettext("This event is over");
  if (status === "scheduled" && now > startsAt + 2000) return gettext("It starts as soon as someone comes");
  if (status === "scheduled") return gettext("Starts in %(time)s", { time: timeLeft(startsAt - now) });
  if (event.ends_at) return gettext("Closes in %(time)s", { time: timeLeft(event.ends_at - now) });
  const deal = dealTitle(event, event.deal);
  if (event.deal_status === "waiting")
    return gettext("%(deal)s starts in %(time)s", { deal, time: timeLeft(startsAt - now) });
  const endsAt = event.deal_status === "running" ? startsAt + event.time_limit_s * 1000 : now;
  return gettext("%(deal)s: at most %(time)s left", { deal, time: timeLeft(endsAt - now) });
}

/** @param {EventState} event */
export const isBetweenDeals = ({ format, status, deal_status: deal }) =>
  status !== "running" || (format !== "window" && deal === "waiting");

/** @param {Frame} frame */
export const hasScores = ({ table }) => table.rows.some(({ played }) => played);

/** A winner's time, or how far a run got. @param {RunRow} run */
export const runResult = ({ result, time_ms: time, progress }) =>
  time === null ? `${result ? "✕ " : ""}${progress}%` : formatTime(time, { tenths: true });

/** @param {EventState} event @param {TableRow} row */
export function score(event, row) {
  if (event.format !== "knockout") return ngettext("%(count)s point", "%(count)s points", row.points);
  if (event.status === "finished" && event.winners.includes(row.id)) return gettext("Winner");
  if (row.out_after) return gettext("Out on deal %(deal)s", { deal: row.out_after });
  if (event.status === "cancelled") return gettext("Until it was called off");
  return event.status === "finished" ? gettext("To the end") : gettext("Still in");
}

/** @param {Frame} frame */
export function winnerLine(frame) {
  if (!frame.event.winners.length) return gettext("This event is over");
  const { table, you } = frame;
  const first = table.rows.filter(({ rank }) => rank === 1);
  if (first.length !== 1) return gettext("It ends in a tie");
  return first[0].id === you.id ? gettext("You win the event!") : gettext("%(name)s wins", { name: first[0].label });
}

/** Whether this deal is being played again because the site was down.
 * @param {{starts_at: number | null}} race @param {Frame} frame @param {number} number */
export function isPlayedAgain(race, { event }, number) {
  return (
    event.format !== "window" && event.deal === number && (event.deal_starts_at ?? 0) > (race.starts_at ?? Infinity)
  );
}
