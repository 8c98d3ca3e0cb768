/** The replay page: a stored race, or a file or solution that the visitor brings. */

import { Rules } from "../board/rules.js";
import { ApiError, api, attempt } from "../lib/api.js";
import { byId, fill, pageData } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { Viewer } from "./viewer.js";

/** @import {Position} from "../board/cards.js" */
/** @import {Playback} from "./playback.js" */
/** @import {Replay, Study} from "./types.js" */

const { rules, stored, max_bytes: maxBytes } = pageData("replay-data");

/** @param {{replay: Replay, start: Position, labels: string[]}} opened */
const open = ({ replay, start, labels }) => new Viewer(new Rules(rules[replay.game]), replay, start, labels);

const asked = new URLSearchParams(location.search);
const whole = (/** @type {string} */ name) => Math.floor(Number(asked.get(name))) || 0;

/** Keep the shared link on the present moment. @param {Playback} playback */
function linkMoments(playback) {
  const input = /** @type {HTMLInputElement} */ (byId("moment-link").querySelector("input"));
  const address = input.value;
  playback.addEventListener("change", () => {
    const { followed, seq, time } = playback;
    input.value = `${address}${address.includes("?") ? "&" : "?"}ms=${Math.floor(time)}&board=${followed + 1}&move=${seq}`;
  });
}

/** Go to the moment in the address, or to its time alone if there is no such board. @param {Playback} playback */
function goToAsked(playback) {
  const board = asked.has("board") ? whole("board") - 1 : stored.board;
  const byMove = asked.has("move") && playback.tracks[board];
  playback.goTo(playback.tracks[board] ? board : stored.board, byMove ? whole("move") : 0);
  const time = whole("ms");
  if (time > playback.time && (!byMove || playback.track.seqAt(time) === playback.seq)) playback.seek(time);
}

/** @returns {Promise<Study>} */
async function fetchStudy() {
  for (let pause = 300; ; pause = Math.min(pause * 1.5, 10_000)) {
    // Runs that are put side by side belong to no one race, so they are studied as a file is.
    const asking = stored.code
      ? api("GET", `races/${stored.code}/post-mortem`)
      : api("POST", "replays/open", stored.replay);
    const answer = await asking.catch(() => null);
    if (answer?.study) return { ...answer.study, withheld: answer.withheld };
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

async function openStored() {
  const viewer = open(stored);
  const { playback } = viewer;
  linkMoments(playback);
  goToAsked(playback);
  // The solver's board comes last, and only with the study. By then the visitor may have gone to another moment.
  let awaitsSolver = whole("board") === playback.tracks.length + 1;
  playback.addEventListener("change", () => (awaitsSolver = false));
  const study = await fetchStudy();
  viewer.showStudy(study, Boolean(stored.code));
  if (!awaitsSolver || !study.solution.length) return;
  viewer.showSolution(study.solution);
  goToAsked(playback);
}

/** @param {Blob} file @param {HTMLElement} problem where to show a fault @returns {Promise<Viewer | undefined>} */
async function openFile(file, problem) {
  for (const notice of byId("chooser").querySelectorAll(".notice")) notice.toggleAttribute("hidden", true);
  try {
    if (file.size > maxBytes) {
      const size = maxBytes / 2 ** 20;
      throw new ApiError("too_large", gettext("The file is too large: a replay is at most %(size)s MiB.", { size }));
    }
    const opened = await api("POST", "replays/open", file);
    byId("chooser").remove();
    const viewer = open(opened);
    viewer.showStudy(opened.study, false);
    scrollTo(0, 0);
    return viewer;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    fill(problem, error.message);
    problem.hidden = false;
    problem.scrollIntoView({ block: "nearest" });
  }
}

if (stored) openStored();
else {
  const input = /** @type {HTMLInputElement} */ (byId("file"));
  input.addEventListener("change", async () => {
    if (input.files?.length) await openFile(input.files[0], byId("file-problem"));
    input.value = ""; // so that the same file can be picked again once it is mended
  });
  byId("paste").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = new Blob([/** @type {HTMLTextAreaElement} */ (byId("solution")).value]);
    attempt(byId("paste").querySelector("button"), async () => {
      const viewer = await openFile(text, byId("solution-problem"));
      viewer?.playback.toggle();
    });
  });
}
