"""Small questions about the standings."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import Q, QuerySet

from games.clock import DAY_MS, now_ms
from games.players.models import Player
from games.standings.models import Finish, Rivalry
from games.standings.skill import NEWCOMER


def rating_of(player: Player, game: str) -> float:
    latest = rating_history(player, game).values_list("rating", flat=True).last()
    return NEWCOMER.rating if latest is None else latest


def rating_history(player: Player, game: str) -> QuerySet[Finish]:
    return Finish.objects.filter(rated=True, player=player, game=game).order_by("finished_at", "race_id")


def sampled_ratings(player: Player, races: Mapping[str, int], most: int) -> dict[str, list[tuple[int, float]]]:
    """For each game, the times and ratings of evenly spaced races, with the first and the last among them."""
    wanted = Q(pk__in=[])
    for game, count in races.items():
        wanted |= Q(game=game, rated_races__in=[1, *range(count, 1, -(count // most + 1))])
    rated = Finish.objects.filter(wanted, rated=True, player=player).order_by("game", "finished_at", "race_id")
    histories = defaultdict(list)
    for game, finished_at, rating in rated.values_list("game", "finished_at", "rating"):
        histories[game].append((finished_at, rating))
    return histories


def circle_of(player: Player) -> QuerySet[Any, Any]:
    """The ids of the player and everyone they have raced."""
    rivals = Rivalry.objects.filter(player=player).values("rival")
    return rivals.union(Player.objects.filter(pk=player.pk).values("pk"), all=True)


class Embargo:
    """Tells which runs a viewer may not be led to yet: those on a daily deal that they have still to finish."""

    def __init__(self, viewer: Player | None) -> None:
        self._now = now_ms()
        today = Finish.objects.filter(player=viewer, finished_at__gte=self._now - DAY_MS, hidden_until__gt=self._now)
        self._played = set(today.values_list("deal_id", flat=True)) if viewer else set()

    def covers(self, deal_id: int, hidden_until: int) -> bool:
        return hidden_until > self._now and deal_id not in self._played
