"""A duel from its deal to its result. A race is always locked before its duel."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.clock import DAY_MS, now_ms
from games.deals.models import Deal
from games.matches.models import Duel, Turn
from games.players.models import Player
from games.races.models import Entry, Race, Status
from games.races.options import Options
from games.races.rooms.hosting import opening_race
from games.races.rooms.seating import seat_ghost
from games.races.storage.locking import LockedRace

RUN_WAITS_MS = 7 * DAY_MS


def open_duel(deal: Deal, **fields: Any) -> Duel:
    Deal.objects.filter(pk=deal.pk).update(sealed=True)
    deal.sealed = True
    return Duel.objects.create(deal=deal, **fields)


def open_turn(duel: Duel, player: Player, options: Options, **fields: Any) -> Race:
    with opening_race(player, options, duel.deal, **fields) as locked:
        Turn.objects.create(race=locked.race, duel=duel)
        # A stranger's ghost sits down only as the cards appear, so that nobody can pick whom they race.
        if not locked.race.allows.recorded:
            _seat_rival(locked, duel)
    return locked.race


def turns_taken() -> QuerySet[Turn]:
    """A race that was cancelled showed no card, so its turn can be taken again."""
    return Turn.objects.exclude(race__status=Status.CANCELLED)


def drop(duels: QuerySet[Duel]) -> None:
    """End undecided duels with no result. Their runs stay in their players' histories."""
    undecided = list(duels.filter(deciding_race=None).select_for_update(of=["self"]).values_list("pk", "deal"))
    Deal.objects.filter(pk__in=[deal_id for _pk, deal_id in undecided]).update(sealed=False)
    Duel.objects.filter(pk__in=[pk for pk, _deal_id in undecided]).delete()


def spent() -> QuerySet[Duel]:
    """The duels of "Race now" to drop: nobody started them, or their run has waited a week and is not being raced."""
    in_play = turns_taken().filter(duel=OuterRef("pk")).exclude(race__status=Status.FINISHED)
    return Duel.objects.filter(Q(waits_until__lte=now_ms()) | Q(first_race=None), ~Exists(in_play), waits_until__gt=0)


def before_deal(locked: LockedRace) -> None:
    if duel := _locked_duel(locked.race):
        _seat_rival(locked, duel)
    elif locked.race.allows.duel and len(locked.entries) == 1:
        locked.race.against_person = False


def before_finish(locked: LockedRace) -> None:
    """The lock on the duel settles which of two races that finish together is the second."""
    race = locked.race
    if (duel := _locked_duel(race)) is None:
        race.against_person &= not race.allows.duel  # its duel was dropped
    elif duel.first_race_id is None and not duel.live:
        duel.first_race, duel.waits_until = race, None if duel.match_id else now_ms() + RUN_WAITS_MS
        duel.save()
    else:
        _seat_rival(locked, duel)
        duel.deciding_race, duel.waits_until = race, None
        duel.save()
        Deal.objects.filter(pk=duel.deal_id).update(sealed=False)
        race.deal.sealed = False


def _locked_duel(race: Race) -> Duel | None:
    if not race.allows.duel:
        return None
    return Duel.objects.select_for_update(of=["self"], no_key=True).filter(turns=race.pk).first()


def _seat_rival(locked: LockedRace, duel: Duel) -> None:
    """Seat the ghost of the other's run, if that is over and not seated yet."""
    if duel.first_race_id and len(locked.entries) == 1:
        locked.race.against_person = True
        seat_ghost(locked, Entry.objects.select_related("player").get(race=duel.first_race_id))
