/** The replay page: a stored race, or a file that the visitor picks. */

import { Rules } from "../board/rules.js";
import { ApiError, api } from "../lib/api.js";
import { byId, fill, pageData } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { Viewer } from "./viewer.js";

/** @import {Playback} from "./playback.js" */

const { rules, stored, max_bytes: maxBytes } = pageData("replay-data");

/** @param {{replay: import("./types.js").Replay, start: import("../board/cards.js").Position}} opened */
const open = ({ replay, start }) => new Viewer(new Rules(rules[replay.game]), replay, start);

/** Start at the moment in the address, and keep the shared link on the present one. @param {Playback} playback */
function linkMoments(playback) {
  const asked = new URLSearchParams(location.search);
  const whole = (/** @type {string} */ name) => Math.floor(Number(asked.get(name))) || 0;
  const input = /** @type {HTMLInputElement} */ (byId("moment-link").querySelector("input"));
  const [address, players] = [input.value, playback.tracks.length];
  playback.addEventListener("change", () => {
    const { followed, seq, time } = playback;
    const board = followed < players ? `&board=${followed + 1}&move=${seq}` : "";
    input.value = `${address}?ms=${Math.floor(time)}${board}`;
  });
  const board = playback.tracks[whole("board") - 1] ? whole("board") - 1 : 0;
  playback.goTo(board, whole("move"));
  const time = whole("ms");
  if (time > playback.time && (!asked.has("move") || playback.track.seqAt(time) === playback.seq)) playback.seek(time);
}

/** @param {Viewer} viewer */
async function fetchStudy(viewer, pause = 300) {
  const answer = await api("GET", `races/${stored.code}/post-mortem`).catch(() => null);
  if (answer?.study) viewer.showStudy(answer.study, true);
  else setTimeout(() => fetchStudy(viewer, Math.min(pause * 1.5, 10_000)), pause);
}

/** @param {File} file */
async function openFile(file) {
  try {
    if (file.size > maxBytes) {
      const size = maxBytes / 2 ** 20;
      throw new ApiError("too_large", gettext("The file is too large: a replay is at most %(size)s MiB.", { size }));
    }
    const opened = await api("POST", "replays/open", file);
    byId("chooser").remove();
    open(opened).showStudy(opened.study, false);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    fill(byId("file-problem"), error.message);
    byId("file-problem").hidden = false;
  }
}

if (stored) {
  const viewer = open(stored);
  linkMoments(viewer.playback);
  fetchStudy(viewer);
} else {
  const input = /** @type {HTMLInputElement} */ (byId("file"));
  input.addEventListener("change", async () => {
    if (input.files?.length) await openFile(input.files[0]);
    input.value = ""; // so that the same file can be picked again once it is mended
  });
}
