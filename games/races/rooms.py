"""Who is in a room, and who hosts it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from django.db import connection, transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.errors import Refused
from games.players.models import Player
from games.prepared import first, prepared
from games.races.lifecycle import changing
from games.races.locking import Table
from games.races.models import UNFINISHED, Member, Race, Room, Status


@contextmanager
def changing_room(room: Room) -> Iterator[Table]:
    """Lock the room's latest race, which stands for the room."""
    while True:
        with changing(room.latest_race.pk) as table:
            if room.latest_race.pk == table.race.pk:  # or the room went on while the lock was awaited
                yield table
                return


def set_status(table: Table, player_id: int, status: Member.Status) -> None:
    if not table.race.allows.room:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO races_member (room_id, player_id, status, changed_at) VALUES (%s, %s, %s, %s) "
            "ON CONFLICT (room_id, player_id) DO UPDATE SET status = excluded.status, changed_at = excluded.changed_at",
            [table.race.room_id, player_id, str(status), now_ms()],
        )
    table.room_changed = True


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
    """Those for whom the next deal holds a seat, the longest there first."""
    members = Member.objects.filter(room=room_id, status=Member.Status.IN).select_related("player").order_by("pk")
    return [member.player for member in members if member.player.listed]


def require_host(table: Table, player_id: int | None) -> None:
    """The owner is always a host. Whoever stands in for them is one too, while still in the room."""
    race, gone = table.race, (Member.Status.LEFT, Member.Status.REMOVED)
    if player_id is None or not (
        player_id == race.room.owner_id
        or (player_id == race.host_id and status_of(race.room_id, player_id) not in gone)
    ):
        raise Refused("not_host", _("Only the host can do that."), 403)


def note_arrival(table: Table, player_id: int) -> None:
    """The owner takes over again from a stand-in, and a regular takes over from an owner who has gone."""
    if not Race.room.is_cached(table.race):
        table.race.room = _rooms(table.race.room_id)[0]
    if table.race.room.owner_id is None:
        _hand_over(table, newcomer=player_id)
    _settle_heir(table, [player_id])
    if table.race.room.owner_id == player_id:
        table.race.host_id = player_id


def note_departure(table: Table, player_id: int, status: Member.Status = Member.Status.LEFT) -> None:
    """Only by leaving does an owner give up the room."""
    set_status(table, player_id, status)
    if table.race.room.owner_id == player_id:
        _hand_over(table)


def note_present(race_id: int, player_ids: Collection[int]) -> None:
    """These players have a page of the race's room in view."""
    with changing_room(Race.objects.select_related("room").get(pk=race_id).room) as table:
        _settle_heir(table, player_ids)


def give_up_rooms(player: Player) -> None:
    """For a player who was banned or deleted."""
    for room in Room.objects.filter(owner=player, races__isnull=False).distinct():
        with changing_room(room) as table:
            note_departure(table, player.pk, Member.Status.OUT)


def note_attended(race_ids: Sequence[int]) -> None:
    """Not through `locked`: no snapshot shows this. A race that is locked just now can wait for the next call."""
    for start in range(0, len(race_ids), 500):
        with transaction.atomic():
            races = Race.objects.filter(pk__in=race_ids[start : start + 500], status__in=UNFINISHED)
            free = races.select_for_update(skip_locked=True, no_key=True).values_list("pk", flat=True)
            Race.objects.filter(pk__in=list(free)).update(attended_at=now_ms())


def _hand_over(table: Table, newcomer: int | None = None) -> None:
    """The regular of longest standing holds the room until one of the regulars is known to be there."""
    room = table.race.room
    heirs = [player.pk for player in regulars(room.pk) if player.pk != newcomer]
    newest = room.members.filter(player__in=heirs).aggregate(newest=Max("pk"))["newest"]
    _set_owner(table, next(iter(heirs), newcomer), newest)


def _settle_heir(table: Table, present: Collection[int]) -> None:
    room = table.race.room
    if room.heirs_up_to is None:
        return
    there = room.members.filter(pk__lte=room.heirs_up_to, player__in=present, status=Member.Status.IN)
    if heirs := list(there.order_by("pk").values_list("player", flat=True)):
        _set_owner(table, room.owner_id if room.owner_id in heirs else heirs[0], None)


def _set_owner(table: Table, player_id: int | None, heirs_up_to: int | None) -> None:
    race = table.race
    race.room.owner_id, race.room.heirs_up_to = player_id, heirs_up_to
    race.room.save(update_fields=["owner", "heirs_up_to"])
    if race.status == Status.WAITING and table.entry_of(player_id):
        race.host_id = player_id
    table.room_changed = True
