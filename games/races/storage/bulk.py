"""Changes to many races that do not take each one's lock, since nothing that holds a lock relies on them."""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import BigIntegerField, F, QuerySet
from django.db.models.functions import Coalesce

from games.clock import now_ms
from games.players.models import Player
from games.races.models import UNFINISHED, Entry, Race


def note_attended(race_ids: Sequence[int]) -> None:
    """No snapshot shows this. A race that is locked just now is left for the next call."""
    for start in range(0, len(race_ids), 500):
        with transaction.atomic():
            races = Race.objects.filter(pk__in=race_ids[start : start + 500], status__in=UNFINISHED)
            free = races.select_for_update(skip_locked=True, no_key=True).values_list("pk", flat=True)
            Race.objects.filter(pk__in=list(free)).update(attended_at=now_ms())


def forget_attendance(races: QuerySet[Race], until: int) -> None:
    """Mark races that were last attended by this time as never attended."""
    races.filter(attended_at__range=(1, until)).update(attended_at=0)


@transaction.atomic
def give_runs(entry_ids: Collection[int], guest: Player, owner: Player) -> None:
    """Make a guest's seats in races that are over the owner's. Their ratings stay with the guest."""
    Race.objects.filter(entries__in=entry_ids).update(version=F("version") + 1)
    Entry.objects.filter(pk__in=entry_ids).update(
        player=owner, played_as=Coalesce("played_as", guest.pk, output_field=BigIntegerField())
    )


def give_ratings(guest: Player, games: Collection[str]) -> None:
    """Let the runs that a guest gave away count for their new owner's rating in these games."""
    Entry.objects.filter(played_as=guest, race__game__in=games).update(played_as=None)
