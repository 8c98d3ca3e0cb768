"""Compares what is stored with what the clients were told, with the rules, and with a recompute of the standings."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from benchmarks.load.client import GAME
from benchmarks.load.sites import Site
from benchmarks.soak.league import Run
from games.races.results.places import Outcome, places
from games.rules import Game
from tests.server import wait_until

_ENTRIES = """
    SELECT code, player_id, number, seq, result, place, home, ended_ms, progress, races_entry.id
    FROM races_entry JOIN races_race ON races_race.id = race_id JOIN deals_deal ON deals_deal.id = deal_id
"""
_STANDINGS = {
    "standings_record": "board, player_id, finish_id, score, since, until",
    "standings_rivalry": "player_id, rival_id, races, wins, losses",
    "standings_finish": "entry_id, place, result, moves, rated, held, before, rating, deviation, rated_races",
}
_ARREARS = "SELECT 1 FROM standings_unfiled UNION SELECT 1 FROM standings_ladder WHERE stale_from IS NOT NULL"


def audit(site: Site, runs: list[Run], outages: list[range]) -> list[str]:
    server = site.servers[0]
    wait_until(lambda: not server.query(_ARREARS), "the standings to catch up")
    entries = {(code, player): rest for code, player, *rest in server.query(_ENTRIES)}
    logs = defaultdict(list)
    for entry_id, move in server.query("SELECT entry_id, move FROM races_move ORDER BY entry_id, seq"):
        logs[entry_id].append(move)
    problems: list[str] = []
    for pair in zip(runs[::2], runs[1::2], strict=True):
        found = _check_race(pair, [entries[run.code, run.player["id"]] for run in pair], logs, outages)
        problems += [f"race {pair[0].code}: {problem}" for problem in found]
    return problems + list(_check_standings(server, len(runs)))


def won_during(run: Run, outages: list[range]) -> bool:
    """By the client's own clock, it won in time while the site was down."""
    if run.plan != "win" or run.moving is None or run.moving.cancelled() or run.times_ms[-1] > run.limit_ms:
        return False
    return any(run.starts_at + run.times_ms[-1] in outage for outage in outages)


def _check_race(
    runs: tuple[Run, ...], entries: list[list[Any]], logs: dict[int, list[str]], outages: list[range]
) -> Iterator[str]:
    outcomes = [Outcome(result, ended_ms, home, progress) for _, _, result, _, home, ended_ms, progress, _ in entries]
    earned = places(outcomes, live=True)
    # Moves that came in time amend a race in which time was called before they were stored.
    may_be_amended = any(run.result == "timeout" for run in runs)
    for run, (deal, seq, result, place, home, ended_ms, _, entry_id), due in zip(runs, entries, earned, strict=True):
        log, game = logs[entry_id], Game(GAME, GAME.deal(deal))
        yield from run.problems
        if len(log) < run.acked or log != run.log[:seq]:
            yield f"{run.acked} moves were acked of {run.log}, and the log is {log}"
            continue
        game.replay(log)
        if (game.result == "won", game.position.home) != (result == "won", home):
            yield f"the log gives {game.result} with {game.position.home} home, not {result} with {home}"
        if won_during(run, outages) and (result, ended_ms) != ("won", run.times_ms[-1]):
            yield f"a win at {run.times_ms[-1]} ms, during an outage, is stored as {result} at {ended_ms} ms"
        if result == "resigned" and run.plan != "resign":
            yield "a player is said to have resigned, and did not"
        if place != due:
            yield f"place {place} should be {due}"
        if (run.result != "timeout" and result != run.result) or (place != run.place and not may_be_amended):
            yield f"{run.result} in place {run.place} was shown, and {result} in place {place} is stored"


def _check_standings(server: Any, runs: int) -> Iterator[str]:
    def read() -> dict[str, list[Any]]:
        return {table: sorted(server.query(f"SELECT {columns} FROM {table}")) for table, columns in _STANDINGS.items()}

    live = read()
    if len(live["standings_finish"]) != runs:
        yield f"{len(live['standings_finish'])} of {runs} runs are in the standings"
    for table in _STANDINGS:
        server.query(f"DELETE FROM {table}")
    server.manage("recompute_ratings").check_returncode()
    for table, rows in read().items():
        if differing := set(rows) ^ set(live[table]):
            yield f"{len(differing)} rows of {table} differ from a recompute, such as {sorted(differing)[:2]}"
