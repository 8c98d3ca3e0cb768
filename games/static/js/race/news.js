/** Tells the player what has changed between two states, and nothing more. */

import { gettext } from "../lib/i18n.js";
import { announce, flagTab, toast } from "../lib/notices.js";
import { playSound } from "../lib/sound.js";
import { hideBanner, showBanner } from "../live/banner.js";
import { limitName, standing } from "../live/words.js";

/** @import {Race, Scene} from "../live/types.js" */

/** @param {Scene} before @param {Scene} after @param {() => void} resign */
export function reportNews(before, { race, me }, resign) {
  for (const player of race.players.filter((each) => each !== me)) {
    const earlier = before.race.players.find(({ id }) => id === player.id);
    const name = player.label;
    if (!earlier) {
      const text = gettext("%(name)s has joined", { name });
      playSound("arrive");
      announce(text);
      flagTab(text);
    } else if (player.result && !earlier.result && race.status === "running" && !me?.sure_of_first) {
      const values = { name, result: standing(player) };
      toast(
        player.result === "won"
          ? gettext("%(name)s finished in %(result)s", values)
          : gettext("%(name)s: %(result)s", values),
      );
    } else if (player.ready && !earlier.ready && race.status === "waiting") {
      if (me?.away) playSound("arrive");
      flagTab(gettext("%(name)s is ready", { name }));
    }
  }
  if (
    race.last_call_s &&
    race.last_call_ms !== null &&
    before.race.last_call_ms === null &&
    me &&
    !me.result &&
    !race.handicap
  ) {
    const winner = race.players.find(({ result }) => result === "won");
    const values = { name: winner?.label ?? "", time: limitName(race.last_call_s) };
    toast(
      winner
        ? gettext("%(name)s has finished. Last call: you have %(time)s to finish.", values)
        : gettext("Last call: you have %(time)s to finish.", values),
    );
  }
  if (me?.sure_of_first && !before.me?.sure_of_first && race.status === "running") offerToEnd(race, resign);
  if (before.me && !me && race.status === "countdown") toast(gettext("The race is starting without you"));
  if (race.next && !before.race.next && me) {
    playSound("arrive");
    announce(gettext("The next deal is waiting for you"));
    flagTab(gettext("The next deal is waiting for you"));
  }
  if (me?.result && !before.me?.result && me.result !== "won") playSound("finish");
  if (race.status === before.race.status) return;
  if (race.status === "waiting" && me && !me.away) toast(gettext("The countdown stopped: a player left the page."));
  if (race.status === "countdown") flagTab(gettext("The race is starting"));
  if (race.status === "finished" && before.me?.result) announce(gettext("The race is over"));
  if (race.status === "running") {
    playSound("go");
    announce(gettext("Go!"));
  }
}

/** @param {Race} race @param {() => void} resign */
function offerToEnd(race, resign) {
  const text = race.players.some(({ seq }) => seq)
    ? gettext("Everyone else has resigned, so first place is yours.")
    : gettext("Everyone else has resigned. Move a card, and first place is yours.");
  const reward = race.rated ? gettext("Play on to earn rating.") : "";
  showBanner(
    `${text} ${reward}`.trim(),
    [
      [gettext("Play on"), hideBanner],
      [gettext("End the race"), resign],
    ],
    { atTop: true },
  );
}
