"""Lets the layers above take part in what happens to a race. Each app adds its own in `AppConfig.ready`."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from typing_extensions import TypedDict

from games.common.errors import Refused
from games.players.models import Player
from games.races.models import Race

if TYPE_CHECKING:
    from games.races.storage.locking import LockedRace


class RatingChange(TypedDict):
    id: int  # the player's
    finished_at: int
    before: int
    rating: int
    change: int
    provisional: bool


# Each gives what a finished race, by its id, did to its players' ratings.
rating_changes: list[Callable[[int], list[RatingChange]]] = []
# Called under a race's lock as its cards are about to be shown, and as it is about to be placed. They may seat a ghost.
before_deal: list[Callable[["LockedRace"], None]] = []
before_finish: list[Callable[["LockedRace"], None]] = []
# Called in the transaction that finishes a race.
on_finish: list[Callable[[Race], None]] = []
# Called in the transaction that changes the moves and results of a finished race.
on_amend: list[Callable[[Race], None]] = []
# Called by `prune` with a time, to delete what is older than that and no longer needed.
on_prune: list[Callable[[int], None]] = []
# Each gives the reason, if any, why a viewer may not see an event's race. The `str` is the key of a TV's link.
sight_refusals: list[Callable[[Race, Player | None, str], Refused | None]] = []


def sight_refusal(race: Race, viewer: Player | None, key: str = "") -> Refused | None:
    return next(filter(None, (refusal(race, viewer, key) for refusal in sight_refusals)), None)
