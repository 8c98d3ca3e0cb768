from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet

from games.clock import now_ms
from games.common.waits import WAITS
from games.deals.models import Deal
from games.players.models import Player
from games.races.kinds import kinds_that
from games.races.models import Entry, Race, Result, Status

_MOST_TO_RESUME = 50


def public_races() -> QuerySet[Race]:
    """Rooms to join, then races to watch; the newest of each first. Not those that every player has left."""
    return (
        Race.objects.filter(public=True, due_at__gt=now_ms(), attended_at__gt=now_ms() - WAITS.deserted * 1000)
        .exclude(kind__in=kinds_that("pairing"), status=Status.WAITING)
        .select_related("deal", "room")
        .prefetch_related(Prefetch("entries", Entry.objects.select_related("player").order_by("pk")))
        .order_by("-status", "-pk")
    )


def _tries_under_way(player: Player) -> QuerySet[Entry]:
    # An event's race may count down for days, and has no deadline of its own until it runs.
    timed = Entry.objects.filter(player=player, result="", race__due_at__isnull=False)
    return timed.filter(race__status__in=(Status.COUNTDOWN, Status.RUNNING))


def races_under_way(player: Player) -> QuerySet[Race]:
    """The player's races that have begun and that they have not finished, the latest first."""
    return Race.objects.filter(pk__in=_tries_under_way(player).values("race")).order_by("-pk")


def ticking_race(player: Player | None) -> Race | None:
    """The latest of the player's races whose clock cannot be stopped."""
    return races_under_way(player).exclude(kind__in=kinds_that("pausing")).first() if player else None


def waiting_room(player: Player) -> Race | None:
    """A room that has a seat for the player and has yet to start. Of several, the fullest, and then the latest."""
    seats = Entry.objects.filter(player=player, result="")
    races = Race.objects.filter(pk__in=seats.values("race"), kind__in=kinds_that("hosting"), status=Status.WAITING)
    return races.select_related("room").annotate(seated=Count("entries")).order_by("-seated", "-pk").first()


def practice_to_resume(player: Player | None, game: str) -> list[Entry]:
    """Practice at `game` comes first, and then the latest. An untouched deal is given only if it would come first."""
    if player is None:
        return []
    practice = _tries_under_way(player).filter(race__kind__in=kinds_that("pausing")).select_related("race")
    practice = practice.alias(other_game=~Q(race__game=game), untouched=Q(seq=0))
    tries = list(practice.order_by("other_game", "untouched", "-race")[:_MOST_TO_RESUME])
    return [each for each in tries if each.seq or each is tries[0]]


def won_deals(player: Player | None, game: str) -> set[int]:
    """The numbers of the catalogue's deals that the player has won."""
    wins = Entry.objects.filter(player=player, result=Result.WON, race__deal=OuterRef("pk"))
    deals = Deal.objects.filter(Exists(wins), game=game, in_catalogue=True)
    return set(filter(None, deals.values_list("number", flat=True))) if player else set()
