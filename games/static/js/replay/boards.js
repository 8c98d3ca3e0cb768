/** The boards side by side, and the switch between them. */

import { cardsHome } from "../board/cards.js";
import { describeMoveIn } from "../board/speech.js";
import { BoardView } from "../board/view.js";
import { byId, h, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { briefly } from "./marks.js";

/** @import {Rules} from "../board/rules.js" */
/** @import {Playback} from "./playback.js" */

/** Show one of the playback's tracks. @param {Playback} playback @param {Rules} rules @param {number} index */
export function addBoard(playback, rules, index) {
  const track = playback.tracks[index];
  const [board, count, note] = [h("div"), h("span", { class: "count" }), h("span", { class: "note" })];
  const name = h("bdi", { class: `swatch colour-${index}` }, track.name);
  const verdict = h("button", { class: "verdict", hidden: true });
  const caption = h("figcaption", {}, name, count, note);
  const figure = h("figure", { onclick: () => playback.follow(index) }, caption, board, verdict);
  const markAt = () => track.marks.find(({ seq }) => seq === playback.seqOf(index));
  verdict.addEventListener("click", () => {
    const mark = markAt();
    if (mark) playback.goTo(index, mark.seq - 1, mark.better[0] ?? null);
  });
  const radio = h("input", { type: "radio", name: "board", onchange: () => playback.follow(index) });
  byId("boards").append(figure);
  byId("boards").dataset.count = String(playback.tracks.length);
  byId("switch").append(h("label", {}, radio, h("bdi", {}, track.name)));
  byId("switch").hidden = playback.tracks.length < 2;

  const view = new BoardView(board, rules);
  let shown = -1;
  const draw = () => {
    const followed = playback.followed === index;
    const seq = playback.seqOf(index);
    radio.checked = followed;
    figure.classList.toggle("followed", followed);
    if (seq !== shown) {
      const { position, followers } = track.frames[seq];
      view.show(position, { followers: seq === shown + 1 ? followers : [], animate: shown >= 0 });
      setText(count, `${cardsHome(position)}/${rules.data.goal}`);
      setText(note, seq ? gettext("#%(seq)s · %(move)s", { seq, move: track.describe(seq) }) : track.describe(0));
      note.classList.toggle("taken-back", ["undo", "restart"].includes(track.moves[seq - 1]));
      shown = seq;
    }
    view.hint(followed ? playback.hint : null);
    const mark = markAt();
    const better = followed && track.marks.find((each) => each.seq === seq + 1)?.better[0];
    const showsBetter = better && better === playback.hint;
    verdict.hidden = !mark && !showsBetter;
    verdict.disabled = Boolean(showsBetter) || !mark?.better.length;
    if (showsBetter) {
      const move = describeMoveIn(rules, track.frames[seq].position, better);
      setText(verdict, gettext("Better: %(move)s", { move }));
    } else if (mark) {
      const fault = briefly(mark);
      setText(verdict, mark.better.length ? gettext("%(fault)s. Show better", { fault }) : fault);
    }
  };
  for (const event of ["change", "marked"]) playback.addEventListener(event, draw);
  draw();
}
