from typing import NamedTuple

from django.db.models import Exists, OuterRef, Prefetch, QuerySet

from games.clock import now_ms
from games.common.waits import WAITS
from games.deals.models import Deal
from games.players.models import Player
from games.races.kinds import kinds_that
from games.races.models import Entry, Race, Result, Status


def public_races() -> QuerySet[Race]:
    """Rooms to join, then races to watch; the newest of each first. Not those that every player has left."""
    return (
        Race.objects.filter(public=True, due_at__gt=now_ms(), attended_at__gt=now_ms() - WAITS.deserted * 1000)
        .exclude(kind__in=kinds_that("pairing"), status=Status.WAITING)
        .select_related("deal", "room")
        .prefetch_related(Prefetch("entries", Entry.objects.select_related("player").order_by("pk")))
        .order_by("-status", "-pk")
    )


class UnderWay(NamedTuple):
    race: Race | None  # the latest whose clock cannot be stopped
    practice: Entry | None  # the one to offer first
    more_practice: list[Entry]  # the others in which a card has been moved


def _tries_under_way(player: Player) -> QuerySet[Entry]:
    # An event's race may count down for days, and has no deadline of its own until it runs.
    timed = Entry.objects.filter(player=player, result="", race__due_at__isnull=False)
    return timed.filter(race__status__in=(Status.COUNTDOWN, Status.RUNNING))


def races_under_way(player: Player) -> QuerySet[Race]:
    """The player's races that have begun and that they have not finished, the latest first."""
    return Race.objects.filter(pk__in=_tries_under_way(player).values("race")).order_by("-pk")


def under_way(player: Player | None, game: str = "") -> UnderWay:
    """What the player can go back to. Practice at `game` comes first, and a deal with moves before an untouched one."""
    tries = list(_tries_under_way(player).select_related("race").order_by("-race")) if player else []
    race = next((each.race for each in tries if not each.race.allows.pausing), None)
    practice = [each for each in tries if each.race.allows.pausing]
    practice.sort(key=lambda each: (each.race.game != game, not each.seq))
    return UnderWay(race, practice[0] if practice else None, [each for each in practice[1:] if each.seq])


def won_deals(player: Player | None, game: str) -> set[int]:
    """The numbers of the catalogue's deals that the player has won."""
    wins = Entry.objects.filter(player=player, result=Result.WON, race__deal=OuterRef("pk"))
    deals = Deal.objects.filter(Exists(wins), game=game, in_catalogue=True)
    return set(filter(None, deals.values_list("number", flat=True))) if player else set()
