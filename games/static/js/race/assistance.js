/** Hints, and "can this still be won?", in practice. */

import { Game } from "../board/game.js";
import { describeMoveIn } from "../board/speech.js";
import { ApiError, api, onRequest } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { toast } from "../lib/notices.js";
import { hideBanner, showBanner } from "./banner.js";

/** @import {Hand} from "../board/hand.js" */
/** @import {Run} from "./run.js" */

/** @param {Game} game @param {number} seq the losing move's number in the log, which is the replay's too */
function lostSince(game, seq) {
  const earlier = new Game(game.rules, game.start, game);
  for (const entry of game.log.slice(0, seq - 1)) earlier.play(entry);
  const move = describeMoveIn(game.rules, earlier.position, game.log[seq - 1]);
  return gettext("Lost since move %(seq)s: %(move)s", { seq, move });
}

/** @param {string} code @param {Hand} hand @param {Run} run */
export function offerAssistance(code, hand, run) {
  /** The solver's answer, or null if the player has moved on meanwhile. @param {"hint" | "check"} question */
  async function ask(question) {
    if (!navigator.onLine) throw new ApiError("offline", gettext("Hints need a connection."));
    await run.saved();
    const answer = await api("POST", `races/${code}/${question}`);
    if (answer.seq !== hand.game?.log.length) return null;
    if (answer.verdict === "unknown") toast(gettext("The solver could not decide this position."));
    return answer;
  }

  async function check() {
    const { verdict, lost_seq: seq, undos } = (await ask("check")) ?? {};
    if (verdict === "winnable") toast(gettext("Still winnable"));
    if (verdict !== "unwinnable") return;
    /** @type {[string, () => void]} */
    const dismiss = [gettext("Play on"), hideBanner];
    const jumpBack = () => Array.from({ length: undos }).every(() => hand.play("undo"));
    if (undos && hand.game) showBanner(lostSince(hand.game, seq), [[gettext("Jump back"), jumpBack], dismiss]);
    else showBanner(gettext("This position cannot be won"), [dismiss]);
  }

  async function hint() {
    const { verdict, move } = (await ask("hint")) ?? {};
    if (verdict === "unwinnable") return check();
    if (!move || !hand.game) return;
    hand.drop();
    hand.view.hint(move);
    toast(describeMoveIn(hand.game.rules, hand.game.position, move));
  }

  onRequest(byId("hint"), hint);
  onRequest(byId("check"), check);
}
