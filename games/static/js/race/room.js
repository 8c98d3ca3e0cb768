/** The waiting room: invite, seats, settings and getting ready. */

import { ApiError, api, attempt, onRequest } from "../lib/api.js";
import { all, byId, dialogById, fill, h, setText } from "../lib/dom.js";
import { formatTime } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";
import { whileShuffling } from "../lib/starts.js";
import { badge, showScoreboard } from "../live/scoreboard.js";
import {
  dayName,
  dealName,
  hasLastCall,
  hasOpenSeat,
  namesOf,
  ratedNote,
  seriesName,
  statusOf,
  termsOf,
} from "../live/words.js";

/** @import {RulesData} from "../board/rules.js" */
/** @import {Player, Race, Room as RoomData, Scene} from "../live/types.js" */

const BOT_OFFER_AFTER_MS = 8000;
const QUICK_POLL_MS = 2000;
/** @type {Record<string, string>} */
const NOT_SEATED = {
  removed: gettext("The host has removed you from this room."),
  out: gettext("Your seat was given up while you were away."),
};

/** Every deal of a room has the same address, so this replaces the entry in the history.
 * @param {Race} race */
export const goToRoom = (race) => location.replace(`/r/${race.room.code}`);

/** Take a seat at the room's next deal. @param {Race} race @param {boolean} ready */
export async function enterRoom(race, ready) {
  await api("POST", "session");
  await whileShuffling(api("POST", `rooms/${race.code}/join`, { ready }));
  goToRoom(race);
}

/** If others are staying, ask first: the player gives up their seat, and perhaps the host's role.
 * @param {Scene} scene */
export async function leaveRoom({ race, myId }) {
  const othersStay = race.room.members.some((member) => member.id !== myId && member.status === "in");
  const question =
    race.room.host === myId && race.allows.hosting
      ? gettext("Leave this room? You give up your seat, and another player becomes its host.")
      : gettext("Leave this room? You give up your seat at the next deal.");
  if (othersStay && !confirm(question)) return;
  await api("POST", `races/${race.code}/leave`);
  location.assign("/");
}

export class Room {
  /** @type {Scene | undefined} */ #scene;
  #name = /** @type {HTMLInputElement} */ (byId("seat-name"));
  #waitedLong = false;
  #wasSeated = false;

