/** Each player's progress, presence and reactions. */

import { byId, fill, h, setText } from "../lib/dom.js";
import { formatPlace, formatTime } from "../lib/format.js";
import { gettext } from "../lib/i18n.js";
import { endedRace, standing, timeToBeat } from "../live/words.js";

/** @import {Player, Race, Scene} from "../live/types.js" */

const BUBBLE_MS = 3500;

function makeLane() {
  const parts = { name: h("bdi"), mark: h("span"), score: h("span", { class: "score" }), bar: h("i") };
  // Stands in for the score where many players share a small screen.
  const brief = h("span", { class: "score brief", "aria-hidden": "true" });
  const dot = h("span", { class: "dot", role: "img" });
  return {
    ...parts,
    brief,
    dot,
    item: h(
      "li",
      { class: "lane" },
      dot,
      h("span", { class: "name" }, parts.name, parts.mark),
      parts.score,
      brief,
      h("span", { class: "track" }, parts.bar),
    ),
  };
}

/** With a handicap: the player's time to beat, or until there is one their par. @param {Race} race @param {Player} player */
function target(race, player) {
  if (!player.par_ms || player.result) return "";
  const time = timeToBeat(race, player);
  return time === null
    ? gettext("usually %(time)s", { time: formatTime(player.par_ms) })
    : gettext("beat %(time)s", { time: formatTime(time) });
}

export class Lanes {
  /** @type {Map<number, ReturnType<makeLane>>} */
  #lanes = new Map();

  /** @param {Scene} scene @param {Partial<Player>} [own] the player's figures as this page knows them */
  show({ race, me, connected }, own) {
    const players = race.players.toSorted((one, other) => (me?.rank ? 0 : Number(other === me) - Number(one === me)));
    if (String(players.map(({ id }) => id)) !== String([...this.#lanes.keys()])) {
      this.#lanes = new Map(players.map(({ id }) => [id, makeLane()]));
      fill(byId("lanes"), ...[...this.#lanes.values()].map(({ item }) => item));
    }
    for (const player of players) {
      const mine = player === me;
      this.#showLane(
        mine ? { ...player, ...own } : player,
        mine,
        connected.includes(player.id) || race.status === "finished",
        players.length > 1,
        target(race, player),
      );
    }
  }

  /** @param {number} id @param {string} text */
  say(id, text) {
    const bubble = h("span", { class: "bubble", "aria-hidden": "true" }, text);
    const item = this.#lanes.get(id)?.item;
    item?.querySelector(".bubble")?.remove();
    item?.append(bubble);
    setTimeout(() => bubble.remove(), BUBBLE_MS);
  }

  /** @param {Player} player @param {boolean} mine @param {boolean} present @param {boolean} hasRivals
   * @param {string} aim */
  #showLane(player, mine, present, hasRivals, aim) {
    const lane = this.#lanes.get(player.id);
    if (!lane) return;
    lane.item.classList.toggle("mine", mine);
    lane.item.classList.toggle("away", !present);
    const title = present ? gettext("Connected") : gettext("Not connected");
    if (lane.dot.title !== title) lane.dot.title = title;
    // A long name is cut short, but not the "(2)" that tells namesakes apart.
    const [, name, mark] = /^(.*?)( \(\d+\))?$/su.exec(player.label) ?? [];
    setText(lane.name, `${player.rank ? `${player.rank}. ` : ""}${mine ? gettext("You") : name}`);
    setText(lane.mark, mine ? "" : (mark ?? ""));
    const placed = hasRivals && (player.sure_of_first || ((player.result === "won" || player.outcome) && player.place));
    const place = placed ? formatPlace(player.place ?? 1) : "";
    // For a run that stopped without a win or a resignation, its progress stays in view.
    const byProgress =
      player.result === "blocked" || player.result === "timeout" || endedRace(player, player.outcome === "won");
    const parts = byProgress ? [place || standing(player), `${player.progress}%`] : [place, standing(player)];
    setText(lane.score, [...parts, aim].filter(Boolean).join(" · "));
    setText(lane.brief, place || (player.result === "resigned" ? "✕" : `${parts[1]}${byProgress ? " ✕" : ""}`));
    lane.bar.style.transform = `scaleX(${player.progress / 100})`;
  }
}
