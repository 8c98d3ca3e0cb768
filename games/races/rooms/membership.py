"""Who is in a room, and who hosts it."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import connection
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.common.errors import Refused
from games.common.prepared import first, prepared
from games.players.models import Player
from games.races.models import Member, Race, Room, Status
from games.races.running.lifecycle import changing
from games.races.storage.locking import LockedRace


@contextmanager
def changing_room(room: Room) -> Iterator[LockedRace]:
    """Lock a room. It has no lock of its own, so this takes that of its latest race."""
    while True:
        with changing(room.latest_race.pk) as locked:
            if room.latest_race.pk == locked.race.pk:  # or the room went on while the lock was awaited
                yield locked
                return


def set_status(locked: LockedRace, player_id: int, status: Member.Status) -> None:
    if not locked.race.allows.room:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO races_member (room_id, player_id, status, changed_at) VALUES (%s, %s, %s, %s) "
            "ON CONFLICT (room_id, player_id) DO UPDATE SET status = excluded.status, changed_at = excluded.changed_at",
            [locked.race.room_id, player_id, str(status), now_ms()],
        )
    locked.snapshot_changed = True


def status_of(room_id: int, player_id: int) -> str | None:
    return first(_statuses(room_id, player_id))


@prepared
def _statuses(room_id: int, player_id: int) -> QuerySet[Member, str]:
    return Member.objects.filter(room=room_id, player=player_id).values_list("status", flat=True)


@prepared
def _rooms(room_id: int) -> QuerySet[Room]:
    return Room.objects.filter(pk=room_id)


def refuse_if_removed(room_id: int, player: Player) -> None:
    if status_of(room_id, player.pk) == Member.Status.REMOVED:
        raise Refused("removed", _("The host has removed you from this room."), 403)


def regulars(room_id: int) -> list[Player]:
    """The members who get a seat at the next deal, in the order in which they joined."""
    members = Member.objects.filter(room=room_id, status=Member.Status.IN).select_related("player").order_by("pk")
    return [member.player for member in members if member.player.listed]


def require_host(locked: LockedRace, player_id: int | None) -> None:
    """The owner is always a host. Whoever stands in for them is one too, while still in the room."""
    race, gone = locked.race, (Member.Status.LEFT, Member.Status.REMOVED)
    if player_id is None or not (
        player_id == race.room.owner_id
        or (player_id == race.host_id and status_of(race.room_id, player_id) not in gone)
    ):
        raise Refused("not_host", _("Only the host can do that."), 403)


def note_arrival(locked: LockedRace, player_id: int) -> None:
    """The owner takes over again from a stand-in, and a regular takes over from an owner who has gone."""
    if not Race.room.is_cached(locked.race):
        locked.race.room = _rooms(locked.race.room_id)[0]
    if locked.race.room.owner_id is None:
        _hand_over(locked, newcomer=player_id)
    _settle_heir(locked, [player_id])
    if locked.race.room.owner_id == player_id:
        locked.race.host_id = player_id


def note_departure(locked: LockedRace, player_id: int, status: Member.Status = Member.Status.LEFT) -> None:
    """Record that a player has left the room. If they owned it, it passes to a regular."""
    set_status(locked, player_id, status)
    if locked.race.room.owner_id == player_id:
        _hand_over(locked)


def note_present(race_id: int, player_ids: Collection[int]) -> None:
    """Record that these players have the room in view. If it is waiting for a new owner, one of them takes it."""
    with changing_room(Race.objects.select_related("room").get(pk=race_id).room) as locked:
        _settle_heir(locked, player_ids)


def give_up_rooms(player: Player) -> None:
    """Pass on the rooms of a player who was banned or deleted."""
    for room in Room.objects.filter(owner=player, races__isnull=False).distinct():
        with changing_room(room) as locked:
            note_departure(locked, player.pk, Member.Status.OUT)


def _hand_over(locked: LockedRace, newcomer: int | None = None) -> None:
    """Give the room to its longest-standing regular for now. `_settle_heir` passes it to one who is really there."""
    room = locked.race.room
    heirs = [player.pk for player in regulars(room.pk) if player.pk != newcomer]
    newest = room.members.filter(player__in=heirs).aggregate(newest=Max("pk"))["newest"]
    _set_owner(locked, next(iter(heirs), newcomer), newest)


def _settle_heir(locked: LockedRace, present: Collection[int]) -> None:
    room = locked.race.room
    if room.heirs_up_to is None:
        return
    there = room.members.filter(pk__lte=room.heirs_up_to, player__in=present, status=Member.Status.IN)
    if heirs := list(there.order_by("pk").values_list("player", flat=True)):
        _set_owner(locked, room.owner_id if room.owner_id in heirs else heirs[0], None)


def _set_owner(locked: LockedRace, player_id: int | None, heirs_up_to: int | None) -> None:
    race = locked.race
    race.room.owner_id, race.room.heirs_up_to = player_id, heirs_up_to
    race.room.save(update_fields=["owner", "heirs_up_to"])
    if race.status == Status.WAITING and locked.entry_of(player_id):
        race.host_id = player_id
    locked.snapshot_changed = True
