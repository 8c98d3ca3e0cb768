/** The moves that lost the deal or wasted moves, in words. */

import { describeMoveIn } from "../board/speech.js";
import { h } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { moment } from "./moment.js";

/** @import {Rules} from "../board/rules.js" */
/** @import {Playback} from "./playback.js" */
/** @import {Track} from "./track.js" */
/** @import {Mark} from "./types.js" */

const SHOWN_AT_FIRST = 3;

/** For the caption of a board. @param {Mark} mark */
export const briefly = ({ kind, wasted }) =>
  kind === "lost" ? gettext("Loses the deal") : ngettext("Wastes %(count)s move", "Wastes %(count)s moves", wasted);

/** @param {Rules} rules @param {Track} track @param {Mark} mark @returns {(string | false)[]} */
function sentences(rules, track, { kind, seq, time_ms: time, until_seq: until, wasted, better }) {
  const inWords = (/** @type {string} */ move) => describeMoveIn(rules, track.frames[seq - 1].position, move);
  const words = { seq, until: until ?? "", time: formatTime(time), move: inWords(track.moves[seq - 1]) };
  const instead = better.length > 0 && { move: inWords(better[0]) };
  if (kind === "lost") {
    return [
      until === null
        ? gettext("The deal was lost at move %(seq)s (%(time)s): %(move)s.", words)
        : gettext("Move %(seq)s (%(time)s) was a losing move: %(move)s.", words),
      instead && gettext("This would have kept it alive: %(move)s.", instead),
      until !== null && gettext("It was taken back %(time)s later.", { time: formatTime(track.timeOf(until) - time) }),
    ];
  }
  return [
    ngettext(
      "Moves %(seq)s to %(until)s took %(count)s move more than they needed.",
      "Moves %(seq)s to %(until)s took %(count)s moves more than they needed.",
      wasted,
      words,
    ),
    instead && gettext("The short way begins: %(move)s.", instead),
  ];
}

/** The worst first; the rest fold away. @param {Playback} playback @param {Rules} rules @param {number} index
 * @param {Mark[]} marks */
export function listMarks(playback, rules, index, marks) {
  const weight = (/** @type {Mark} */ mark) => (mark.kind === "wasted" ? mark.wasted : mark.until_seq ? 100 : 200);
  const notices = marks
    .toSorted((one, other) => weight(other) - weight(one))
    .map((mark) => {
      const { kind, seq, better } = mark;
      const played = kind === "lost" ? gettext("The losing move") : gettext("The long way");
      return h(
        "div",
        { class: `notice stack tight ${kind}` },
        h("p", {}, sentences(rules, playback.tracks[index], mark).filter(Boolean).join(" ")),
        h(
          "div",
          { class: "moments" },
          moment(played, () => playback.goTo(index, seq)),
          better.length > 0 && moment(gettext("The better move"), () => playback.goTo(index, seq - 1, better[0])),
        ),
      );
    });
  const rest = notices.splice(SHOWN_AT_FIRST);
  const more = h("summary", {}, ngettext("%(count)s more mark", "%(count)s more marks", rest.length));
  return [...notices, rest.length > 0 && h("details", {}, more, h("div", { class: "stack tight" }, ...rest))];
}
