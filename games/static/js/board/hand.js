/** The player's hand: which cards are picked up, and what putting them down does. Pointer and keyboard share it. */

import { afterFrame } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { announce, toast } from "../lib/notices.js";
import { preferences } from "../lib/preferences.js";
import { playSound } from "../lib/sound.js";
import { DRAW, HOME, STOCK, WASTE, cardsAt, idOf, isCell, isFoundation } from "./cards.js";
import { cardName, describeEntry, describeTargets, describeTurned } from "./speech.js";

/** @import {Game} from "./game.js" */
/** @import {BoardView} from "./view.js" */

const COVERED = gettext("That card is covered");

export class Hand {
  /** The game being played; null locks the board. @type {Game | null} */ game = null;
  /** @type {string | null} */ source = null;
  /** The card that was touched, which any move must carry. Keys name only a place. @type {string | null} */ card =
    null;
  /** @type {string[]} */ targets = [];
  /** No card can arrive just now, so nothing waits for one. */ offline = false;
  /** @type {(() => void)[]} */ #waiting = [];

  /** @param {BoardView} view @param {(entry: string) => void} onPlayed called once an entry is in the game's log */
  constructor(view, onPlayed) {
    this.view = view;
    this.onPlayed = onPlayed;
  }

  /** @param {Game | null} game */
  setGame(game) {
    if (game === this.game) return;
    this.drop();
    this.view.hint(null);
    this.game = game;
    this.#waiting = [];
  }

  get playsOnOneTap() {
    return preferences.oneTap === "auto" ? this.view.rules.data.one_tap : preferences.oneTap === "on";
  }

  /** Act on a tap or a key now or, if the last move awaits a card, once that has come. @param {() => void} action */
  whenReady(action) {
    this.#waiting.push(action);
    this.resume();
  }

