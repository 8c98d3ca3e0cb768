"""Measures the model players and `progress`: `python -m benchmarks.solver_models [progress] [draws] [calibration]`."""

import argparse
import time
from itertools import islice
from random import Random
from statistics import mean, median

from games import solver
from games.rules import VARIANTS, Game, Position, Variant, progress
from games.solver import difficulty
from games.solver.blind import CAREFUL, TRIES, play_blind
from games.solver.careless import careless_games

DRAW_LIMIT = 20_000  # as for the site's secret deals
FRESH_CARELESS_GAMES, FRESH_CAREFUL_GAMES = 16, 4


def progress_error(variant: Variant, start: Position, line: tuple[str, ...]) -> float:
    """How far `progress` is from the share of the line that has been played, on average."""
    game, errors = Game(variant, start), []
    for played, move in enumerate(line, 1):
        game.replay([move])
        errors.append(abs(progress(variant, start, game.position) - 100 * played / len(line)))
    return mean(errors)


def measure_progress(variant: Variant, count: int) -> None:
    """Along the solver's lines, for deals that the weights were not tuned on."""
    errors = []
    for number in range(2001, 2001 + 10 * count):
        if line := solver.solve(variant, variant.deal(number), limit=5000).moves:
            errors.append(progress_error(variant, variant.deal(number), line))
    print(f"{variant.key}: progress is {mean(errors):.1f} points out on average, over {len(errors)} lines")


def measure_draws(variant: Variant, count: int) -> None:
    """The time to find a secret deal, and how the models fare on it in games that played no part in choosing it."""
    dice = Random(variant.key)
    for band in (None, *variant.bands):
        waits, careless, careful, lengths = [], [], [], []
        for _ in range(count):
            cpu, found = time.process_time(), None
            while not found:
                orders = (
                    dice.sample(variant.deck, variant.goal) for _ in range(solver.candidates_per_job(variant, band))
                )
                starts = [variant.lay_out(order) for order in orders]
                found = solver.first_fair(variant, starts, band, limit=DRAW_LIMIT)
            waits.append(time.process_time() - cpu)
            start, assessment = starts[found[0]], found[1]
            fresh = islice(careless_games(variant, start), difficulty.GAMES, difficulty.GAMES + FRESH_CARELESS_GAMES)
            careless += [not game.cards_left for game in fresh]
            lengths.append(len(assessment.bot_line or assessment.moves))
            if variant.hides_cards:
                seeds = range(TRIES, TRIES + FRESH_CAREFUL_GAMES)
                careful += [play_blind(variant, start, CAREFUL, seed).end.won for seed in seeds]
        print(
            f"{variant.key} {band or 'any band'}: median {median(waits):.2f} s CPU, longest {max(waits):.2f}; "
            f"line {mean(lengths):.0f} moves; careless player wins {mean(careless):.0%}"
            + (f"; careful player wins {mean(careful):.0%}" if careful else ""),
            flush=True,
        )


def measure_calibration(variant: Variant, _count: int) -> None:
    """The limits to store in `games/solver/difficulty.py`."""
    key = variant.key
    limits = difficulty.calibrate(variant), difficulty.calibrate_expert(variant)
    stored = difficulty.CALIBRATED.get(key), difficulty.CALIBRATED_EXPERT.get(key)
    print(f"{key}: {limits[0]}, expert {limits[1]}; {'as' if limits == stored else 'NOT as'} stored")


def main() -> None:
    parts = {"progress": measure_progress, "draws": measure_draws, "calibration": measure_calibration}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="all of them by default")
    parser.add_argument(
        "--count", type=int, default=9, help="draws for each band; progress tries ten times as many deals"
    )
    parser.add_argument("--games", nargs="+", choices=VARIANTS, default=VARIANTS, help="all of them by default")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    for name in options.parts or parts:
        for key in options.games:
            parts[name](VARIANTS[key], options.count)


if __name__ == "__main__":
    main()
