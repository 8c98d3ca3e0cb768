"""Race now: pairs people who are waiting for the same game, nearest rating first."""

import contextlib

from django.db.models import QuerySet

from games.clock import now_ms
from games.common import limits
from games.common.errors import Refused
from games.lobby.models import Seek
from games.matches.recorded import recorded_race
from games.players.blocks import kept_apart_from
from games.players.models import Player
from games.races.models import Race, Status
from games.races.options import Options, usual_limit_s
from games.races.rooms.hosting import choose_deal, opening_race
from games.races.rooms.seating import join_race
from games.races.running.lifecycle import cancel, changing
from games.races.storage.locking import one_at_a_time

GONE_AFTER_MS = 5000  # pages ask every two seconds
# Close ratings pair at once. The range widens with the wait, to leave time for a closer rival to turn up.
RATING_RANGE = 200
RATING_RANGE_PER_S = 150


def race_now(player: Player, game: str, rating: float, address: str, last_call_s: int | None = None) -> Race:
    """The race that the player should be in: their own while they wait, or a rival's."""
    with one_at_a_time(player):
        if found := _seek(player, game, rating):
            return found
    limits.ROOMS.spend(address)
    options = Options(game=game, public=True, countdown_s=5, time_limit_s=usual_limit_s(game), last_call_s=last_call_s)
    deal = choose_deal(options)  # which cannot be done under the lock
    with one_at_a_time(player):
        if found := _seek(player, game, rating):
            return found
        with opening_race(player, options, deal, kind=Race.Kind.QUICK) as locked:
            locked.entries[0].ready = True
        Seek.objects.create(race=locked.race, player=player, rating=rating, seen_at=now_ms())
    return locked.race


def race_without_waiting(player: Player, game: str, rating: float, address: str) -> Race:
    """A recorded race. It ends any search of the player's, unless that has just found them a rival."""
    limits.ROOMS.spend(address)
    spare_deal = None
    if searching := _current_race(player, game, now_ms()):
        with changing(searching.pk) as locked:
            if len(locked.entries) > 1:
                return searching
            if locked.race.status == Status.WAITING:
                cancel(locked)
                spare_deal = locked.race.deal
    return recorded_race(player, game, rating, spare_deal)


def open_seeks(now: int) -> QuerySet[Seek]:
    """The searches of those who are waiting for a rival, with their page in view."""
    seeks = Seek.objects.filter(race__status=Status.WAITING, seen_at__gte=now - GONE_AFTER_MS)
    return seeks.exclude(race__entries__away=True)


def _seek(player: Player, game: str, rating: float) -> Race | None:
    now = now_ms()
    own = _current_race(player, game, now)
    if own is not None and own.status != Status.WAITING:
        return own
    for rival in _rivals(player, game, rating, own, now):
        with contextlib.suppress(Refused):  # someone else got there first
            return _pair(player, own, rival.race)
    if own is not None:
        Seek.objects.update_or_create(race=own, defaults={"player": player, "rating": rating, "seen_at": now})
    return own


def _current_race(player: Player, game: str, now: int) -> Race | None:
    Seek.objects.filter(seen_at__lt=now - 3600 * 1000).delete()
    playing = Race.objects.filter(
        kind=Race.Kind.QUICK,
        game=game,
        due_at__gt=now,
        entries__player=player,
        entries__result="",
    )
    return playing.order_by("-pk").first()


def _rivals(player: Player, game: str, rating: float, own: Race | None, now: int) -> list[Seek]:
    seeks = open_seeks(now).filter(race__game=game)
    if own is not None:
        if own.entries.filter(away=True).exists():  # a hidden page still asks
            return []
        # Of two seekers, only the later one joins the other's race. So they never swap races, and never deadlock.
        seeks = seeks.filter(race__lt=own)

    def in_range(seek: Seek) -> bool:
        return abs(seek.rating - rating) <= RATING_RANGE + RATING_RANGE_PER_S * (now - seek.race.created_at) / 1000

    candidates = filter(in_range, seeks.exclude(player=player).select_related("race"))
    nearest = sorted(candidates, key=lambda seek: (abs(seek.rating - rating), seek.pk))
    shunned = kept_apart_from(player) if nearest else set()
    # Check everyone who is seated, since the one who opened the race may have left it.
    return [seek for seek in nearest if not (shunned and seek.race.entries.filter(player__in=shunned).exists())]


def _pair(player: Player, own: Race | None, theirs: Race) -> Race:
    if own is None:
        join_race(theirs.pk, player, ready=True)
        return theirs
    with changing(own.pk) as locked:
        if locked.race.status != Status.WAITING or len(locked.entries) > 1:
            return own
        join_race(theirs.pk, player, ready=True)
        cancel(locked)
        return theirs
