from typing import Literal, NamedTuple, TypeAlias

from games.solver.search_rules import Step

Verdict: TypeAlias = Literal["winnable", "unwinnable", "unknown"]


class Outcome(NamedTuple):
    """What a search found."""

    verdict: Verdict
    steps: list[Step]
    positions: int
