import { ApiError, api } from "../lib/api.js";
import { all, byId, fill, h, pageData } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { hasOpenSeat, seriesName } from "../live/words.js";

/** @import {Race} from "../live/types.js" */

const REFRESH_MS = 4000;
const names = pageData("game-names");

/** @param {Race} race */
function row(race) {
  const open = race.status === "waiting" && hasOpenSeat(race);
  const facts = [
    names[race.game],
    race.status === "waiting" &&
      gettext("%(taken)s of %(seats)s seats", { taken: race.players.length, seats: race.seats }),
    seriesName(race),
    race.open_boards && gettext("Open cards"),
  ];
  const players = race.players.map(({ label }) => label).join(", ");
  return h(
    "li",
    {},
    h(
      "span",
      { class: "grow" },
      h("b", {}, players),
      h("br"),
      h("span", { class: "muted small" }, facts.filter(Boolean).join(" · ")),
    ),
    h(
      "a",
      { class: open ? "button primary" : "button", href: `/r/${race.room.code}` },
      open ? gettext("Join") : gettext("Watch"),
    ),
  );
}

/** @param {{game: string, waiting: number}} seekers */
function seekersRow({ game, waiting }) {
  const text = ngettext(
    "%(count)s player is looking for a rival",
    "%(count)s players are looking for a rival",
    waiting,
  );
  return h(
    "li",
    {},
    h("span", { class: "grow" }, h("b", {}, text), h("br"), h("span", { class: "muted small" }, names[game])),
    h("button", { class: "primary", "data-start": "quick", "data-game": game }, gettext("Race now")),
  );
}

/** @param {string} id @param {HTMLElement[]} rows */
function showList(id, rows) {
  const list = h("ul", {}, ...rows);
  // Left alone when nothing changed, so that focus stays put.
  if (list.innerHTML !== byId(id).innerHTML) fill(byId(id), ...list.children);
  byId(`${id}-empty`).hidden = rows.length > 0;
}

async function refresh() {
  const problem = byId("lobby-problem");
  try {
    const [lobby, seekers] = await Promise.all([api("GET", "lobby?limit=100"), api("GET", "quick")]);
    /** @type {Race[]} */
    const races = lobby.items;
    const rooms = races.filter((race) => race.status === "waiting");
    showList("waiting", [...seekers.items.map(seekersRow), ...rooms.map(row)]);
    showList("running", races.filter((race) => !rooms.includes(race)).map(row));
    problem.hidden = true;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    problem.textContent = error.message;
    problem.hidden = false;
  }
  for (const spinner of all("[data-loading]")) spinner.remove();
}

refresh();
setInterval(() => document.hidden || refresh(), REFRESH_MS);
