"""The arithmetic of ratings, on an Elo-like scale. Pure."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import BradleyTerryFull

PROVISIONAL_RACES = 10
# Anyone can make new guests to beat, so beating newcomers lifts a rating only this far. The first figure is for a
# winner who solved the deal.
SOLVED_CEILING, UNSOLVED_CEILING = 1750.0, 1550.0


class Skill(NamedTuple):
    rating: float
    deviation: float


class Runner(NamedTuple):
    place: int
    resigned: bool
    skill: Skill
    idle: bool = False
    newcomer: bool = False
    ceiling: float = math.inf


NEWCOMER = Skill(1500.0, 200.0)


def _damping(_spread: float, runners: int, *_others: object) -> float:
    # With the library's default, one race against seven settled rivals takes a newcomer's deviation to nearly zero.
    return 2 / runners


# Every pair of runners is a game, so a better place never earns less. This beta makes 400 points about ten to one.
_MODEL = BradleyTerryFull(mu=NEWCOMER.rating, sigma=NEWCOMER.deviation, beta=115, tau=8, gamma=_damping)


def rate(runners: Sequence[Runner]) -> list[Skill]:
    """Each runner's skill after the race, in the order given."""
    after = _after_race(runners)
    return [_as_earned(index, runners, skill) for index, skill in enumerate(after)]


def _as_earned(index: int, runners: Sequence[Runner], after: Skill) -> Skill:
    runner = runners[index]
    # Someone who resigned or never moved can be placed above a rival, but gains no rating by it.
    most = runner.skill.rating if runner.resigned or runner.idle else max(runner.skill.rating, runner.ceiling)
    if after.rating > most and not (runner.resigned or runner.idle):
        settled = [rival for other, rival in enumerate(runners) if other != index and not rival.newcomer]
        if settled:
            most = max(most, _after_race([runner, *settled])[0].rating)
    return Skill(min(after.rating, most), after.deviation)


def _after_race(runners: Sequence[Runner]) -> list[Skill]:
    ordered = sorted(runners)  # so that not even rounding depends on the seats
    teams = [[_MODEL.rating(*runner.skill)] for runner in ordered]
    rated = _MODEL.rate(teams, ranks=[runner.place for runner in ordered])
    after = {runner: Skill(each.mu, each.sigma) for runner, [each] in zip(ordered, rated, strict=True)}
    return [after[runner] for runner in runners]
