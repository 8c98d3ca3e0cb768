"""Holds a replay to the rules. Needs no Django."""

from itertools import pairwise

from games.races.places import Outcome, places
from games.replays.file import Replay, ReplayError, ReplayPlayer
from games.rules import IllegalLogError

_ENDINGS = {"won": "win the game", "blocked": "end blocked with undo off", None: "leave the game still in play"}


def check_replay(replay: Replay) -> None:
    """Raise ReplayError at the first move, time, result or place that cannot be right."""
    outcomes = []
    for number, player in enumerate(replay.players, 1):
        try:
            outcomes.append(_check_run(replay, player))
        except (ReplayError, IllegalLogError) as error:
            raise ReplayError(f"{_label(number, player)}: {error}.") from None
    if any(player.result == "resigned" and player.ended_ms is None for player in replay.players):
        # Nothing says who resigned first, so the stated order among them stands.
        outcomes = [
            outcome._replace(ended_ms=-player.place) if outcome.result == "resigned" else outcome
            for outcome, player in zip(outcomes, replay.players, strict=True)
        ]
    for number, (player, place) in enumerate(zip(replay.players, places(outcomes), strict=True), 1):
        if player.place != place:
            raise ReplayError(
                f"{_label(number, player)}: the place is {player.place}, but the results make it {place}."
            )


def printable(name: str) -> str:
    """A name that cannot steer a terminal."""
    return "".join(char if char.isprintable() or char in "\u200c\u200d" else "\ufffd" for char in name)


def _label(number: int, player: ReplayPlayer) -> str:
    return f"Player {number} ({printable(player.name)})"


def _check_run(replay: Replay, player: ReplayPlayer) -> Outcome:
    game = replay.new_game()
    game.replay(player.moves)
    _check_times(replay, player)
    if game.result != (player.result if player.result in ("won", "blocked") else None):
        raise ReplayError(f"the result is {player.result}, but the moves {_ENDINGS[game.result]}")
    last_ms = player.times_ms[-1] if player.times_ms else 0
    if player.ended_ms is not None and (player.ended_ms != last_ms if game.result else player.ended_ms < last_ms):
        raise ReplayError(f"the game ends at {player.ended_ms} ms, but its last move is at {last_ms} ms")
    return Outcome(player.result, last_ms if player.ended_ms is None else player.ended_ms, game.position.home)


def _check_times(replay: Replay, player: ReplayPlayer) -> None:
    if len(player.times_ms) != len(player.moves):
        raise ReplayError(f"there are {len(player.moves)} moves but {len(player.times_ms)} times")
    for number, (earlier, later) in enumerate(pairwise([0, *player.times_ms]), 1):
        if later < earlier:
            raise ReplayError(f"move {number} is at {later} ms, before the move that it follows at {earlier} ms")
        if replay.time_limit_s and later > replay.time_limit_s * 1000:
            raise ReplayError(f"move {number} is at {later} ms, after the time limit")
