"""The moves of a run that lost the deal or wasted several moves. Runs in a solver process."""

import time
from collections.abc import Iterator, Sequence
from typing import Literal

from typing_extensions import TypedDict

from games import solver
from games.replays.file import Replay, ReplayPlayer
from games.rules import RESTART, UNDO
from games.solver.detours import find_detours

SEARCH_LIMIT = 5000
_LONGEST_LINE = 600  # longer ones are not searched for detours


class Mark(TypedDict):
    kind: Literal["lost", "wasted"]
    seq: int
    time_ms: int
    until_seq: int | None  # the entry that took a losing move back, or the last of a detour
    wasted: int  # how many moves the shorter way saves
    better: list[str]  # from the position before the move: a winning line, or the shorter way


def mark_of_loss(seq: int, time_ms: int, winning_line: Sequence[str], until_seq: int | None = None) -> Mark:
    return Mark(kind="lost", seq=seq, time_ms=time_ms, until_seq=until_seq, wasted=0, better=list(winning_line))


def wasted_moves(replay: Replay, player: ReplayPlayer, lost_at: int | None) -> Iterator[Mark]:
    """Detours among the moves that were not undone, up to where the deal was lost."""
    seqs = [seq for seq in solver.standing_seqs(player.moves) if lost_at is None or seq < lost_at][:_LONGEST_LINE]
    game, line = replay.new_game(), [player.moves[seq - 1] for seq in seqs]
    for detour in find_detours(game.variant, game.start, line, autoplay=replay.autoplay):
        seq, last = seqs[detour.first], seqs[detour.end - 1]
        time_ms, better = player.times_ms[seq - 1], list(detour.shortcut)
        yield Mark(kind="wasted", seq=seq, time_ms=time_ms, until_seq=last, wasted=detour.wasted, better=better)


def losses_taken_back(replay: Replay, player: ReplayPlayer, lost_at: int | None, deadline: float) -> Iterator[Mark]:
    """Losing moves that the player later undid. Raises TimeoutError at the deadline."""
    game, log = replay.new_game(), player.moves
    known = {lost_at}
    for length in range(1, len(log)):
        if log[length] not in (UNDO, RESTART) or log[length - 1] in (UNDO, RESTART):
            continue
        seqs = solver.standing_seqs(log[:length])
        if known.intersection(seqs):
            continue
        if time.monotonic() > deadline:
            raise TimeoutError
        found = solver.find_losing_move(
            game.variant, game.start, log[:length], autoplay=replay.autoplay, limit=SEARCH_LIMIT
        )
        if losing := found.losing_move:
            known.add(seq := seqs[losing.number - 1])
            yield mark_of_loss(seq, player.times_ms[seq - 1], losing.winning_line, _taken_back_at(log, seq))


def _taken_back_at(log: Sequence[str], seq: int) -> int | None:
    above = 0
    for later, entry in enumerate(log[seq:], seq + 1):
        above += -1 if entry == UNDO else 1
        if entry == RESTART or above < 0:
            return later
    return None
