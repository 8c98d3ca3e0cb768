"""Decorators by which a view says that a POST to it is costly. `solitaire_site/serving/admission.py` limits those.

Put one directly above the function, below `@router.post` or any other decorator.
"""

import enum
from collections.abc import Callable
from typing import TypeVar

View = TypeVar("View", bound=Callable[..., object])


class Cost(enum.Enum):
    SOLVER = enum.auto()
    PASSWORD = enum.auto()


def waits_for_solver(view: View) -> View:
    vars(view)["cost"] = Cost.SOLVER
    return view


def hashes_password(view: View) -> View:
    """A hash takes a whole core for a third of a second."""
    vars(view)["cost"] = Cost.PASSWORD
    return view


def cost_of(view: object) -> Cost | None:
    return getattr(view, "cost", None)
