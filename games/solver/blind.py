"""Models of players who cannot see face-down cards. They are shown only what they have turned up, and never undo."""

from heapq import heappop, heappush
from random import Random
from typing import NamedTuple

from games.rules import Position, Seen, Variant, masked
from games.solver.layout import TALON, Action, Layout
from games.solver.lines import play_action
from games.solver.prospects import Prospects, prospects_for
from games.solver.stage_search import Path, actions_of


class Temperament(NamedTuple):
    foresight: int  # how many positions it thinks through before it moves
    persistence: int  # how many it thinks through while it has found no gain
    whim: float  # how far it may misjudge a plan, as a share of `Weights.whim`


CARELESS = Temperament(foresight=1, persistence=1, whim=1)
CAREFUL = Temperament(foresight=14, persistence=50, whim=0.1)
PATIENCE = 500  # log entries before giving up
TRIES, FAIR_WINS = 5, 2  # a deal is fair if the careful player wins this many of its tries


class BlindGame(NamedTuple):
    line: tuple[str, ...]
    end: Position


def play_blind(variant: Variant, position: Position, player: Temperament, seed: int) -> BlindGame:
    """Play with autoplay on. The same position and seed always give the same game."""
    prospects, dice = prospects_for(variant, position, autoplay=True), Random(seed)
    line: list[str] = []
    undrawn, met = len(position.stock), set()
    while not position.won and len(line) < PATIENCE:
        undrawn = min(undrawn, len(position.stock))
        layout = prospects.rules.layout_of(masked(position, Seen(position.down, undrawn)))
        if layout in met:
            break
        met.add(layout)
        down = position.down
        for action in _plan(prospects, layout, player, dice) or (_draw(prospects, layout) if undrawn else []):
            position = play_action(variant, position, action, line, autoplay=True)
            if position.down != down or len(position.stock) < undrawn:
                break  # there is a new card to think about
    return BlindGame(tuple(line), position)


def careful_win(variant: Variant, position: Position, *, wins: int) -> tuple[str, ...]:
    """The careful player's first winning line, if it wins that many of its tries. Otherwise nothing."""
    lines: list[tuple[str, ...]] = []
    for seed in range(TRIES):
        if len(lines) == wins or len(lines) + TRIES - seed < wins:
            break
        game = play_blind(variant, position, CAREFUL, seed)
        if game.end.won:
            lines.append(game.line)
    return lines[0] if len(lines) == wins else ()


def _plan(prospects: Prospects, start: Layout, player: Temperament, dice: Random) -> list[Action]:
    """The actions that look best among those that gain something."""
    rules, weights = prospects.rules, prospects.weights
    frontier: list[tuple[int, int, Layout, int, Path]] = [(0, 0, start, 0, None)]
    seen: set[bytes] = set()
    best: Path = None
    best_score, order, now = float("inf"), 0, 0
    while frontier and len(seen) < (player.foresight if best else player.persistence):
        _, _, layout, spent, path = heappop(frontier)
        if path:
            layout = rules.play(layout, path[0])
            spent += weights.move + weights.draw * path[0][3]
        if (key := rules.key(layout)) in seen:
            continue
        seen.add(key)
        estimate, _, choices = prospects.of(layout)
        now = now if path else estimate
        for change, _, action in choices:
            if rules.deals_rows and action[0] == TALON:
                continue
            if estimate + change - weights.draw * action[3] < now:
                # Only `random()` is used: it is the one method whose sequence Python promises to keep.
                score = estimate + spent + change + player.whim * weights.whim * dice.random()
                if score < best_score:
                    best, best_score = (action, path), score
            order -= 1
            heappush(frontier, (estimate + spent + change, order, layout, spent, (action, path)))
    return actions_of(best)


def _draw(prospects: Prospects, layout: Layout) -> list[Action]:
    """A draw, after the least harmful moves that fill the empty piles if it needs them filled."""
    actions: list[Action] = []
    while prospects.rules.deals_rows:
        choices = sorted(prospects.of(layout)[2])
        if any(action[0] == TALON for _, _, action in choices):
            break
        filling = next((action for _, _, action in choices if _fills_pile(layout, action)), None)
        if filling is None:
            return []
        actions.append(filling)
        layout = prospects.rules.play(layout, filling)
    return [*actions, (TALON, TALON, 0, 1)]


def _fills_pile(layout: Layout, action: Action) -> bool:
    source, target, count, _ = action
    return target >= 0 and not layout[0][target] and (source < 0 or count < len(layout[0][source]))
