"""The post-mortem: where a race was won and lost. Runs in a solver process, so it needs no Django."""

import time
from collections.abc import Callable, Sequence
from copy import deepcopy
from heapq import nlargest
from itertools import groupby

from typing_extensions import TypedDict

from games import solver
from games.common.waits import WAITS
from games.replays.file import Replay, ReplayPlayer
from games.replays.marks import Mark, losses_taken_back, mark_of_loss, wasted_moves
from games.replays.time_split import TimeSplit, split_time
from games.replays.turning_point import TurningPoint, runner_up, turning_point
from games.replays.verify import read_checked
from games.rules import Game, progress

# A study runs a dozen searches for each player. What this leaves undecided is reported as unknown.
SEARCH_LIMIT = 30_000
LEAD = 3  # points of progress, which wavers by one or two from move to move
_FILE_STUDY_S = 8  # someone is waiting for the answer
# The viewer gets these too, since it adds the pause before a run's end.
LISTED_THINKS, SHORTEST_THINK_MS = 3, 2000


class Think(TypedDict):
    seq: int  # the log entry that ended it
    from_ms: int
    duration_ms: int


class LosingMove(TypedDict):
    seq: int
    move: str
    time_ms: int
    winning_line: list[str]  # from the position before the move; its first move would have kept the game alive


class RunStudy(TypedDict):
    home: list[tuple[int, int]]  # a time and the cards home, at each change
    progress: list[tuple[int, int]]  # the same for progress, from 0 to 100
    thinks: list[Think]
    verdict: str  # of the position that the player stopped in
    losing_move: LosingMove | None
    marks: list[Mark]
    time_split: TimeSplit


class LeadChange(TypedDict):
    time_ms: int
    player: int  # an index into the players


class Study(TypedDict):
    players: list[RunStudy]
    lead_changes: list[LeadChange]
    verdict: str  # of the deal, under the race's autoplay setting
    solution: list[str]
    turning_point: TurningPoint | None
    all_marked: bool  # every move was looked at


def study_race(replay: Replay, known_line: Sequence[str] = ()) -> Study:
    """If `known_line` wins under the race's settings, it is used as the solution, which saves a search."""
    deadline = time.monotonic() + WAITS.job / 2  # well short of when its worker would be killed
    study, start = study_times(replay), replay.new_game()
    if known_line and solver.wins(start.variant, start.position, known_line, autoplay=replay.autoplay):
        solution = solver.Solution("winnable", tuple(known_line), 0)
    else:
        solution = solver.solve(start.variant, start.position, autoplay=replay.autoplay)
    won = any(player.result == "won" for player in replay.players)
    study["verdict"], study["solution"] = "winnable" if won else solution.verdict, list(solution.moves)
    for run, player in zip(study["players"], replay.players, strict=True):
        _find_losing_move(replay, player, run)
    study["all_marked"] = _mark_the_rest(replay, study, deadline)
    study["turning_point"] = turning_point_of(replay, study)
    return study


def _find_losing_move(replay: Replay, player: ReplayPlayer, run: RunStudy) -> None:
    if player.result == "won":
        return
    start = replay.new_game()
    found = solver.find_losing_move(
        start.variant, start.position, player.moves, autoplay=replay.autoplay, limit=SEARCH_LIMIT
    )
    run["verdict"] = found.verdict
    if losing := found.losing_move:
        seq = solver.standing_seqs(player.moves)[losing.number - 1]
        time_ms, line = player.times_ms[seq - 1], list(losing.winning_line)
        run["losing_move"] = {"seq": seq, "move": losing.move, "time_ms": time_ms, "winning_line": line}
        run["marks"].append(mark_of_loss(seq, time_ms, line))


def turning_point_of(replay: Replay, study: Study) -> TurningPoint | None:
    leads = [(change["time_ms"], change["player"]) for change in study["lead_changes"]]
    return turning_point(replay.players, [run["marks"] for run in study["players"]], leads)


