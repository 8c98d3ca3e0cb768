"""Where a race was decided. Pure."""

from collections.abc import Sequence
from typing import Literal

from typing_extensions import TypedDict

from games.replays.file import ReplayPlayer
from games.replays.marks import Mark


class TurningPoint(TypedDict):
    # lost: the runner-up's losing move. undone: one that took longer to take back than the winning margin.
    # lead: the winner took the lead for good. throughout: nobody else ever led. finish: the winner came from behind.
    # stopped: the leader resigned or was blocked, and left the winner to race alone.
    kind: Literal["lost", "undone", "lead", "throughout", "finish", "stopped"]
    winner: int
    player: int  # whose board it was on
    seq: int
    time_ms: int
    cost_ms: int


def turning_point(
    players: Sequence[ReplayPlayer], marks: Sequence[Sequence[Mark]], leads: Sequence[tuple[int, int]]
) -> TurningPoint | None:
    """`leads` are the times and players of the lead changes.

    A race has no turning point if it had a handicap, was tied, or was not solved.
    """
    order = sorted(range(len(players)), key=lambda index: players[index].place)
    if len(order) < 2 or players[0].par_ms or players[order[0]].result != "won" or players[order[1]].place == 1:
        return None
    winner, second = order[:2]
    times, won_ms = players[second].times_ms, players[winner].times_ms[-1]
    for mark in sorted(marks[second], key=lambda mark: mark["until_seq"] is not None):
        if mark["kind"] != "lost" or mark["time_ms"] > won_ms:
            continue
        point = TurningPoint(
            kind="lost", winner=winner, player=second, seq=mark["seq"], time_ms=mark["time_ms"], cost_ms=0
        )
        if mark["until_seq"] is None:
            return point
        cost_ms = times[mark["until_seq"] - 1] - mark["time_ms"]
        if players[second].result == "won" and cost_ms > times[-1] - won_ms:
            return {**point, "kind": "undone", "cost_ms": cost_ms}
    leads = [(time_ms, player) for time_ms, player in leads if time_ms < won_ms]
    holds = bool(leads) and leads[-1][1] == winner
    time_ms = leads[-1][0] if holds else won_ms
    ahead = next((player for _time, player in reversed(leads) if player != winner), None)
    alone_from_ms = max(_stopped_at(rival, won_ms) for rival in players if rival is not players[winner])
    if ahead is not None and _stopped_at(players[ahead], won_ms) == alone_from_ms < time_ms:
        seq = len(players[ahead].moves)
        return TurningPoint(kind="stopped", winner=winner, player=ahead, seq=seq, time_ms=alone_from_ms, cost_ms=0)
    seq = sum(each <= time_ms for each in players[winner].times_ms)
    point = TurningPoint(kind="finish", winner=winner, player=winner, seq=seq, time_ms=time_ms, cost_ms=0)
    return {**point, "kind": "lead" if len(leads) > 1 else "throughout"} if holds else point


def runner_up(players: Sequence[ReplayPlayer]) -> int:
    return sorted(range(len(players)), key=lambda index: players[index].place)[1]


def _stopped_at(player: ReplayPlayer, otherwise_ms: int) -> int:
    gave_up = player.result in ("resigned", "blocked")
    return player.ended_ms if gave_up and player.ended_ms is not None else otherwise_ms
