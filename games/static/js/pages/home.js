import { Rules } from "../board/rules.js";
import { BoardView } from "../board/view.js";
import { all, byId, pageData } from "../lib/dom.js";
import { showPicked, usualLimit, workPicker } from "../lib/picker.js";
import { rememberGame } from "../lib/starts.js";
import { Today } from "./today.js";

const boards = pageData("boards");
const form = /** @type {HTMLFormElement} */ (byId("choice"));
const picker = rememberGame(form);
const today = new Today((game) => boards[game].rules.name);
/** @type {BoardView | undefined} */
let view;

function showGame() {
  const game = picker.value;
  const limit = String(usualLimit(showPicked(form)));
  for (const button of all("[data-start]")) Object.assign(button.dataset, { game, limit });
  for (const summary of all("[data-about]")) summary.hidden = summary.dataset.about !== game;
  today.show(game);
  view?.destroy();
  view = new BoardView(byId("sample"), new Rules(boards[game].rules));
  view.show(boards[game].sample);
}

workPicker(form);
form.addEventListener("change", showGame);
showGame();
