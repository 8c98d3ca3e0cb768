"""The arithmetic of ratings, on an Elo-like scale. Pure."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import BradleyTerryFull

PROVISIONAL_RACES = 10


class Skill(NamedTuple):
    rating: float
    deviation: float


class Runner(NamedTuple):
    place: int
    resigned: bool
    skill: Skill


NEWCOMER = Skill(1500.0, 200.0)


def _damping(_spread: float, runners: int, *_others: object) -> float:
    # With the library's default, one race against seven settled rivals takes a newcomer's deviation to nearly zero.
    return 2 / runners


# Every pair of runners is a game, so a better place never earns less. This beta makes 400 points about ten to one.
_MODEL = BradleyTerryFull(mu=NEWCOMER.rating, sigma=NEWCOMER.deviation, beta=115, tau=8, gamma=_damping)


def rate(runners: Sequence[Runner]) -> list[Skill]:
    """Each runner's skill after the race, in the order given."""
    ordered = sorted(runners)  # so that not even rounding depends on the seats
    teams = [[_MODEL.rating(*runner.skill)] for runner in ordered]
    after = {}
    for runner, [rated] in zip(ordered, _MODEL.rate(teams, ranks=[runner.place for runner in ordered]), strict=True):
        # The last to resign is placed above the first, but earns nothing by it.
        after[runner] = Skill(min(rated.mu, runner.skill.rating) if runner.resigned else rated.mu, rated.sigma)
    return [after[runner] for runner in runners]
