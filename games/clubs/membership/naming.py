"""What a club calls its people, so that each has one label in all its lists and tables."""

from collections.abc import Mapping
from functools import lru_cache

from django.utils.translation import get_language
from typing_extensions import TypedDict

from games.clubs.models import Membership
from games.players.labels import label_names


class RankedPlayer(TypedDict):
    """What the rows of all a club's tables begin with."""

    rank: int
    id: int
    name: str
    label: str


def labels_in(club_id: int | None, names: Mapping[int, str]) -> dict[int, str]:
    """Labels for these names, by id. Namesakes are numbered among all the club's members, and then the others."""
    memberships = Membership.objects.filter(club=club_id).order_by("player_id")
    members = dict(memberships.values_list("player_id", "player__name")) if club_id else {}
    everyone = members | {pk: names[pk] for pk in sorted(names)}
    return dict(zip(everyone, _labels(tuple(everyone.values()), get_language()), strict=True))


@lru_cache(maxsize=64)
def _labels(names: tuple[str, ...], _language: str) -> list[str]:
    return label_names((name, "human") for name in names)
