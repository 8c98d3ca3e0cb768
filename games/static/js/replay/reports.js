/** The post-mortem in words. Every moment that it names is a button that goes there. */

import { byId, fill, h, pageData } from "../lib/dom.js";
import { formatPlace, formatTime } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { endedRace, RESULTS } from "../live/words.js";
import { listMarks } from "./marks.js";
import { moment } from "./moment.js";
import { timeSplit } from "./time-split.js";
import { showTurningPoint } from "./turning-point.js";

/** @import {Rules} from "../board/rules.js" */
/** @import {Playback} from "./playback.js" */
/** @import {Replay, ReplayPlayer, RunStudy, Study} from "./types.js" */

const LISTED_LEADS = 12;
const { listed_thinks: LISTED_THINKS, shortest_think_ms: SHORTEST_THINK_MS } = pageData("replay-data");

/** First place alone, in a race where someone moved a card. @param {ReplayPlayer} player @param {Replay} replay */
const isWinner = (player, { players }) =>
  players.length > 1 &&
  players.some(({ moves }) => moves.length) &&
  players.every((each) => (each.place === 1) === (each === player));

/** @param {ReplayPlayer} player @param {boolean} isTimed @param {boolean} endedIt */
function outcome({ result, times_ms: times, moves }, isTimed, endedIt) {
  const results = {
    won: gettext("Won in %(time)s", { time: formatTime(times.at(-1) ?? 0, { tenths: true }) }),
    ...RESULTS,
  };
  const undos = moves.filter((move) => move === "undo").length;
  const counts = [ngettext("%(count)s move", "%(count)s moves", moves.length)];
  if (undos) counts.push(ngettext("%(count)s undo", "%(count)s undos", undos));
  return (isTimed ? [endedIt ? gettext("Ended the race") : results[result], ...counts] : counts).join(" · ");
}

/** A run's longest pauses, counting the one between its last move and its end.
 * @param {Playback} playback @param {number} index @param {ReplayPlayer} player @param {RunStudy} run
 * @param {boolean} endedIt */
function longestThinks(playback, index, { moves, times_ms: times, ended_ms: ended, result }, run, endedIt) {
  const last = { seq: moves.length + 1, duration_ms: (ended ?? 0) - (times.at(-1) ?? 0) };
  const pause = { time: formatTime(last.duration_ms) };
  const stopping = endedIt
    ? gettext("%(time)s before ending the race", pause)
    : gettext("%(time)s before resigning", pause);
  const ending = result === "resigned" ? stopping : gettext("%(time)s before time ran out", pause);
  return [...run.thinks, ...(last.duration_ms >= SHORTEST_THINK_MS ? [last] : [])]
    .sort((one, other) => other.duration_ms - one.duration_ms)
    .slice(0, LISTED_THINKS)
    .map(({ seq, duration_ms: duration }) =>
      moment(
        seq === last.seq ? ending : gettext("%(time)s before move %(seq)s", { time: formatTime(duration), seq }),
        () => playback.goTo(index, seq - 1, moves[seq - 1]?.includes("-") ? moves[seq - 1] : null),
      ),
    );
}

/** What the solver proved about where a player stopped. @param {RunStudy} run @param {Study} study */
function verdictOn({ verdict }, study) {
  if (study.verdict === "unwinnable") return null;
  if (verdict === "winnable") return gettext("The deal could still be won from where this try stopped.");
  if (verdict === "unwinnable") return gettext("The last position was lost, but no one move is proven to be at fault.");
  return gettext("The solver could not decide whether the last position was lost.");
}

/** @param {Playback} playback @param {Rules} rules @param {Replay} replay @param {Study | null} study
 * @param {boolean} solved whether the solver had a part in the study */
export function showReports(playback, rules, replay, study, solved) {
  const reports = replay.players.map((player, index) => {
    const run = study?.players[index];
    const judged = solved && study && run && player.result !== "won";
    const verdict = judged && !run.losing_move && verdictOn(run, study);
    const placed = replay.players.length > 1 || (player.result === "won" && playback.isTimed);
    const endedIt = endedRace(player, isWinner(player, replay));
    const thinks = run && playback.isTimed ? longestThinks(playback, index, player, run, endedIt) : [];
    return h(
      "section",
      { class: "panel stack" },
      h(
        "div",
        { class: "stack tight" },
        h(
          "div",
          { class: "row" },
          h("h2", {}, h("bdi", { class: `swatch colour-${index}` }, playback.tracks[index].name)),
          placed && h("span", { class: player.place === 1 ? "badge gold" : "badge" }, formatPlace(player.place)),
          player.assisted && h("span", { class: "badge" }, gettext("Hint or pause")),
        ),
        h("p", { class: "muted" }, outcome(player, playback.isTimed, endedIt)),
      ),
      run && playback.isTimed && timeSplit(run.time_split, player.result === "won"),
      ...(run ? listMarks(playback, rules, index, run.marks) : []),
      solved &&
        study &&
        !study.all_marked &&
        h("p", { class: "muted small" }, gettext("Not every move has been studied.")),
      verdict && h("p", {}, verdict),
      thinks.length > 0 && h("div", { class: "moments" }, h("h3", {}, gettext("Longest thinks")), ...thinks),
    );
  });
  fill(byId("reports"), ...reports);
  showTurningPoint(playback, study?.turning_point ?? null);

  const leads = (study?.lead_changes ?? [])
    .slice(-LISTED_LEADS)
    .map(({ time_ms: time, player }) =>
      moment(h("span", {}, `${formatTime(time)} `, h("bdi", {}, playback.tracks[player].name)), () =>
        playback.goTo(player, playback.tracks[player].seqAt(time)),
      ),
    );
  fill(byId("leads"), h("h3", {}, gettext("Took a clear lead")), ...leads);
  byId("leads").hidden = !leads.length;
}

/** @param {Study} study @param {() => void} showSolution */
export function showSolverNote({ verdict, solution, withheld }, showSolution) {
  const note = byId("study-note");
  if (solution.length) {
    const text = ngettext(
      "The solver wins this deal in %(count)s move.",
      "The solver wins this deal in %(count)s moves.",
      solution.length,
    );
    fill(note, h("span", { class: "moments" }, text, moment(gettext("Compare with the solver"), showSolution)));
  } else if (withheld) fill(note, withheld);
  else if (verdict === "unwinnable") fill(note, gettext("This deal could not be won with these settings."));
  else fill(note, gettext("The solver found no line for this deal within its limit."));
}
