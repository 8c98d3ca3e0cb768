/** The race page: turns the server's frames into what each part of the page shows. */

import { Rules } from "../board/rules.js";
import { LessonOffer } from "../lesson/offer.js";
import { byId, pageData, setText } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { announce, toast } from "../lib/notices.js";
import { preferences } from "../lib/preferences.js";
import { keepAwake } from "../lib/wake-lock.js";
import { showClock } from "./clock.js";
import { Connection } from "../live/connection.js";
import { Gap } from "./gap.js";
import { showHelp } from "./help.js";
import { Lanes } from "./lanes.js";
import { LiveBoards } from "./live-boards.js";
import { reportNews } from "./news.js";
import { REACTIONS, offerReactions } from "./reactions.js";
import { Results } from "./results.js";
import { Room, goToRoom } from "./room.js";
import { Run } from "./run.js";
import { Table } from "./table.js";
import { offerTools, showTools } from "./tools.js";
import { dealName, ratedNote, seriesName } from "../live/words.js";

/** @import {Scene} from "../live/types.js" */

const page = pageData("page-data");
const board = pageData("board-data");
const lastSeries = pageData("last-series-data");
const { code } = page;
/** @type {number | null} */
let myId = page.me;
/** @type {Scene | undefined} */
let scene;
const rules = new Rules(board.rules);
/** @type {Table | undefined} */
let table;
/** @type {import("../events/at-table.js").AtTable | undefined} */
let atEvent;
const gap = new Gap();
let lost = false;
let freshSocket = true;

const connection = new Connection(
  code,
  (frame) => FRAMES[frame.type]?.(frame),
  () => {
    lost = freshSocket = true;
    show();
  },
);
const room = new Room(code, send, (id) => {
  if (id === myId) return; // reconnecting could lose a quick tap on Ready
  myId = id;
  reconnect();
});
const lesson = new LessonOffer(rules.data.key, board.taught_with);
byId("lesson-offer").classList.toggle("new", lesson.isNew);
const [lanes, results, liveBoards] = [new Lanes(), new Results(code, board.names), new LiveBoards()];

/** @param {object} frame */
function send(frame) {
  if (!connection.send(frame)) toast(gettext("You are offline. Try again once the connection is back."));
}

/** The time on the race's clock, in milliseconds. */
const raceClock = () => Math.max(0, Math.round(connection.now() - (scene?.race.starts_at ?? 0)));

function resign() {
  table?.run.resign();
  showOwnGame();
}

function reconnect() {
  freshSocket = true;
  connection.reconnect();
}

/** @param {number} id */
const playerById = (id) => scene?.race.players.find((player) => player.id === id);

/** @param {Scene} shown */
const withEvent = (shown) => atEvent?.widen(shown) ?? shown;

/** @type {Record<string, ((frame: any) => void) | undefined>} */
const FRAMES = {
  state({ race, you, connected, watched }) {
    const before = scene;
    if (before && race.version < before.race.version && !freshSocket) return;
    const me = race.players.find((/** @type {{id: number}} */ { id }) => id === myId);
    // The cookie now belongs to someone else: the player joined, or logged in or out, from another tab.
    if (you ? !me : table) return location.reload();
    // The host may have played first, which makes this room's link a match's. The tab that asked goes on by itself.
    const hasClosed = race.status === "cancelled" && before?.race.status === "waiting" && race.allows.hosting;
    const hasLeft = before?.me && !me;
    if (hasClosed && document.querySelector("#play-first [aria-busy]")) return;
    if (hasClosed && !hasLeft) return location.reload();
    scene = { race, myId, me, connected, watched };
    if (race.status === "cancelled" && race.next) return goToRoom(race); // it was opened again
    // Whichever code led here, the one to share and to come back to is the room's.
    if (race.allows.room && !race.next) history.replaceState(null, "", `/r/${race.room.code}`);
    if (race.game !== rules.data.key) return location.reload(); // the host has chosen another game
    if (you && me) {
      const run = table?.run ?? new Run(code, me.id, (frame) => connection.send(frame), raceClock);
      table ??= new Table(code, rules, run, board.base_varies, showOwnGame);
      if (freshSocket) run.forgetSent();
      const late = run.sync(rules, race, you, Boolean(me.result));
      if (late) reportLate(late);
    }
    const isOwnTurn =
      race.allows.duel && race.players.every((/** @type {any} */ each) => each === me || each.kind !== "human");
    const isAskedFor = race.allows.event && location.hash === "#start";
    if (
      (race.allows.instant || isOwnTurn || isAskedFor) &&
      !lesson.isNew &&
      race.status === "waiting" &&
      me &&
      !me.ready
    )
      send({ type: "ready" });
    lesson.withdraw(race.status !== "waiting" && race.status !== "cancelled");
    if (me?.result && me.seq) lesson.graduate();
    lost = freshSocket = false;
    show();
    if (before) reportNews(before, scene, resign);
  },
  ack({ seq, start }) {
    const game = table?.run.game;
    const awaited = game?.awaitsCard;
    if (start) game?.learn(start);
    table?.run.acknowledge(seq);
    if (awaited) showOwnGame();
  },
  rejected({ seq, reason, message }) {
    if (reason !== "out_of_order") {
      table?.run.refuse(seq);
      toast(message);
    }
    // Later moves may still be in flight on this socket. A new socket gives a state that they cannot change.
    reconnect();
  },
  progress({ player, seq, home, progress }) {
    const rival = playerById(player);
    if (rival && seq >= rival.seq) Object.assign(rival, { seq, home, progress });
    show();
  },
  presence({ connected }) {
    if (scene) scene.connected = connected;
    show();
  },
  watched({ watched }) {
    if (scene) scene.watched = watched;
    show();
  },
  board({ player, position }) {
    const rival = playerById(player);
    if (rival && player !== myId && scene?.race.status === "running") {
      liveBoards.show(rules, rival, position);
      if (!scene.me && !page.event) results.show(scene);
    }
  },
  reaction({ player, reaction }) {
    const text = REACTIONS[reaction];
    if (!text || (!preferences.reactions && player !== myId)) return;
    lanes.say(player, text);
    announce(`${playerById(player)?.label}: ${text}`);
  },
  error({ message }) {
    toast(message);
  },
};

