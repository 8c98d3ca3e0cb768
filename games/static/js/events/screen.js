/** The big screen: an event for a room or a stream to watch. */

import { Rules } from "../board/rules.js";
import { byId, fill, h, pageData, setText } from "../lib/dom.js";
import { gettext, ngettext } from "../lib/i18n.js";
import { keepAwake } from "../lib/wake-lock.js";
import { Following } from "./following.js";
import { Ladder } from "./ladder.js";
import { Leaders } from "./leaders.js";
import { clockLine, dealTitle, hasScores, isBetweenDeals, runResult, score, winnerLine } from "./words.js";

/** @import {Frame} from "./types.js" */

const ROWS = 16;
const { code = "", game } = byId("screen").dataset;
const key = new URLSearchParams(location.search).get("key") ?? "";
const [lanes, scores] = [new Ladder(byId("screen-lanes")), new Ladder(byId("screen-score"))];
const leaders = new Leaders(new Rules(pageData("rules")), key ? { key } : undefined);
/** @type {Frame | undefined} */
let drawn;

/** @param {Frame} frame */
function draw(frame) {
  const { event, table, deal } = frame;
  if (event.game !== game) return location.reload();
  const [between, scored] = [isBetweenDeals(event), hasScores(frame)];
  const boards = !between && deal.rows.some(({ race, result }) => race && !result);
  keepAwake(event.status === "scheduled" || event.status === "running");
  setText(byId("screen-name"), event.name);
  byId("screen-invite").hidden = !(event.status === "scheduled" || (event.format === "window" && !between));
  byId("screen-boards").hidden = !boards;
  byId("screen-deal").hidden = !deal.count || event.format === "window" || event.status === "finished";
  byId("screen-table").hidden = !table.count || (!scored && !byId("screen-deal").hidden);
  byId("screen").classList.toggle("with-boards", boards);
  leaders.show(boards ? deal.rows : []);
  const podium = table.rows.filter(({ id }) => event.podium.includes(id)).slice(0, 5);
  byId("screen-podium").hidden = !podium.length;
  fill(
    byId("screen-steps"),
    ...podium.map(({ rank, label }) =>
      h("li", { class: `step-${rank}` }, h("bdi", {}, label), h("span", {}, `${rank}`)),
    ),
  );

  const racing = ngettext("%(count)s still racing", "%(count)s still racing", deal.racing);
  setText(byId("screen-deal-title"), `${dealTitle(event, deal.number)}${deal.racing ? ` · ${racing}` : ""}`);
  const rows = boards && scored ? ROWS / 2 - 2 : ROWS;
  lanes.show(
    deal.rows.slice(0, rows).map((row) => ({
      ...row,
      figure: runResult(row),
      share: row.progress / 100,
      faded: Boolean(row.result) && row.time_ms === null,
    })),
  );
  const entered = ngettext("%(count)s player", "%(count)s players", table.count);
  setText(byId("screen-table-title"), scored ? gettext("Standings") : entered);
  const most = Math.max(1, ...table.rows.map(({ points }) => points));
  scores.show(
    table.rows.slice(0, rows).map((row) => ({
      ...row,
      place: scored ? row.rank : "",
      figure: scored ? score(event, row) : "",
      share: row.points / most,
      faded: row.out_after !== null,
    })),
  );
}

const following = new Following(code, { view: "screen", key }, (frame, now) => {
  const line =
    frame.event.status === "finished"
      ? winnerLine({ ...frame, you: { ...frame.you, id: null } })
      : clockLine(frame.event, now);
  setText(byId("screen-clock"), following.trouble || line);
  if (following.connection.refusal) for (const part of byId("screen").querySelectorAll("section")) part.hidden = true;
  if (frame !== drawn) draw((drawn = frame));
});

byId("fullscreen").hidden = !document.fullscreenEnabled;
byId("fullscreen").addEventListener("click", () => byId("screen").requestFullscreen());
