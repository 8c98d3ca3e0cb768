"""Who sits where while a race waits, and when it begins."""

from collections.abc import Collection
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from games.errors import Refused
from games.players.identity import refuse_if_banned
from games.players.models import Player
from games.prepared import insert
from games.races import rooms, secrecy
from games.races.events import announce_change
from games.races.lifecycle import begin_countdown, call_off_countdown, cancel, changing
from games.races.locking import Table
from games.races.models import Entry, Member, Race, Status
from games.races.opponents import bot_player, script_bot
from games.races.rooms import changing_room, require_host
from games.races.sightings import has_met


def join_race(race_id: int, player: Player, *, ready: bool = False, away: bool = False) -> None:
    """With `away`, the race does not begin until the player has connected."""
    with changing(race_id) as table:
        entry = table.entry_of(player.pk)
        if entry is None:
            require_waiting(table)
            rooms.refuse_if_removed(table.race.room_id, player)
            secrecy.require(secrecy.cards_withheld(table.race.deal, player.pk))  # a seat shows the cards
            entry = seat(table, player)
        if table.race.status == Status.WAITING:
            entry.away = entry.away or away
            _accept(table, entry, ready=ready or entry.ready)
            # Joining again is how a seated player shows the room a new name.
            transaction.on_commit(partial(announce_change, race_id))


def set_ready(race_id: int, player_id: int | None, ready: bool) -> None:
    with changing(race_id) as table:
        entry = table.require_entry(player_id)
        refuse_if_banned(entry.player)  # the socket may be older than the ban
        if ready and table.race.status in (Status.COUNTDOWN, Status.RUNNING):
            return  # a repeat, perhaps after reconnecting
        require_waiting(table)
        entry.away = False
        _accept(table, entry, ready=ready)


def note_away(race_id: int, player_id: int, on_purpose: bool) -> None:
    """The player has no page in view. Having turned from it stops a countdown; having lost the line does not."""
    with changing(race_id) as table:
        entry = None if table.race.allows.scheduled else table.entry_of(player_id)
        if entry is not None and on_purpose and table.race.status == Status.COUNTDOWN:
            call_off_countdown(table)
        if entry is None or table.race.status != Status.WAITING:
            return
        entry.away = True
        if table.race.allows.pairing and len(table.entries) > 1:
            _unseat(table, entry)  # so that the other is paired again
            rooms.note_departure(table, player_id, Member.Status.OUT)


def note_back(race_id: int, player_id: int) -> None:
    with changing(race_id) as table:
        entry = table.entry_of(player_id)
        if entry is not None and table.race.status == Status.WAITING:
            entry.away = False
            rooms.note_arrival(table, player_id)
            _start_if_all_ready(table)


def give_up_on(race_id: int, player_ids: Collection[int], seat_wanted: bool = False) -> None:
    """These players have long been gone. A seat is freed if it was only held, or if a newcomer has none."""
    with changing(race_id) as table:
        if table.race.status != Status.WAITING:
            return
        for entry in [entry for entry in table.humans if entry.player_id in player_ids]:
            entry.away = True
            in_the_way = seat_wanted and len(table.entries) == table.race.seats
            if (entry.held or in_the_way) and len(table.humans) > 1:
                _leave_out(table, entry)
        _start_if_all_ready(table)


def start_race(race_id: int, player_id: int | None) -> None:
    """Begin with those who are here."""
    with changing(race_id) as table:
        require_host(table, player_id)
        require_waiting(table)
        if table.race.allows.scheduled:
            raise Refused("scheduled", _("This race starts by itself, with the rest of its event."))
        table.require_entry(player_id)
        for entry in [entry for entry in table.entries if (entry.held or entry.away) and entry.player_id != player_id]:
            _leave_out(table, entry)
        begin_countdown(table)


def add_bot(race_id: int, host: Player, pace: str) -> None:
    with changing(race_id) as table:
        require_host(table, host.pk)
        require_waiting(table)
        seat_bot(table, bot_player(pace))
        _start_if_all_ready(table)


