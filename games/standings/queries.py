"""Small questions about the standings."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import Q, QuerySet

from games.common.prepared import prepared
from games.players.models import Player
from games.races.hooks import RatingChange
from games.standings.models import Finish, Rivalry
from games.standings.skill import NEWCOMER


def rating_of(player: Player, game: str) -> float:
    latest = rating_history(player, game).values_list("rating", flat=True).last()
    return NEWCOMER.rating if latest is None else latest


def rating_history(player: Player, game: str) -> QuerySet[Finish]:
    return Finish.objects.filter(rated=True, rated_as=player, game=game).order_by("finished_at", "race_id")


def rating_changes(race_id: int) -> list[RatingChange]:
    return [rating_change(finish) for finish in _rated_finishes(race_id)]


def rating_change(finish: Finish) -> RatingChange:
    return RatingChange(
        id=finish.player_id,
        finished_at=finish.finished_at,
        before=round(finish.before),
        rating=round(finish.rating),
        change=finish.change,
        provisional=finish.provisional,
    )


@prepared
def _rated_finishes(race_id: int) -> QuerySet[Finish]:
    return Finish.objects.filter(race=race_id, rated=True).order_by("place", "pk")


def sampled_ratings(player: Player, races: Mapping[str, int], most: int) -> dict[str, list[tuple[int, float]]]:
    """For each game, the times and ratings of evenly spaced races, with the first and the last among them."""
    wanted = Q(pk__in=[])
    for game, count in races.items():
        wanted |= Q(game=game, rated_races__in=[1, *range(count, 1, -(count // most + 1))])
    rated = Finish.objects.filter(wanted, rated=True, rated_as=player).order_by("game", "finished_at", "race_id")
    histories = defaultdict(list)
    for game, finished_at, rating in rated.values_list("game", "finished_at", "rating"):
        histories[game].append((finished_at, rating))
    return histories


def circle_of(player: Player) -> QuerySet[Any, Any]:
    """The ids of the player and everyone they have raced."""
    rivals = Rivalry.objects.filter(player=player).values("rival")
    return rivals.union(Player.objects.filter(pk=player.pk).values("pk"), all=True)
