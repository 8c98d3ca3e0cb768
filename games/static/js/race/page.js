/** The race page: its socket, and the choice between the waiting room and the table. */

import { LessonOffer } from "../lesson/offer.js";
import { choose, chosen } from "../lib/choices.js";
import { byId, pageData, setText } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { keptGame } from "../lib/kept-game.js";
import { toast } from "../lib/notices.js";
import { keepAwake } from "../lib/wake-lock.js";
import { Connection } from "../live/connection.js";
import { translateLabels } from "../live/words.js";
import { Room, goToRoom } from "./room.js";

/** @import {Race, Scene} from "../live/types.js" */

/** With no network the page is an empty table, and the game comes from this browser's storage. */
const kept = document.getElementById("page-data") ? null : keptGame();
const page = kept?.page ?? pageData("page-data");
const board = kept?.board ?? pageData("board-data");
const { code } = page;
const wasAskedFor = location.hash === "#start";
/** @type {Scene | undefined} */
let scene;
/** @type {import("./screen.js").TableScreen | undefined} */
let screen;
/** @type {Promise<void> | undefined} */
let screenArrival;
/** Frames that came while the table's code was on its way, in order. @type {any[]} */
const held = [];
let lost = Boolean(kept);
let freshSocket = true;
let wasOfferedLesson = false;

const connection = new Connection(code, receive, () => {
  lost = freshSocket = true;
  screen?.keep();
  show();
});
connection.isBusy = () => Boolean(screen?.isPlaying);
const room = new Room(code, page.last_deal, board.band_names, send, (id) => {
  if (id === page.me) return; // reconnecting could lose a quick tap on Ready
  page.me = id;
  reconnect();
});
const lesson = new LessonOffer(board.rules.key, board.taught_with);
byId("lesson-offer").classList.toggle("new", lesson.isNew);

/** Waits for the table's code, so that nobody is ready before their page can draw the cards. @param {object} frame */
async function send(frame) {
  if (!screen) await fetchScreen();
  if (!connection.send(frame)) toast(gettext("You are offline. Try again once the connection is back."));
}

function reconnect() {
  freshSocket = true;
  connection.reconnect();
}

/** @param {Race} race */
const isInRoom = (race) => race.status === "waiting" && !race.allows.scheduled;

/** @param {Race} race */
const isAlone = (race) =>
  race.players.length === race.seats && race.players.filter(({ kind }) => kind === "human").length === 1;

/** The room does not need the table, so its files are fetched once the room is showing. */
function fetchScreen() {
  screenArrival ??= Promise.all([addTableFiles(), import("./screen.js")]).then(
    ([, { TableScreen }]) => {
      screen = new TableScreen({ page, board, connection, send, reconnect, redraw: show, showConnection });
      for (const frame of held.splice(0)) receive(frame);
    },
    // A browser does not fetch a module twice, so only a new page can mend a failed fetch.
    () => new Promise(() => connection.reloadWhenOnline()),
  );
  return screenArrival;
}

/** Resolves when the table's styles have arrived. */
function addTableFiles() {
  const links = [.../** @type {HTMLTemplateElement} */ (byId("table-files")).content.querySelectorAll("link")];
  const styles = links.filter(({ rel }) => rel === "stylesheet");
  const arrivals = styles.map((link) => new Promise((onload, onerror) => Object.assign(link, { onload, onerror })));
  document.head.append(...links);
  return Promise.all(arrivals);
}

/** @param {any} frame */
function receive(frame) {
  const needsTable = frame.type === "state" && !isInRoom(frame.race) && frame.race.status !== "cancelled";
  if (!screen && (needsTable || held.length)) held.push(frame);
  else if (frame.type in FRAMES) FRAMES[frame.type](frame);
  else if (scene) screen?.receive(frame, scene);
  fetchScreen();
}