def leave_race(race_id: int, player: Player) -> None:
    """Leave the race's room, whichever deal it has reached. A run in play has to be resigned first."""
    with changing_room(Race.objects.select_related("room").get(pk=race_id).room) as table:
        race, entry = table.race, table.entry_of(player.pk)
        if entry is not None and not entry.result and race.status != Status.CANCELLED:
            require_waiting(table)
            _unseat(table, entry)
            if race.allows.pairing:
                cancel(table)
        if rooms.status_of(race.room_id, player.pk) in (Member.Status.IN, Member.Status.OUT):
            rooms.note_departure(table, player.pk)
        _start_if_all_ready(table)


def remove_player(race_id: int, host: Player, player_id: int) -> None:
    """Unseat a bot, or put a person out of the race's room for good. Not while a deal is being played."""
    with changing_room(Race.objects.select_related("room").get(pk=race_id).room) as table:
        require_host(table, host.pk)
        race = table.race
        if race.status != Status.FINISHED:
            require_waiting(table)
        entry = table.entry_of(player_id) if race.status == Status.WAITING else None
        is_member = rooms.status_of(race.room_id, player_id) is not None
        is_bot = entry is not None and entry.player.kind == Player.Kind.BOT
        if player_id in (host.pk, race.room.owner_id) or not (is_member or is_bot):
            raise Refused("not_removable", _("You can only remove another player of this room, and not its host."))
        if is_member:
            rooms.set_status(table, player_id, Member.Status.REMOVED)
        if entry is not None:
            _unseat(table, entry)
            _start_if_all_ready(table)


def stand_in_as_host(race_id: int, present: Collection[int]) -> None:
    """Of the players who are here, the one of longest standing hosts until the room's owner is back."""
    with changing(race_id) as table:
        in_order = [*(player.pk for player in rooms.regulars(table.race.room_id)), *present]
        here = [player_id for player_id in in_order if player_id in present and table.entry_of(player_id)]
        if table.race.status == Status.WAITING and here:
            table.race.host_id = here[0]


def seat(table: Table, player: Player, *, held: bool = False) -> Entry:
    race = table.race
    if len(table.entries) >= race.seats:
        raise Refused("full", _("Every seat is taken. You can still watch."))
    human = player.kind == Player.Kind.HUMAN
    first_sight = human and not has_met(player.pk, race.deal_id)
    insert(entry := Entry(race=race, player=player, ready=not human, held=held, first_sight=first_sight))
    table.entries.append(entry)
    if human:
        rooms.set_status(table, player.pk, Member.Status.IN)
    return entry


def seat_bot(table: Table, bot: Player) -> None:
    if table.entry_of(bot.pk):
        raise Refused("bot_seated", _("A bot of that pace is already seated."))
    script_bot(table.race, seat(table, bot))


def require_waiting(table: Table) -> None:
    if table.race.status == Status.CANCELLED:
        raise Refused("cancelled", _("This race was cancelled before it started."))
    if table.race.status != Status.WAITING:
        raise Refused("started", _("This race has already started."))


def _accept(table: Table, entry: Entry, *, ready: bool) -> None:
    entry.ready = ready
    entry.held = False
    rooms.note_arrival(table, entry.player_id)
    _start_if_all_ready(table)


def _start_if_all_ready(table: Table) -> None:
    race = table.race
    complete = len(table.entries) == race.seats or (race.rematch and len(table.entries) > 1)
    willing = all(entry.ready and not entry.away for entry in table.entries)
    if race.status == Status.WAITING and complete and willing and not race.allows.scheduled:
        begin_countdown(table)


def _leave_out(table: Table, entry: Entry) -> None:
    rooms.set_status(table, entry.player_id, Member.Status.OUT)
    _unseat(table, entry)


def _unseat(table: Table, entry: Entry) -> None:
    table.entries.remove(entry)
    Entry.objects.filter(pk=entry.pk).delete()
    if not table.humans:
        cancel(table)
    elif table.race.host_id == entry.player_id:
        table.race.host_id = min(table.humans, key=lambda other: (other.away, other.held)).player_id
