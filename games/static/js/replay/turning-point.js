/** Where the race was decided, in a sentence. */

import { byId, fill, h } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";
import { moment } from "./moment.js";

/** @import {Playback} from "./playback.js" */
/** @import {TurningPoint} from "./types.js" */

/** @param {Playback} playback @param {TurningPoint | null} point */
export function showTurningPoint(playback, point) {
  const box = byId("turning-point");
  box.hidden = !point;
  if (!point) return;
  const name = `\u2068${playback.tracks[point.player].name}\u2069`;
  const words = { name, seq: point.seq, time: formatTime(point.time_ms), cost: formatTime(point.cost_ms) };
  const sentence = {
    lost: gettext("The race was decided at %(time)s, when %(name)s lost the deal with move %(seq)s.", words),
    undone: gettext(
      "The race was decided at %(time)s: %(name)s played a losing move, and the %(cost)s until it was taken back was more than the winning margin.",
      words,
    ),
    lead: gettext("The race was decided at %(time)s, when %(name)s took the lead for good.", words),
    throughout: gettext("%(name)s took the first lead, at %(time)s, and never lost it.", words),
    stopped: gettext("The race was decided at %(time)s, when %(name)s stopped while in the lead.", words),
    finish: gettext("The race was open until the last move, which %(name)s made at %(time)s.", words),
  }[point.kind];
  fill(
    box,
    h("b", {}, sentence),
    moment(gettext("See it"), () => playback.goTo(point.player, point.seq)),
  );
}