/** @param {number} count */
function reportLate(count) {
  toast(
    ngettext(
      "%(count)s move arrived after your game had ended.",
      "%(count)s moves arrived after your game had ended.",
      count,
    ),
  );
}

function offlineText() {
  const run = table?.run;
  const ending = !scene?.me?.result && run?.ending;
  if (ending)
    return ending.result === "won"
      ? gettext("Offline. Your finish is kept.")
      : gettext("Offline. Your resignation is kept.");
  if (run?.game?.awaitsCard) return gettext("Offline. The next card has not arrived.");
  return run && run.unsaved > 0
    ? ngettext("Offline. %(count)s move is kept.", "Offline. %(count)s moves are kept.", run.unsaved)
    : gettext("Offline. Reconnecting…");
}

function showConnection() {
  setText(byId("offline"), lost ? offlineText() : "");
  if (table) table.hand.offline = lost;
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
  byId("connecting").hidden = true;
  const inRoom = race.status === "waiting" && !race.allows.scheduled;
  byId("room").hidden = !inRoom;
  byId("cancelled").hidden = race.status !== "cancelled";
  byId("table").hidden = inRoom || race.status === "cancelled";
  document.body.classList.toggle("at-table", !byId("table").hidden);
  // At the table the notice takes the title's place, where it covers nothing and moves no card.
  const noticeHolder = byId(byId("table").hidden ? "page-notice" : "table-notice");
  if (byId("offline").parentNode !== noticeHolder) noticeHolder.append(byId("offline"));
  keepAwake(race.status !== "finished" && race.status !== "cancelled");
  room.show(scene, rules.data, lastSeries);
  if (!byId("table").hidden) showTable(scene);
  atEvent?.show(scene);
}

/** After the player's move, redraw only what it can have changed. */
function showOwnGame() {
  showConnection();
  if (!scene) return;
  showTools(scene, table?.run.ending);
  table?.show(scene);
  lanes.show(withEvent(scene), table?.standing);
}

/** @param {Scene} shown */
function showTable(shown) {
  const { race } = shown;
  if (!page.event) {
    setText(byId("table-title"), rules.data.name);
    setText(byId("table-subtitle"), [seriesName(race), dealName(race)].filter(Boolean).join(" · "));
  }
  const wasCounting = !byId("countdown").hidden;
  byId("countdown").hidden = race.status !== "countdown";
  // The waiting room has just been hidden, and it had the focus.
  if (race.status === "countdown" && !wasCounting) byId("countdown-title").focus({ preventScroll: true });
  setText(byId("countdown-note"), ratedNote(race));

  showTools(shown, table?.run.ending);
  if (race.status === "finished") liveBoards.clear();
  table?.show(shown);
  lanes.show(withEvent(shown), table?.standing);
  if (!page.event) results.show(shown);
  showTime();
}

function showTime() {
  if (scene) showClock(withEvent(scene), connection.now(), table?.run.ending?.ms);
  if (scene) gap.show(scene, table?.standing?.progress, raceClock());
  results.showWait(connection.now());
}

showHelp(rules, board.sample);
offerTools(resign);
offerReactions(send);
setInterval(showTime, 100);
if (page.event) {
  byId("result").hidden = true;
  import("../events/at-table.js").then(({ AtTable }) => {
    atEvent = new AtTable(page.event, show);
    show();
  });
}
