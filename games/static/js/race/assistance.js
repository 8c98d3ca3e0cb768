/** Hints, and "can this still be won?", in practice. */

import { Game } from "../board/game.js";
import { describeMoveIn } from "../board/speech.js";
import { ApiError, api, onRequest } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { toast } from "../lib/notices.js";
import { hideBanner, showBanner } from "../live/banner.js";

/** @import {Hand} from "../board/hand.js" */
/** @import {Run} from "./run.js" */

/** @param {Game} game @param {number} seq the losing move's number in the log, which is the replay's too */
function lostSince(game, seq) {
  const earlier = new Game(game.rules, game.start, game);
  for (const entry of game.log.slice(0, seq - 1)) earlier.play(entry);
  const move = describeMoveIn(game.rules, earlier.position, game.log[seq - 1]);
  return gettext("Lost since move %(seq)s: %(move)s", { seq, move });
}

/** @param {{undos: number, to_deal: boolean, proven: boolean}} way */
function describeWayBack({ undos, to_deal: toDeal, proven }) {
  if (!proven) return "";
  return toDeal
    ? gettext("The deal itself can be won.")
    : ngettext("It could be won %(count)s move ago.", "It could be won %(count)s moves ago.", undos);
}

/** @param {string} code @param {Hand} hand @param {Run} run */
export function offerAssistance(code, hand, run) {
  /** The solver's answer, or null if the player has moved on meanwhile. @param {"hint" | "check"} question */
  async function ask(question) {
    if (!navigator.onLine) throw new ApiError("offline", gettext("Hints need a connection."));
    await run.saved();
    const answer = await api("POST", `races/${code}/${question}`);
    return answer.seq === hand.game?.log.length ? answer : null;
  }

  async function check() {
    const answer = await ask("check");
    if (!answer || !hand.game) return;
    const { verdict, lost_seq: seq, way_back: way } = answer;
    if (verdict === "winnable") return toast(gettext("Still winnable"));
    /** @type {[string, () => void]} */
    const dismiss = [gettext("Play on"), hideBanner];
    const finding =
      verdict === "unknown"
        ? gettext("The solver could not decide this position.")
        : gettext("This position cannot be won.");
    if (!way) return showBanner(finding, [dismiss]);
    const jumpBack = () => Array.from({ length: way.undos }).every(() => hand.play("undo"));
    const text = seq ? lostSince(hand.game, seq) : `${finding} ${describeWayBack(way)}`.trim();
    showBanner(text, [[way.to_deal && !seq ? gettext("Back to the deal") : gettext("Jump back"), jumpBack], dismiss]);
  }

  async function hint() {
    const { verdict, move } = (await ask("hint")) ?? {};
    if (!verdict || !hand.game) return;
    if (!move) return check();
    hand.drop();
    hand.view.hint(move);
    const words = describeMoveIn(hand.game.rules, hand.game.position, move);
    toast(
      verdict === "winnable" ? words : gettext("%(move)s. This looks good, but is not proven to win.", { move: words }),
    );
  }

  onRequest(byId("hint"), hint);
  onRequest(byId("check"), check);
}