/** @type {Record<string, (frame: any) => void>} */
const FRAMES = {
  state({ race, you, connected, watched }) {
    const before = scene;
    if (before && race.version < before.race.version && !freshSocket) return;
    const me = race.players.find((/** @type {{id: number}} */ { id }) => id === page.me);
    // The cookie now belongs to someone else: the player joined, or logged in or out, from another tab.
    if (you ? !me : screen?.hasCards) return location.reload();
    // The host may have played first, which makes this room's link a match's. The tab that asked goes on by itself.
    const hasClosed = race.status === "cancelled" && before?.race.status === "waiting" && race.allows.hosting;
    const hasLeft = before?.me && !me;
    if (hasClosed && document.querySelector("#play-first [aria-busy]")) return;
    if (hasClosed && !hasLeft) return location.reload();
    translateLabels(race, board.bot_names);
    scene = { race, myId: page.me, me, connected, watched };
    if (race.status === "cancelled" && race.next) return goToRoom(race); // it was opened again
    // Whichever code led here, the one to share and to come back to is the room's.
    if (race.allows.room && !race.next) history.replaceState(null, "", `/r/${race.room.code}`);
    if (race.game !== board.rules.key) return location.reload(); // the host has chosen another game
    if (you && me) screen?.sync(scene, you, freshSocket);
    if (startsUnasked(scene)) send({ type: "ready" });
    if (me && !chosen("game")) choose("game", race.game); // an invited friend need not be asked
    lesson.withdraw(race.status !== "waiting" && race.status !== "cancelled" && !race.allows.hints);
    if (me?.result && me.seq) lesson.graduate();
    freshSocket = lost = !connection.online;
    show();
    const after = scene;
    if (before && screen) screen.report(before, after);
    else if (before) fetchScreen().then(() => screen?.report(before, after));
    if (race.allows.hints && you?.seq === 0 && !me.result && board.is_own) offerLesson();
  },
  presence({ connected }) {
    if (scene) scene.connected = connected;
    show();
  },
  watched({ watched }) {
    if (scene) scene.watched = watched;
    show();
  },
  error({ message }) {
    toast(message);
  },
};

/** Whether the player has already asked for the cards, and has nobody to wait for. @param {Scene} shown */
function startsUnasked({ race, me }) {
  // Where the first try counts, someone who is new to the game may want its lesson first.
  if (race.status !== "waiting" || !me || me.ready || (lesson.isNew && !race.allows.hints)) return false;
  const isOwnTurn = race.allows.duel && race.players.every((each) => each === me || each.kind !== "human");
  return race.allows.instant || isOwnTurn || (wasAskedFor && (race.allows.event || isAlone(race)));
}

async function offerLesson() {
  if (!lesson.isNew || wasOfferedLesson) return;
  wasOfferedLesson = true;
  const { hideBanner, showBanner } = await import("../live/banner.js");
  const take = () => {
    hideBanner();
    byId("take-lesson").click();
  };
  showBanner(
    gettext("New to %(game)s?", { game: board.rules.name }),
    [
      [gettext("Learn it in a minute"), take],
      [gettext("Just play"), hideBanner],
    ],
    { atTop: true },
  );
}

function showConnection() {
  screen?.setOffline(lost);
  setText(byId("offline"), lost ? (screen?.offlineText ?? gettext("Offline. Reconnecting…")) : "");
}

/** @param {string} reason */
function showRefusal(reason) {
  for (const id of ["offline", "connecting", "room", "table", "cancelled"]) byId(id).hidden = true;
  document.body.classList.remove("at-table");
  keepAwake(false);
  setText(byId("refusal-reason"), reason);
  byId("refusal").hidden = false;
}

function show() {
  if (connection.refusal) return showRefusal(connection.refusal);
  showConnection();
  if (!scene) return;
  const { race } = scene;
  const atTable = !isInRoom(race) && race.status !== "cancelled";
  // A player with nobody to wait for never sees the room.
  const isStarting = startsUnasked({ ...scene, me: scene.me && { ...scene.me, ready: false } }) && isAlone(race);
  byId("connecting").hidden = !isStarting;
  byId("room").hidden = !isInRoom(race) || isStarting;
  byId("cancelled").hidden = race.status !== "cancelled";
  byId("table").hidden = !atTable;
  document.body.classList.toggle("at-table", atTable);
  // At the table the notice takes the title's place, where it covers nothing and moves no card.
  const noticeHolder = byId(atTable ? "table-notice" : "page-notice");
  if (byId("offline").parentNode !== noticeHolder) noticeHolder.append(byId("offline"));
  keepAwake(race.status !== "finished" && race.status !== "cancelled" && !race.paused_at);
  room.show(scene, board.rules, page.last_series);
  screen?.show(scene, atTable);
}

if (kept) {
  connection.resume(kept.clockOffset);
  receive(kept.state);
}
