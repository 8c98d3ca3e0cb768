"""Measures the solver. Run `python -m benchmarks.solver [speed] [memory] [bands] [deals]` from the project's root."""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import mean, median

from games import solver
from games.rules import VARIANTS, Game, Position, Variant, card_code, legal_moves, play_move
from games.rules.moves import CELL_NAMES
from games.rules.shuffle import shuffled_deck
from games.rules.variant import BANDS, BuildRule, SpaceRule
from games.solver.careless import careless_games

TUXEDO, SKIPPY = VARIANTS["tuxedo"], VARIANTS["skippy"]
VERDICTS = sorted((Path(__file__).parents[1] / "tests" / "fixtures").glob("*-verdicts.jsonl"))
# Two positions that are built to be hard, and the number of a deal that is.
HARD_CASES = {"chain search": 0, "card search": 0, "freecell": 11982, "klondike": 8, "spider-2": 14}
FC_SOLVE_LIMIT = 300_000  # left to itself, it spends minutes on a few FreeCell deals
FC_SOLVE = {
    "tuxedo": [
        *("--stacks-num", "7", "--freecells-num", "7", "--sequences-are-built-by", "suit"),
        *("--empty-stacks-filled-by", "kings", "--sequence-move", "unlimited"),
    ],
    "freecell": [],
}


def speed(variants: list[Variant], count: int, limit: int = solver.WORK_LIMIT) -> None:
    """Each game's deals, with Freecell Solver taking its turn at those that it can play."""
    if not shutil.which("fc-solve"):
        sys.exit("fc-solve is missing: apt-get install freecell-solver-bin")
    rows = [json.loads(line) for path in VERDICTS for line in path.read_text().splitlines()]
    known = {(row["game"], row["deal"]): row["verdict"] for row in rows}
    for variant in variants:
        ours, theirs, beside = Tally(), Tally(), Counter[str]()
        for number in range(1, deals_of(variant, count) + 1):
            start = variant.deal(number)
            wall, cpu = time.perf_counter(), time.process_time()
            verdict, moves, _ = solver.solve(variant, start, limit=limit)
            ours.add(verdict, len(moves), time.perf_counter() - wall, time.process_time() - cpu)
            verdicts = {verdict, known.get((variant.key, number))}
            if (variant.key, number) in known:
                beside[f"{known[variant.key, number]}/{verdict}"] += 1
            if variant.key in FC_SOLVE:
                verdicts.add(run_fc_solve(variant, start, theirs))
            if {"winnable", "unwinnable"} <= verdicts:
                sys.exit(f"{variant.key} {number}: our verdict, {verdict}, is contradicted")
        print(f"{variant.key}: {ours}", flush=True)
        if beside:
            print(f"  recorded verdict/ours: {dict(beside)}")
        if theirs.wall:
            print(f"  fc-solve: {theirs}")
            wall, cpu = sum(ours.wall) / sum(theirs.wall), sum(ours.cpu) / sum(theirs.cpu)
            print(f"  ours / fc-solve: {wall:.1f}x wall, {cpu:.1f}x CPU; no verdict contradicted")


