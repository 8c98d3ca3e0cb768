/** The player's hand: which cards are picked up, and what putting them down does. Pointer and keyboard share it. */

import { afterFrame } from "../lib/dom.js";
import { gettext } from "../lib/i18n.js";
import { announce, toast } from "../lib/notices.js";
import { preferences } from "../lib/preferences.js";
import { playSound } from "../lib/sound.js";
import { DRAW, HOME, STOCK, WASTE, cardsAt, idOf, isCell, isFoundation, isPile, isUnknown } from "./cards.js";
import { cardName, describeEntry, describeTargets, describeTurned } from "./speech.js";

/** @import {Game} from "./game.js" */
/** @import {RulesData} from "./rules.js" */
/** @import {BoardView, Hit} from "./view.js" */

const COVERED = gettext("That card is covered");

/** @param {RulesData} game */
export const playsOnOneTap = (game) => (preferences.oneTap === "auto" ? game.one_tap : preferences.oneTap === "on");

export class Hand {
  /** The game being played; null locks the board. @type {Game | null} */ game = null;
  /** @type {string | null} */ source = null;
  /** The card that was touched, which any move must carry. Keys name only a place. @type {string | null} */ card =
    null;
  /** @type {string[]} */ targets = [];
  /** While offline no card can arrive, so no action waits for one. */ offline = false;
  /** Actions that are queued until a turned-up card arrives, each with the cards that it concerns.
   * @type {{action: () => void, cards: string[]}[]} */
  #waiting = [];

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
    this.resume();
  }

  get playsOnOneTap() {
    return playsOnOneTap(this.view.rules.data);
  }

  /** The last move has turned up a card that is on its way. */
  get mustWait() {
    return !this.offline && Boolean(this.game?.awaitsCard);
  }

  /** Act on a gesture or a key now or, if a card is awaited, once that has come.
   * @param {() => void} action @param {string[]} cards marked for as long as it waits */
  whenReady(action, cards = []) {
    this.#waiting.push({ action, cards });
    this.resume();
  }

  /** @param {(() => void) | null} action */
  isLastInLine(action) {
    return this.#waiting.at(-1)?.action === action;
  }

  resume() {
    while (this.#waiting.length && !this.mustWait) this.#waiting.shift()?.action();
    this.view.mark("queued", { cards: this.#waiting.flatMap(({ cards }) => cards) });
  }

  /** Whether the touched card has left its place, or been turned up, since it was touched.
   * @param {Hit} hit */
  hasChanged({ place, card, down }) {
    if (!this.game || !card || place === HOME || place === STOCK) return false;
    const isThere = cardsAt(this.game.position, place).some((each) => idOf(each) === idOf(card));
    return !isThere || (down && !this.isCovered(place, card));
  }

  /** Why the card that was touched cannot be picked up, if it cannot. @param {Hit} hit */
  objectionTo(hit) {
    const { place, card, down } = hit;
    if (this.isCovered(place, card)) return COVERED;
    if (down || isUnknown(card ?? "")) return gettext("That card was still face down");
    return this.hasChanged(hit) ? gettext("That card has moved") : null;
  }

  /** Pick up just the card that was touched, or say why not. @param {Hit} hit */
  take(hit) {
    const objection = this.objectionTo(hit);
    if (objection) this.#refuse(objection);
    return !objection && this.pick(hit.place, { quiet: true, card: hit.card }).length > 0;
  }

  /** Put back cards that were dragged, and light up those that are picked up. */
  showHeld() {
    const { source, card } = this;
    this.drop();
    if (source) this.pick(source, { quiet: true, card });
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
    // In games where part of a run can move, only the touched card and those on it light up.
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
    const isAnother = card && holdsCards && !this.targets.includes(place) && !this.isCovered(place, card);
    // With more taps waiting, the next would put down a card that the player never saw picked up.
    const changedMind = isAnother && !this.#waiting.length;
    // The tap may have been meant as a move, so say why that move was not made.
    if (changedMind && source && source !== place && isPile(place) && card === cardsAt(game.position, place).at(-1))
      toast(this.#whyNot(game, source, place));
    if (!source || source === place || changedMind) this.pick(place, { card });
    // After a refused key the player most likely wants that place's card.
    else if (!this.put(place) && holdsCards && !card) this.pick(place, { quiet: true });
  }

  /** Put down what is picked up, or say why it cannot go there. @param {string} target */
  put(target) {
    const { game, source, card } = this;
    if (!game || !source) return false;
    if (this.targets.includes(target)) return this.play(game.moveFor(source, target, card));
    this.#refuse(this.#whyNot(game, source, target));
    return false;
  }

  /** Why what is picked up cannot go to a place that is not among its targets.
   * @param {Game} game @param {string} source @param {string} target */
  #whyNot(game, source, target) {
    const [{ rules, position }, { card }] = [game, this];
    if (target === STOCK || target === WASTE) return gettext("Cards cannot be put there");
    if (!card || rules.data.splits_runs || card === cardsAt(position, source).at(-1)) {
      const tried = rules.play(position, game.moveFor(source, target, card), game.autoplay);
      if ("refusal" in tried) return tried.refusal;
    }
    // The rules' own message could be about another card of the run than the touched one.
    if (target === HOME) return COVERED;
    if (isCell(target)) return rules.data.refusals.cell_taken;
    return (card && rules.objection(card, cardsAt(position, target).at(-1))) ?? COVERED;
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

  /** Play again the last move that was undone. */
  redo() {
    const move = this.game?.undone.at(-1);
    if (move) this.play(move);
    else this.#refuse(gettext("There is nothing to redo"));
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
    // If the run is only too long, the message says how many cards can move.
    return tried && "refusal" in tried && place !== String(fits + 1)
      ? tried.refusal
      : gettext("That card has nowhere to go");
  }

  /** @param {string} reason */
  #refuse(reason) {
    this.drop();
    playSound("refuse");
    // The queued actions assumed that this move would be played, so they are dropped.
    const dropped = this.#waiting.splice(0).length > 0;
    toast(dropped ? gettext("%(reason)s. Your later moves were not made.", { reason }) : reason);
  }
}
