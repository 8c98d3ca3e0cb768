"""Deleting what nobody will come back for. Finished races and their players are never touched."""

from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, ForeignObjectRel, Max, OuterRef, QuerySet

from games.deals.models import Deal
from games.players.models import Player
from games.players.references import references_to_players
from games.races import hooks
from games.races.models import Race, Room, Status

KEPT_DAYS = 30
_BATCH = 200  # small, since live races need SQLite's write lock too
# A guest is kept if any other table has a row that points at them.
_DISPOSABLE = {
    *("players.Token", "players.Block", "players.BarredName", "lobby.Seek"),
    *("races.Sighting", "races.Member", "races.Room", "races.Race"),
    *("notices.Notice", "notices.Mute", "notices.Subscription", "accounts.DeviceLink"),
}


class Pruned(NamedTuple):
    races: int
    guests: int


def prune(before: int) -> Pruned:
    """Delete races that were cancelled, and guests with no race, that were made and last seen before this time."""
    for hook in hooks.on_prune:
        hook(before)
    # Deals have no date, so their age is judged by id. A new one may be waiting for its race to be made.
    last_deal = Race.objects.filter(created_at__lt=before).aggregate(last=Max("deal_id"))["last"] or 0
    races = _delete(Race.objects.filter(status=Status.CANCELLED, created_at__lt=before))
    _delete(Room.objects.filter(races=None))
    guests = Player.objects.filter(kind=Player.Kind.HUMAN, user=None, banned=False, deleted=False, merged_into=None)
    for field in references_to_players():
        if field.model._meta.label not in _DISPOSABLE:
            guests = guests.exclude(Exists(field.model._base_manager.filter(**{field.name: OuterRef("pk")})))
    pruned = Pruned(races, _delete(guests.filter(created_at__lt=before).exclude(seen_at__gte=before)))
    _delete(_unused_deals().filter(pk__lte=last_deal))
    return pruned


def _unused_deals() -> QuerySet[Deal]:
    deals = Deal.objects.filter(in_catalogue=False)
    for link in Deal._meta.get_fields(include_hidden=True):
        if isinstance(link, ForeignObjectRel):
            deals = deals.exclude(Exists(link.field.model._base_manager.filter(**{link.field.name: OuterRef("pk")})))
    return deals


def _delete(rows: QuerySet[Any]) -> int:
    ids, deleted = list(rows.values_list("pk", flat=True)), 0
    for start in range(0, len(ids), _BATCH):
        with transaction.atomic():
            deleted += rows.filter(pk__in=ids[start : start + _BATCH]).delete()[1].get(rows.model._meta.label, 0)
    return deleted