def _mark_the_rest(replay: Replay, study: Study, deadline: float) -> bool:
    """Bots are left out: nobody learns from their moves."""
    runs = [
        (run["marks"], player, _lost_at(run))
        for run, player in zip(study["players"], replay.players, strict=True)
        if player.kind != "bot"
    ]
    try:
        for marks, player, lost_at in runs:
            if time.monotonic() > deadline:
                return False
            marks.extend(wasted_moves(replay, player, lost_at))
        for marks, player, lost_at in runs:
            marks.extend(losses_taken_back(replay, player, lost_at, deadline))
    except TimeoutError:
        return False
    finally:
        for marks, *_rest in runs:
            marks.sort(key=lambda mark: mark["seq"])
    return True


def study_times(replay: Replay) -> Study:
    """The part that needs no solver."""
    runs: list[RunStudy] = [
        {
            "home": _curve(replay, player, lambda game: game.position.home),
            "progress": _curve(replay, player, lambda game: progress(game.variant, game.start, game.position)),
            "thinks": _longest_thinks(player.times_ms),
            "verdict": "winnable" if player.result == "won" else "unknown",
            "losing_move": None,
            "marks": [],
            "time_split": split_time(player.moves, player.times_ms),
        }
        for player in replay.players
    ]
    changes = lead_changes([run["progress"] for run in runs], LEAD)
    study = Study(
        players=runs, lead_changes=changes, verdict="unknown", solution=[], turning_point=None, all_marked=False
    )
    return {**study, "turning_point": turning_point_of(replay, study)}


def open_file(content: bytes) -> tuple[Replay, Study]:
    replay = read_checked(content)
    study = study_times(replay)
    if study["turning_point"]:
        study["turning_point"] = _turning_point_with_solver(replay, deepcopy(study))
    return replay, study


def _turning_point_with_solver(replay: Replay, study: Study) -> TurningPoint | None:
    """The one that `study_race` would find, from the runner-up's mistakes alone. None if that takes too long."""
    deadline, second = time.monotonic() + _FILE_STUDY_S, runner_up(replay.players)
    player, run = replay.players[second], study["players"][second]
    _find_losing_move(replay, player, run)
    if player.kind != "bot":
        try:
            run["marks"].extend(losses_taken_back(replay, player, _lost_at(run), deadline))
        except TimeoutError:
            return None
    run["marks"].sort(key=lambda mark: mark["seq"])
    return turning_point_of(replay, study)


def _lost_at(run: RunStudy) -> int | None:
    return run["losing_move"]["seq"] if run["losing_move"] else None


def lead_changes(curves: Sequence[Sequence[tuple[int, int]]], margin: int = 1) -> list[LeadChange]:
    """Each time that a player other than the last leader gets ahead of all the rest by the margin."""
    if len(curves) < 2:
        return []
    home = [0] * len(curves)
    changes: list[LeadChange] = []
    events = [(time_ms, player, count) for player, curve in enumerate(curves) for time_ms, count in curve]
    for time_ms, at_once in groupby(sorted(events, key=lambda event: event[0]), key=lambda event: event[0]):
        for _time, player, count in at_once:
            home[player] = count
        leader = home.index(max(home))
        best, second = nlargest(2, home)
        if best - second >= margin and (not changes or changes[-1]["player"] != leader):
            changes.append({"time_ms": time_ms, "player": leader})
    return changes


def _curve(replay: Replay, player: ReplayPlayer, measure: Callable[[Game], int]) -> list[tuple[int, int]]:
    game = replay.new_game()
    curve = [(0, measure(game))]
    for move, time_ms in zip(player.moves, player.times_ms, strict=True):
        game.replay([move])
        if (value := measure(game)) != curve[-1][1]:
            curve.append((time_ms, value))
    return curve


def _longest_thinks(times_ms: Sequence[int]) -> list[Think]:
    pauses = [
        Think(seq=seq, from_ms=earlier, duration_ms=later - earlier)
        for seq, (earlier, later) in enumerate(zip([0, *times_ms], times_ms, strict=False), 1)
        if later - earlier >= SHORTEST_THINK_MS
    ]
    return nlargest(LISTED_THINKS, pauses, key=lambda think: think["duration_ms"])