  resume() {
    while (this.#waiting.length && (this.offline || !this.game?.awaitsCard)) this.#waiting.shift()?.();
  }

  /** Whether a card lies under others that it cannot move with. @param {string} place @param {string | null} card */
  isCovered(place, card) {
    const { game } = this;
    if (!game || !card || place === HOME || place === STOCK) return false;
    // The table may still know a face-down card by the name that it had before its face arrived.
    const isIt = (/** @type {string} */ each) => idOf(each) === idOf(card);
    return cardsAt(game.position, place).some(isIt) && !game.rules.movableRun(game.position, place).some(isIt);
  }

  /** Pick up the cards that can move from a place.
   * @param {string} place @param {{quiet?: boolean, card?: string | null}} [options] @returns {string[]} */
  pick(place, { quiet = false, card = null } = {}) {
    if (this.isCovered(place, card)) {
      this.#refuse(COVERED);
      return [];
    }
    const { game } = this;
    const run = game && place !== HOME ? game.rules.movableRun(game.position, place) : [];
    // Where the card that is touched says how many move, only those light up.
    const cards = card && game?.rules.data.splits_runs ? run.slice(Math.max(0, run.indexOf(card))) : run;
    if (!game || !cards.length) {
      this.drop();
      return [];
    }
    this.source = place;
    this.card = card;
    this.view.deck.hurry(place);
    this.view.deck.lift(cards);
    this.targets = game.targets(place, card);
    this.view.mark("chosen", { cards, targets: this.targets });
    if (!quiet) {
      const values = { cards: cards.map(cardName).join(", "), places: describeTargets(this.targets) };
      const text = this.targets.length
        ? gettext("%(cards)s: can go to %(places)s", values)
        : gettext("%(cards)s: no move", values);
      afterFrame(() => announce(text));
    }
    return cards;
  }

  drop() {
    this.source = this.card = null;
    this.targets = [];
    this.view.mark("chosen", {});
    this.view.mark("aimed", {});
    this.view.release();
  }

  /** A tap or a key on a place: the first picks up, the second puts down.
   * @param {string} place @param {string | null} card the card that was tapped */
  choose(place, card = null) {
    const { source, game } = this;
    if (place === STOCK) return void this.play(DRAW);
    if (isFoundation(place) && source && !isFoundation(source)) return void this.put(HOME);
    if (place === HOME && game?.rules.data.leaves_home && (!source || isFoundation(source)))
      return this.#pickFromHome(game);
    if (source === place && (!card || !this.card || card === this.card)) return this.drop();
    const holdsCards = game && place !== HOME && cardsAt(game.position, place).length > 0;
    const changedMind = card && holdsCards && !this.targets.includes(place) && !this.isCovered(place, card);
    if (!source || source === place || changedMind) this.pick(place, { card });
    // After a refused key the player most likely wants that place's card.
    else if (!this.put(place) && holdsCards && !card) this.pick(place, { quiet: true });
  }

  /** Put down what is picked up, or say why it cannot go there. @param {string} target */
  put(target) {
    const { game, source, card } = this;
    if (!game || !source) return false;
    if (target === STOCK || target === WASTE) {
      this.#refuse(gettext("Cards cannot be put there"));
      return false;
    }
    const exact = game.rules.data.splits_runs || this.targets.includes(target);
    if (!card || exact || card === cardsAt(game.position, source).at(-1))
      return this.play(game.moveFor(source, target, card));
    // The rules would move, or speak of, a card further down the run.
    if (target === HOME) this.#refuse(COVERED);
    else if (isCell(target)) this.#refuse(game.rules.data.refusals.cell_taken);
    else this.#refuse(game.rules.objection(card, cardsAt(game.position, target).at(-1)) ?? COVERED);
    return false;
  }

  /** Send a card home, or to the best free place. @param {string} place @param {string | null} card */
  send(place, card = null) {
    if (place === STOCK) return void this.play(DRAW);
    if (!this.game || place === HOME || !cardsAt(this.game.position, place).length) return;
    const target = this.game.bestTarget(place, card);
    if (target) this.play(this.game.moveFor(place, target, card));
    else this.#refuse(this.isCovered(place, card) ? COVERED : this.#whyStuck(this.game, place, card));
  }

  /** For keys: hold one card fewer of the run, and after the last the whole run again. */
  holdFewer() {
    const { game, source } = this;
    if (!game || !source || !game.rules.data.splits_runs) return;
    const run = game.rules.movableRun(game.position, source);
    this.pick(source, { card: run[(run.indexOf(this.card ?? run[0]) + 1) % run.length] });
  }

  /** Play a move, `undo` or `restart`, and draw it at once. @param {string} entry */
  play(entry) {
    if (!this.game) return false;
    const before = this.game.position;
    const outcome = this.game.play(entry);
    if ("refusal" in outcome) {
      this.#refuse(outcome.refusal);
      return false;
    }
    this.view.deck.letGo();
    this.view.show(outcome.position, outcome);
    this.view.hint(null);
    this.drop();
    afterFrame(() => {
      playSound(entry.endsWith(`-${HOME}`) || outcome.followers.length ? "home" : "move");
      announce([describeEntry(entry, outcome), describeTurned(before, outcome.position)].filter(Boolean).join(". "));
    });
    this.onPlayed(entry);
    return true;
  }

  /** For keys: pick up the next card that can leave home. @param {Game} game */
  #pickFromHome(game) {
    const sources = game.rules
      .openFoundations(game.position, game.autoplay)
      .filter((each) => game.targets(each).length);
    const next = sources[sources.indexOf(this.source ?? "") + 1];
    if (next) this.pick(next);
    else this.drop();
  }

  /** @param {Game} game @param {string} place @param {string | null} card */
  #whyStuck({ rules, position }, place, card) {
    const cards = cardsAt(position, place);
    const count = card ? cards.length - cards.indexOf(card) : 1;
    const fits = position.piles.findIndex((pile) => card && count > 1 && !rules.objection(card, pile.at(-1)));
    const tried = fits >= 0 && rules.data.splits_runs && rules.play(position, `${place}-${fits + 1}:${count}`, false);
    // A run that would fit but for its length is told how many can move.
    return tried && "refusal" in tried && place !== String(fits + 1)
      ? tried.refusal
      : gettext("That card has nowhere to go");
  }

  /** @param {string} reason */
  #refuse(reason) {
    this.drop();
    playSound("refuse");
    toast(reason);
  }
}
