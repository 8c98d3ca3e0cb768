/** Puzzles, one after another. The server knows the answers. */

import { faceOf } from "../board/cards.js";
import { Game } from "../board/game.js";
import { Hand } from "../board/hand.js";
import { focusTable, listenToKeyboard } from "../board/keyboard.js";
import { listenToPointer } from "../board/pointer.js";
import { Rules } from "../board/rules.js";
import { describeMoveIn } from "../board/speech.js";
import { BoardView } from "../board/view.js";
import { ApiError, api, onRequest } from "../lib/api.js";
import { all, byId, pageData, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { playSound } from "../lib/sound.js";

/** @import {Position} from "../board/cards.js" */
/**
 * @typedef {object} Puzzle
 * @property {number} attempt
 * @property {Position} position
 * @property {boolean} autoplay
 * @property {number | null} rating
 * @property {{race: string, seq: number} | null} own
 */

const ASK_AGAIN_MS = 4000;
const rules = new Rules(pageData("board-data").rules);
const view = new BoardView(byId("board"), rules, { interactive: true });
const hand = new Hand(view, (move) => answer(move));
/** @type {Puzzle | null} */
let puzzle = null;
/** Until the player says otherwise, a puzzle from their own games is worth a wait. */
let waitsForOwn = true;
let nextTry = 0;

/** @param {string} heading @param {string} text @param {string[]} buttons @param {"right" | "wrong" | ""} tone */
function say(heading, text, buttons, tone = "") {
  setText(byId("puzzle-heading"), heading);
  setText(byId("puzzle-text"), text);
  for (const name of ["right", "wrong"]) byId("verdict").classList.toggle(name, name === tone);
  for (const button of all("#verdict .row > *")) button.hidden = !buttons.includes(button.id);
  if (!hand.game && buttons.length) byId(buttons[0]).focus({ preventScroll: true });
}

/** @param {{rating: number, provisional: boolean}} you @param {number | null} change */
function showRating({ rating, provisional }, change = null) {
  const signed = change === null ? "" : ` (${change.toLocaleString(undefined, { signDisplay: "exceptZero" })})`;
  setText(byId("your-rating"), gettext("Rating %(rating)s", { rating: `${rating}${provisional ? "?" : ""}` }) + signed);
}

function ask() {
  if (!puzzle) return;
  const { position, autoplay, own, rating } = puzzle;
  hand.setGame(new Game(rules, position, { autoplay, undo: false }));
  view.show(position);
  view.hint(null);
  const text = own
    ? gettext("You played a losing move here, in one of your own deals.")
    : gettext("Most moves lose. This puzzle is rated %(rating)s.", { rating: rating ?? "" });
  say(gettext("Find a move that keeps the deal alive."), text, ["give-up"]);
  focusTable(view);
}

/** A refusal stays on the page, with a way on. @param {unknown} error @param {string[]} buttons */
function report(error, buttons) {
  if (!(error instanceof ApiError)) throw error;
  say("", error.message, buttons);
}

async function next() {
  clearTimeout(nextTry);
  hand.setGame(null);
  try {
    await api("POST", "session");
    const found = await api("POST", `puzzles/${rules.data.key}/next?wait_for_own=${waitsForOwn}`);
    if (hand.game) return; // an earlier request has set one meanwhile
    puzzle = found.puzzle;
    showRating(found.you);
    if (puzzle) {
      byId("own-game").setAttribute("href", `/replays/${puzzle.own?.race}?move=${puzzle.own?.seq}`);
      return ask();
    }
    view.show(pageData("board-data").sample, { animate: false });
    if (found.studying) {
      const text = gettext("A move that lost one of them becomes your next puzzle.");
      say(gettext("Looking through your latest deals…"), text, waitsForOwn ? ["stop-waiting"] : []);
      nextTry = setTimeout(next, ASK_AGAIN_MS);
      return;
    }
    const text = gettext("In this game they come from your own losing moves. Tuxedo and FreeCell always have some.");
    say(gettext("No puzzles just now."), text, ["play-some"]);
  } catch (error) {
    report(error, ["next-puzzle"]);
  }
}

/** @param {string | null} move null gives up */
async function answer(move) {
  if (!puzzle) return;
  const { position, attempt, own } = puzzle;
  hand.setGame(null);
  say(gettext("Checking…"), "", []);
  let marking;
  try {
    marking = await api("POST", `puzzle-attempts/${attempt}`, { move });
  } catch (error) {
    return report(error, ["try-again", "next-puzzle"]);
  }
  const { verdict, why, stuck, solved, winning_moves: wins, you, change } = marking;
  showRating(you, change);
  const onward = ["next-puzzle", ...(own ? ["own-game"] : [])];
  const comesBack = own && !solved ? gettext("It will come back until you get it at the first try.") : "";
  if (verdict === "winnable") {
    playSound("arrive");
    say(gettext("Right."), `${gettext("The deal can still be won.")} ${comesBack}`, onward, "right");
  } else if (verdict === "unwinnable") {
    playSound("refuse");
    view.mark("hinted", { cards: [...view.deck.spots.keys()].filter((card) => faceOf(card) === stuck) });
    say(gettext("That loses."), why, ["try-again", "give-up"], "wrong");
  } else if (verdict) {
    say(gettext("Undecided."), gettext("The solver cannot tell, so that does not count."), ["try-again", "give-up"]);
  } else {
    view.show(position);
    view.hint(wins[0]);
    const moves = wins.map((/** @type {string} */ each) => `${describeMoveIn(rules, position, each)}.`);
    say(gettext("This keeps it alive:"), `${moves.join(` ${gettext("Or:")} `)} ${comesBack}`, onward);
  }
}

listenToPointer(hand);
listenToKeyboard(hand);
byId("try-again").addEventListener("click", ask);
onRequest(byId("give-up"), () => answer(null));
onRequest(byId("next-puzzle"), next);
onRequest(byId("stop-waiting"), () => {
  waitsForOwn = false;
  return next();
});
const picker = /** @type {HTMLSelectElement} */ (byId("puzzle-game"));
const here = picker.value;
picker.addEventListener("change", () => location.assign(picker.value));
addEventListener("pageshow", () => (picker.value = here));
next();
