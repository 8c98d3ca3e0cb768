// Plays a seeded mix of meant moves, stray touches and late cards on a real board, and gives what went wrong.
export default async ([rules, deal, seed, oneTap]) => {
  const site = document.querySelector("script[src$='site.js']").src;
  const modules = ["rules", "game", "hand", "view", "pointer", "cards", "../lib/preferences"];
  const parts = await Promise.all(modules.map((name) => import(new URL(`board/${name}.js`, site))));
  const { Rules, Game, Hand, BoardView, listenToPointer, cardsAt, idOf, isUnknown, partsOf, setPreference } =
    Object.assign({}, ...parts);
  setPreference("oneTap", oneTap ? "on" : "off");

  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const between = (low, high) => low + random() * (high - low);
  const oneOf = (choices) => choices[Math.floor(random() * choices.length)];

  const arrived = new Set();
  const knownDeal = () => {
    let id = 0;
    const show = (card, isDown) => (arrived.has(String(id++)) || !isDown ? card : "??");
    return { ...deal, piles: deal.piles.map((pile, slot) => pile.map((card, i) => show(card, i < deal.down?.[slot]))) };
  };
  const board = document.body.appendChild(document.createElement("div"));
  Object.assign(board.style, { position: "fixed", left: 0, top: 0, width: "800px", height: "1600px" });
  const game = new Game(new Rules(rules), knownDeal());
  const view = new BoardView(board, game.rules, { interactive: true });
  const [faults, toast, counts] = [[], document.getElementById("toast"), { played: 0, late: 0, stray: 0 }];
  /** The moves that were meant and are not yet made. No target means any. */
  let meant = [];
  const hand = new Hand(view, (entry) => {
    const [source, target] = partsOf(entry);
    const carries = (card) => entry === "draw" || game.last.cards.map(idOf).includes(idOf(card));
    const index = meant.findIndex((it) => it.source === source && (it.target ?? target) === target && carries(it.card));
    if (index < 0) faults.push(`nobody meant ${entry}`);
    else meant.splice(index, 1);
    counts.played++;
  });
  listenToPointer(hand);
  view.show(game.position);
  hand.setGame(game);

  let [now, landings] = [0, 0];
  const fingers = new Set();
  function fire(type, id, { x, y }, after = between(5, 30)) {
    const isPrimary = type === "down" && !fingers.size;
    landings += type === "down";
    if (type === "down") fingers.add(id);
    else if (type !== "move") fingers.delete(id);
    const event = new PointerEvent(`pointer${type}`, {
      bubbles: true,
      pointerId: id,
      isPrimary,
      clientX: x,
      clientY: y,
    });
    Object.defineProperty(event, "timeStamp", { value: (now += after) });
    board.dispatchEvent(event);
  }
  const shifted = ({ x, y }, across, down = 0) => ({ x: x + across, y: y + down });
  const pointOf = (place, card) => shifted(view.deck.spots.get(card) ?? view.layout.places[place], 30, 9);
  const freeCardOf = (place) => pointOf(place, place === "h" ? null : cardsAt(game.position, place).at(-1));
  const tap = (point, after) => {
    const end = shifted(point, between(-12, 12));
    fire("down", 1, point, after);
    fire("move", 1, end);
    fire("up", 1, end);
  };

  function deliverCard() {
    for (const pile of game.position.piles) if (isUnknown(pile.at(-1) ?? "")) arrived.add(idOf(pile.at(-1)));
    game.learn(knownDeal());
    view.show(game.position);
    hand.resume();
  }

  function meanMove() {
    const move = oneOf(game.rules.legalMoves(game.position, true));
    if (!move || /^h/.test(move)) return;
    if (move === "draw") {
      if (meant.some(({ source }) => source === "draw")) return;
      meant.push({ source: "draw" });
      tap(freeCardOf("stock"));
      if (!game.rules.hasWaste && random() < 0.5) tap(pointOf("stock"), between(50, 380));
      return;
    }
    const [[source, target], [card]] = [partsOf(move), game.rules.carried(game.position, move)];
    if (isUnknown(card)) return;
    const [from, to] = [pointOf(source, card), freeCardOf(target)];
    const way = oneOf(oneTap ? ["drag", "tap"] : ["drag", "two taps", "two thumbs"]);
    meant.push({ source, card, target: way === "tap" ? undefined : target });
    if (way === "tap") {
      const moves = game.log.length;
      tap(from);
      if (game.log.length > moves && random() < 0.5) tap(from, between(50, 380));
    } else if (way === "two taps") {
      tap(from);
      tap(to, 150);
    } else if (way === "two thumbs") {
      fire("down", 1, from);
      fire("down", 2, to, 90);
      fire("up", 1, from);
      fire("up", 2, to);
    } else {
      fire("down", 1, from);
      fire("move", 1, shifted(from, 0, 40));
      if (game.awaitsCard && random() < 0.3) deliverCard();
      fire("move", 1, to);
      fire("up", 1, to);
    }
  }

  const places = Object.keys(view.layout.places);
  function besideARestingThumb(play) {
    const thumb = freeCardOf(oneOf(places));
    fire("down", 3, thumb);
    now += 1000;
    fire("move", 3, shifted(thumb, 3));
    const landed = landings;
    play();
    fire(landings > landed ? "up" : "cancel", 3, thumb);
  }

  const STRAYS = {
    pinch(one, other) {
      fire("down", 1, one);
      if (random() < 0.5) fire("move", 1, shifted(one, 25));
      fire("down", 2, other, between(0, 300));
      const ends = [
        [1, freeCardOf(oneOf(places))],
        [2, shifted(other, -40, 20)],
      ];
      for (const [id, end] of ends) fire("move", id, end);
      for (const [id, end] of random() < 0.5 ? ends : ends.toReversed()) fire("up", id, end);
    },
    twoFingerTap(one, other) {
      fire("down", 1, one);
      fire("down", 2, other);
      fire("up", 1, one);
      fire("up", 2, other);
    },
    cancelled(one, other) {
      fire("down", 1, one);
      fire("move", 1, other);
      fire("cancel", 1, other);
    },
    slideFromStock(_, other) {
      if (!rules.stock) return;
      const stock = freeCardOf("stock");
      fire("down", 1, stock);
      fire("move", 1, shifted(stock, 0, 250));
      fire("up", 1, oneOf([stock, other]));
    },
    felt(_, other) {
      const { x, y, height } = view.layout.places[String(Math.ceil(between(0, deal.piles.length)))];
      const felt = { x: x + 30, y: y + height - 5 };
      fire("down", 1, felt);
      fire("up", 1, oneOf([felt, other]));
    },
  };

  for (let step = 0; step < 150 && !faults.length; step++) {
    now += 600;
    const [wasWaiting, roll] = [game.awaitsCard, random()];
    if (wasWaiting && roll < 0.3) deliverCard();
    else if (roll < 0.55) meanMove();
    else if (roll < 0.65) besideARestingThumb(meanMove);
    else {
      oneOf(Object.values(STRAYS))(freeCardOf(oneOf(places)), freeCardOf(oneOf(places)));
      counts.stray++;
    }
    if (game.awaitsCard) {
      counts.late += meant.length > 0;
      continue;
    }
    if (meant.length && !toast.textContent) faults.push(`nothing was said of ${JSON.stringify(meant)}`);
    if (view.deck.held.size) faults.push("cards hang in the air");
    if (hand.source && !toast.textContent) faults.push(`pile ${hand.source} was picked up`);
    hand.drop();
    meant = [];
    toast.replaceChildren();
  }
  hand.setGame(null);
  view.destroy();
  board.remove();
  return { faults, ...counts };
};