def deals_of(variant: Variant, count: int) -> int:
    """A game with two decks is measured on a tenth as many deals."""
    return count if variant.goal == 52 else max(1, count // 10)


class Tally:
    def __init__(self) -> None:
        self.verdicts: Counter[str] = Counter()
        self.lengths: list[int] = []
        self.wall: list[float] = []
        self.cpu: list[float] = []

    def add(self, verdict: str, length: int, wall: float, cpu: float) -> None:
        self.verdicts[verdict] += 1
        self.lengths += [length] if verdict == "winnable" else []
        self.wall.append(wall)
        self.cpu.append(cpu)

    def __str__(self) -> str:
        return (
            f"{dict(self.verdicts)}; total {sum(self.wall):.1f} s wall, {sum(self.cpu):.1f} s CPU; "
            f"median {median(self.wall) * 1000:.1f} ms wall, {median(self.cpu) * 1000:.1f} ms CPU; "
            f"slowest {max(self.cpu) * 1000:.0f} ms CPU; moves {mean(self.lengths):.1f} mean, {max(self.lengths)} most"
        )


def run_fc_solve(variant: Variant, start: Position, tally: Tally) -> str:
    board = "".join(f": {' '.join(map(card_code, pile))}\n" for pile in start.piles)
    wall, cpu = time.perf_counter(), children_cpu()
    command = ["fc-solve", *FC_SOLVE[variant.key], "--max-iters", str(FC_SOLVE_LIMIT), "-m", "-snx"]
    output = subprocess.run(command, input=board, capture_output=True, text=True, check=False).stdout
    wall, cpu = time.perf_counter() - wall, children_cpu() - cpu
    # It says "could not solve" at its limit too.
    lost = "could not solve" in output and f"states checked is {FC_SOLVE_LIMIT}." not in output
    verdict = "winnable" if "is solveable" in output else "unwinnable" if lost else "unknown"
    moves = re.findall(r"\b([1-8a-g])([1-8a-h])(?:v(\w+))?\b", output.partition("This game")[0])
    length = length_with_autoplay(variant, start, moves) if verdict == "winnable" else 0
    tally.add(verdict, length, wall, cpu)
    return verdict


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def length_with_autoplay(variant: Variant, start: Position, line: list[tuple[str, str, str]]) -> int:
    """Replay a line made for autoplay off, and count the moves that autoplay would have left to the player."""
    manual, assisted = Game(variant, start, autoplay=False), Game(variant, start)
    for source, target, count in line:
        before, text = manual.position, f"{source}-{target}"
        to_space = variant.splits_runs and target.isdigit() and not before.piles[int(target) - 1]
        manual.replay([f"{text}:{int(count or '1', 16)}" if to_space else text])
        if source.isdigit():
            moved = before.piles[int(source) - 1][len(manual.position.piles[int(source) - 1]) :]
        else:
            moved = (before.cells[CELL_NAMES.index(source)] or 0,)
        if left := len(set(moved) & set(assisted.position.in_play)):
            assisted.replay([f"{text}:{left}" if to_space else text])
    assert assisted.position.won
    return len(assisted.log)


def memory(_variants: list[Variant], _count: int) -> None:
    """Positions that reach the work limit, each in a fresh process."""
    for case in HARD_CASES:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh_process:
            print(f"{case}: {fresh_process.submit(reach_the_limit, case).result()}")


def reach_the_limit(case: str) -> str:
    variant, position = (
        trapped(case) if case.endswith("search") else (VARIANTS[case], VARIANTS[case].deal(HARD_CASES[case]))
    )
    cpu = time.process_time()
    verdict, _, positions = solver.solve(variant, position)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{verdict} after {positions:,} positions, {time.process_time() - cpu:.1f} s CPU, process peak {peak:.0f} MB"


def trapped(case: str) -> tuple[Variant, Position]:
    """One suit fills a pile and cannot be dug out. The other cards have many piles to move about in."""
    trap = (0, 48, *range(4, 48, 4))  # clubs: the Ace, the King, then Two to Queen
    rest = [card for card in shuffled_deck(1) if card not in trap]
    if case == "chain search":
        variant, cells = TUXEDO, 7
    else:
        only_the_rest = BuildRule(lambda card, onto: card not in trap, "")
        variant, cells = replace(SKIPPY, build_rules=(*SKIPPY.build_rules, only_the_rest)), 4
        variant = replace(variant, space_rules=(SpaceRule(lambda card: card not in trap, ""),))
    position = Position.dealt(rest, piles=15, cells=cells)
    return variant, position._replace(piles=(trap, *position.piles))


def bands(variants: list[Variant], count: int) -> None:
    """Compare the bands of games with every card in view, on deals that calibration did not see."""
    for variant in (variant for variant in variants if not variant.hides_cards):
        rows: dict[str, list[tuple[float, ...]]] = defaultdict(list)
        rating = []
        for number in range(1001, 1001 + count):
            start = variant.deal(number)
            verdict, moves, _ = solver.solve(variant, start)
            if verdict == "winnable":
                cpu = time.process_time()
                band = solver.rate(variant, start)
                rating.append(time.process_time() - cpu)
                games = list(islice(careless_games(variant, start), 32))
                careless = mean(not game.cards_left for game in games), mean(game.moves for game in games)
                rows[band].append(
                    (*careless, len(moves), cells_needed(variant, start), aimless_win(variant, start, number))
                )
        print(f"{variant.key}: rating takes {median(rating) * 1000:.0f} ms CPU, {max(rating) * 1000:.0f} at most")
        for name in BANDS:
            won, careless_moves, length, cells, aimless = map(mean, zip(*rows[name], strict=True))
            print(
                f"  {name:6} {len(rows[name]):4} deals; careless player wins {won:.1%} in {careless_moves:.1f} moves; "
                f"solver's line {length:.1f} moves; cells needed {cells:.2f}; aimless player wins {aimless:.0%}"
            )


def aimless_win(variant: Variant, position: Position, seed: int) -> bool:
    """Whether 150 random moves to new positions win, with a move home taken whenever there is one."""
    dice, seen = Random(seed), {position}
    for _ in range(150):
        moves = sorted(legal_moves(variant, position), key=lambda move: (move.target.kind != "home", dice.random()))
        for move in moves:
            after = play_move(variant, position, move, autoplay=True)
            if isinstance(after, Position) and after not in seen:
                seen.add(position := after)
                break
        else:
            break
    return position.won


def cells_needed(variant: Variant, start: Position) -> int:
    """The fewest cells with which the solver finds a win."""
    cells = len(start.cells)
    while cells and solver.solve(variant, start._replace(cells=(None,) * (cells - 1)), limit=20_000).moves:
        cells -= 1
    return cells


def deals(_variants: list[Variant], _count: int) -> None:
    """How long a race waits for its deal: on a first start, from a full pool, and with hints flooding in."""
    import django
    from django.core.management import call_command

    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(SOLITAIRE_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="solitaire_site.settings")
        django.setup()
        call_command("migrate", verbosity=0, skip_checks=True)
        time_the_draws()


def time_the_draws() -> None:
    from games.deals import pool, services, workers

    def draw(title: str, band: str | None, times: int) -> None:
        waits = []
        for variant in [*VARIANTS.values()] * times:
            began = time.perf_counter()
            services.draw_secret_deal(variant, band)
            waits.append((time.perf_counter() - began) * 1000)
        print(f"{title}: median {median(waits):.0f} ms, longest {max(waits):.0f} ms, of {len(waits)} draws")

    draw("first start, with no worker yet", None, 1)
    draw("empty pool", None, 10)
    draw("empty pool, hard band", "hard", 10)
    refused = 0
    for _ in range(1000):
        try:
            workers.analysis.submit(solver.find_losing_move, TUXEDO, TUXEDO.deal(658), ["1-a"])
        except workers.Busy:
            refused += 1
    draw(f"empty pool, after 1,000 post-mortem requests of which {refused} were told busy", None, 10)
    print(f"  requests still waiting: {workers.analysis.waiting}")
    workers.analysis.close()
    pool.refill_pool()
    draw("full pool", None, 10)


def main() -> None:
    parts = {part.__name__: part for part in (speed, memory, bands, deals)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="all of them by default")
    parser.add_argument("--count", type=int, default=1000, help="deals for each game")
    parser.add_argument("--games", nargs="+", choices=VARIANTS, default=VARIANTS, help="all of them by default")
    parser.add_argument("--limit", type=int, default=solver.WORK_LIMIT, help="the work limit for `speed`")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    parts["speed"] = partial(speed, limit=options.limit)
    for name in options.parts or parts:
        parts[name]([VARIANTS[key] for key in options.games], options.count)


if __name__ == "__main__":
    main()
