/** Puts a replay on the page. */

import { Game } from "../board/game.js";
import { api, onRequest } from "../lib/api.js";
import { byId, fill, h } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { goToRace } from "../lib/starts.js";
import { addBoard } from "./boards.js";
import { Chart } from "./chart.js";
import { wireControls } from "./controls.js";
import { Playback } from "./playback.js";
import { showReports, showSolverNote } from "./reports.js";
import { Track } from "./track.js";

/** @import {Position} from "../board/cards.js" */
/** @import {Rules} from "../board/rules.js" */
/** @import {Replay, Study} from "./types.js" */

export class Viewer {
  /** @param {Rules} rules @param {Replay} replay @param {Position} start @param {string[]} labels */
  constructor(rules, replay, start, labels) {
    this.rules = rules;
    this.replay = replay;
    this.newGame = () => new Game(rules, start, replay);
    const tracks = replay.players.map(
      (player, index) =>
        new Track(
          player.kind === "solution" ? gettext("Solution") : labels[index],
          this.newGame(),
          player.moves,
          player.times_ms,
        ),
    );
    // Nothing happens between the last move and the time limit, so that wait is left out.
    const ends = replay.players.map(
      (player) => (player.result !== "timeout" && player.ended_ms) || (player.times_ms.at(-1) ?? 0),
    );
    const isTimed = replay.players.every(({ kind }) => kind !== "solution");
    this.playback = new Playback(tracks, Math.max(1000, ...ends), isTimed);

    byId("viewer").hidden = false;
    const names = { game: rules.data.name, deal: replay.deal ?? "" };
    fill(byId("replay-title"), replay.deal ? gettext("%(game)s, deal %(deal)s", names) : names.game);
    fill(
      byId("legend"),
      ...tracks.map(({ name }, index) => h("li", {}, h("bdi", { class: `swatch colour-${index}` }, name))),
    );
    tracks.forEach((_, index) => addBoard(this.playback, rules, index));
    wireControls(this.playback);
    this.chart = new Chart(byId("chart"), this.playback);
    showReports(this.playback, rules, replay, null, false);
    this.#offerPractice();
    this.playback.goTo(0, 0);
  }

  /** @param {Study} study @param {boolean} solved whether the solver had a part in it */
  showStudy(study, solved) {
    study.players.forEach(({ marks }, index) => (this.playback.tracks[index].marks = marks));
    this.playback.dispatchEvent(new Event("marked"));
    this.chart.annotate(study);
    showReports(this.playback, this.rules, this.replay, study, solved);
    if (solved) showSolverNote(study, () => this.showSolution(study.solution));
    else fill(byId("study-note"), gettext("Use “Play from here” to ask the solver about any moment."));
  }

  /** The solver's line gets a board of its own, paced to finish with the race. @param {string[]} moves */
  showSolution(moves) {
    const { playback } = this;
    const index = this.replay.players.length;
    if (!playback.tracks[index]) {
      const times = moves.map((_, count) => Math.floor((playback.duration * (count + 1)) / moves.length));
      playback.tracks.push(new Track(gettext("Solver"), this.newGame(), moves, times));
      addBoard(playback, this.rules, index);
    }
    playback.goTo(index, 0, moves[0]);
  }

  #offerPractice() {
    const { playback } = this;
    const { game, deal, start, autoplay } = this.replay;
    const button = /** @type {HTMLButtonElement} */ (byId("play-from-here"));
    playback.addEventListener("change", () => {
      button.disabled = playback.track.progress[playback.seq] === 100;
    });
    onRequest(button, async () => {
      const moves = playback.track.standingLine(playback.seq);
      await api("POST", "session");
      goToRace(await api("POST", "races", { game, deal, start: deal ? null : start, autoplay, practice: true, moves }));
    });
  }
}
