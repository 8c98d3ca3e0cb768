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


def races_under_way(player: Player) -> QuerySet[Race]:
    """The player's races whose clock is running, the latest first."""
    unfinished = Entry.objects.filter(player=player, result="").values("race")
    # An event's race may count down for days, and has no deadline of its own until it runs.
    timed = Race.objects.filter(pk__in=unfinished, due_at__isnull=False)
    return timed.filter(status__in=(Status.COUNTDOWN, Status.RUNNING)).order_by("-pk")


def won_deals(player: Player | None, game: str) -> set[int]:
    """The numbers of the catalogue's deals that the player has won."""
    wins = Entry.objects.filter(player=player, result=Result.WON, race__deal=OuterRef("pk"))
    deals = Deal.objects.filter(Exists(wins), game=game, in_catalogue=True)
    return set(filter(None, deals.values_list("number", flat=True))) if player else set()