  /** @param {string} code @param {string | null} lastDeal the code of the room's last finished race
   * @param {Record<string, string>} bandNames @param {(frame: object) => void} send
   * @param {(id: number) => void} becomePlayer */
  constructor(code, lastDeal, bandNames, send, becomePlayer) {
    if (byId("my-name").dataset.player) this.#name.defaultValue = byId("my-name").textContent ?? "";
    byId("room-past").hidden = !lastDeal;
    if (lastDeal) byId("last-replay").setAttribute("href", `/replays/${lastDeal}`);
    this.bandNames = bandNames;
    this.route = `races/${code}`;
    const openSession = async () => {
      const me = await api("POST", "session", { name: this.#name.value });
      this.#name.value = me.name;
      setText(byId("my-name"), me.name);
      return me;
    };
    byId("seat-form").addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#scene?.me) return this.#name.blur();
      attempt(byId("join"), async () => {
        const { id } = await openSession();
        await api("POST", `${this.route}/join`).finally(() => becomePlayer(id));
      });
    });
    const rename = async () => {
      await openSession();
      if (this.#scene?.me) await api("POST", `${this.route}/join`); // tells the room
    };
    this.#name.addEventListener("change", () => this.#scene?.me && attempt(null, rename));
    byId("ready").addEventListener("click", ({ detail: taps }) => {
      // The second half of a double tap would take the first back.
      if (taps <= 1) send({ type: "ready", ready: !this.#scene?.me?.ready });
    });
    byId("start").addEventListener("click", () => send({ type: "start" }));
    onRequest(byId("leave"), async () => this.#scene && leaveRoom(this.#scene));
    for (const button of all("[data-bot]"))
      onRequest(button, () => api("POST", `${this.route}/bots`, { pace: button.dataset.bot }));
    const reopen = document.getElementById("reopen");
    if (reopen) onRequest(reopen, async () => this.#scene && enterRoom(this.#scene.race, false));
    onRequest(byId("edit-options"), async () => {
      const { openSettings } = await import("./settings.js");
      if (this.#scene) openSettings(this.#scene.race);
    });
    setInterval(() => this.#seekRival(), QUICK_POLL_MS);
    setTimeout(() => {
      this.#waitedLong = true;
      if (this.#scene?.race.status === "waiting") this.#showActions(this.#scene);
    }, BOT_OFFER_AFTER_MS);
  }

  /** @param {Scene} scene @param {RulesData} game @param {RoomData | null} lastSeries one that has just been decided */
  show(scene, game, lastSeries) {
    const { race, me, myId } = (this.#scene = scene);
    this.#wasSeated ||= Boolean(me);
    if (lastSeries) {
      const decided = { ...scene, race: { ...race, room: lastSeries } };
      const box = byId(race.status === "cancelled" ? "closed-score" : "last-series");
      showScoreboard(box, decided, race.room.members, undefined, gettext("The last series"));
    }
    if (race.status !== "waiting") return dialogById("options-dialog").close();
    setText(byId("room-title"), title(scene, game.name));
    fill(byId("room-facts"), ...facts(race, game, this.bandNames).map((fact) => fact && badge(fact)));
    byId("room-last-call").hidden = !hasLastCall(race);
    setText(byId("room-rated"), ratedNote(race));
    const warning = byId("room-warning");
    setText(warning, warningFor(race));
    warning.hidden = !warning.textContent;

    const standing = byId("room-standing");
    setText(standing, me ? "" : (NOT_SEATED[statusOf(race.room, myId) ?? ""] ?? ""));
    standing.hidden = !standing.textContent;

    showInvite(scene);
    this.#showSeats(scene);
    showScoreboard(byId("room-score"), scene, race.room.members);
    this.#showActions(scene);
  }

  /** @param {Scene} scene */
  #showSeats(scene) {
    const { race } = scene;
    const vacancy = () => h("li", { class: "muted" }, h("span", { class: "avatar vacant" }), gettext("Open seat"));
    fill(
      byId("seats"),
      ...race.players.map((player) => this.#seat(player, scene)),
      ...Array.from({ length: race.seats - race.players.length }, vacancy),
    );
  }

  /** @param {Scene} scene */
  #showActions(scene) {
    const { race, me, myId } = scene;
    const vacant = hasOpenSeat(race);
    const hosting = isHosting(scene);
    const seeking = race.allows.pairing && vacant;
    const others = race.players.filter((player) => player !== me);
    const alone = !vacant && others.every(({ kind }) => kind !== "human");
    const maySit = !me && vacant && statusOf(race.room, myId) !== "removed";
    // With nobody to wait for, there is only the start.
    byId("room").classList.toggle("alone", alone && Boolean(me) && !race.allows.hosting);
    byId("seat-form").hidden = !me && !maySit;
    byId("join").hidden = !maySit;
    const ready = byId("ready");
    ready.hidden = !me || (seeking && me.ready);
    ready.classList.toggle("primary", !me?.ready);
    setText(ready, me?.ready ? gettext("Not ready after all") : alone ? gettext("Start") : gettext("I’m ready"));
    byId("edit-options").hidden = !hosting || !race.allows.hosting;
    byId("bot-offer").hidden = !hosting || !vacant || (seeking && !this.#waitedLong);

    const absent = others.filter(({ held, away }) => held || away);
    const start = byId("start");
    start.hidden =
      !hosting || race.allows.duel || !me || alone || absent.length === others.length || !(vacant || me.ready);
    start.classList.toggle("primary", Boolean(me?.ready) && others.every((player) => player.ready && !player.away));
    setText(
      start,
      absent.length
        ? gettext("Start without %(names)s", { names: namesOf(absent) })
        : gettext("Start with who is here"),
    );
    byId("leave").hidden = !me || !race.allows.leaving;

    byId("room-status").classList.toggle("loading", Boolean(me?.ready));
    setText(byId("room-status"), alone && me ? gettext("The clock starts when the cards appear.") : status(scene));
  }

  /** @param {Player} player @param {Scene} scene */
  #seat(player, scene) {
    const { race, me, connected } = scene;
    const owns = player.id === race.room.host;
    const roles = [
      player === me && gettext("you"),
      race.allows.hosting && (owns ? gettext("host") : player.id === race.host && gettext("standing in as host")),
      player !== me && (player.away || !connected.includes(player.id)) && gettext("away"),
    ].filter(Boolean);
    const removable = isHosting(scene) && race.allows.hosting && player !== me && !owns;
    const remove = h(
      "button",
      { class: "quiet icon-button", "aria-label": gettext("Remove %(name)s", { name: player.label }) },
      "✕",
    );
    onRequest(remove, async () => {
      const sure =
        player.kind !== "human" ||
        confirm(gettext("Remove %(name)s? They cannot come back to this room.", { name: player.label }));
      if (sure) await api("POST", `${this.route}/remove`, { player: player.id });
    });
    return h(
      "li",
      {},
      h("span", { class: "avatar", "aria-hidden": "true" }, [...player.label][0]?.toUpperCase()),
      h(
        "span",
        { class: "grow" },
        h("b", {}, h("bdi", {}, player.label)),
        " ",
        h("span", { class: "muted small" }, roles.join(" · ")),
      ),
      player.par_ms !== null && this.#par(player, scene),
      player.ready ? badge(gettext("Ready"), "good") : badge(gettext("Not ready")),
      removable && remove,
    );
  }

  /** @param {Player} player @param {Scene} scene */
  #par(player, scene) {
    const time = formatTime(player.par_ms ?? 0);
    if (!isHosting(scene) || !scene.race.allows.options) return badge(gettext("usually %(time)s", { time }));
    const button = h("button", { class: "small" }, gettext("usually %(time)s", { time }));
    onRequest(button, async () => {
      const question = gettext(
        "The usual time of %(name)s, as minutes:seconds. Leave it empty to go by their last wins.",
        { name: player.label },
      );
      const typed = prompt(question, time)?.trim();
      if (typed === undefined) return;
      const [, minutes, seconds = 0] = /^(\d+)(?:[:.,' ]\s*([0-5]?\d))?$/.exec(typed) ?? [];
      if (typed && !minutes) throw new ApiError("invalid", gettext("Write it as minutes and seconds, such as 4:30."));
      await api("POST", `${this.route}/par`, {
        player: player.id,
        par_ms: typed ? (Number(minutes) * 60 + Number(seconds)) * 1000 : null,
      });
    });
    return button;
  }

  async #seekRival() {
    if (!this.#scene?.race.allows.pairing) return;
    const { race, me, myId } = this.#scene;
    const waits = me && race.status === "waiting" && hasOpenSeat(race);
    // A player who hid the page has lost their seat. When they come back, the search resumes.
    const isBack = !me && this.#wasSeated && !document.hidden && statusOf(race.room, myId) === "out";
    if (!waits && !isBack) return;
    // A failed poll needs no message: the next one follows, and the page says when it is offline.
    const found = await api("POST", "quick", { game: race.game, last_call_s: race.last_call_s }).catch(() => race);
    if (found.code !== race.code) location.replace(`/r/${found.code}`);
  }
}

/** @param {Scene} scene */
const isHosting = ({ race, myId }) => myId !== null && (myId === race.host || myId === race.room.host);

/** What the room is waiting for. @param {Scene} scene */
function status(scene) {
  const { race, me } = scene;
  const vacant = hasOpenSeat(race);
  if (!me) return vacant ? "" : gettext("Every seat is taken. Stay to watch, or for a seat to come free.");
  if (race.allows.pairing && vacant) return gettext("Looking for a rival… Keep this page in view.");
  const unready = race.players.filter(({ ready }) => !ready);
  const away = race.players.filter((player) => player.away && player !== me);
  if (!me.ready && race.allows.duel) return gettext("The race starts when you are both ready.");
  if (!me.ready) return gettext("The race starts when every seat is taken and ready, or when the host starts it.");
  if (unready.length) return gettext("Waiting for %(names)s…", { names: namesOf(unready) });
  if (away.length) return gettext("Waiting for %(names)s to come back to the page…", { names: namesOf(away) });
  return isHosting(scene)
    ? gettext("Waiting for the open seats to fill…")
    : gettext("Waiting for the open seats to fill, or for the host to start…");
}

/** @param {Scene} scene @param {string} game */
function title({ race, me }, game) {
  const host = race.players.find(({ id }) => id === race.host);
  if (race.day) return gettext("%(game)s: the daily of %(day)s", { game, day: dayName(race.day) });
  if (race.allows.pairing || race.allows.recorded) return gettext("Race now: %(game)s", { game });
  if (race.allows.duel) return gettext("Your match at %(game)s", { game });
  if (race.room.round > 1) return gettext("%(game)s, round %(round)s", { game, round: race.room.round });
  if (!me && host && hasOpenSeat(race))
    return gettext("%(name)s invites you to race at %(game)s", { name: host.label, game });
  return race.seats === 1 ? gettext("%(game)s, alone", { game }) : gettext("A race at %(game)s", { game });
}

/** The race's settings, leaving out the usual ones. @param {Race} race @param {RulesData} game
 * @param {Record<string, string>} bandNames */
const facts = (race, game, bandNames) => [
  seriesName(race),
  race.secret || race.day ? "" : dealName(race),
  bandNames[race.difficulty ?? ""],
  ...termsOf(race, game.autoplay_lead >= 0).filter((term) => term !== gettext("Autoplay") && term !== gettext("Undo")),
];

/** @param {Race} race */
function warningFor(race) {
  if (race.open_boards) return gettext("Watchers can see everyone’s cards live.");
  if (race.secret) return "";
  if (race.verdict === "unwinnable")
    return gettext("This deal cannot be solved. You may still race it: whoever gets furthest wins.");
  return race.verdict === "unknown" ? gettext("This deal has not been proven winnable.") : "";
}

/** @param {Scene} scene */
function showInvite(scene) {
  const { race, me, watched } = scene;
  if (!byId("room-code").textContent) {
    setText(byId("room-code"), race.room.code);
    all("input", byId("invite"))[0].setAttribute("value", race.room.url);
    byId("room-qr").setAttribute("src", `/r/${race.room.code}/qr.svg`);
    all("button", byId("play-first"))[0].dataset.code = race.code;
  }
  byId("invite").hidden = !race.allows.hosting || (race.seats < 2 && !race.open_boards) || !(me || isHosting(scene));
  // The invite comes first on the page only until the first guest arrives.
  const isLater = race.players.length > 1 || !byId("room-past").hidden;
  if (isLater && !byId("invite").classList.contains("later")) scrollTo(0, 0); // the players have moved to the top
  byId("invite").classList.toggle("later", isLater);
  const isOpened = watched && hasOpenSeat(race) && isHosting(scene);
  setText(byId("link-opened"), isOpened ? gettext("Someone has opened the link, and may take a seat.") : "");
  const isNewAndEmpty = race.code === race.room.code && race.players.length === 1 && race.seats === 2;
  byId("play-first").hidden = !(isNewAndEmpty && race.secret && me && isHosting(scene));
  byId("local-only").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(new URL(race.url).hostname);
}
