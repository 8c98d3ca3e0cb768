"""Who sits where while a race waits."""

from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from games.errors import Refused
from games.players.identity import refuse_if_banned
from games.players.models import Player
from games.races.events import announce_change
from games.races.lifecycle import begin_countdown, cancel, changing
from games.races.locking import Table
from games.races.models import Entry, Race, Status
from games.races.opponents import bot_player, script_bot
from games.races.sightings import has_met


def join_race(race_id: int, player: Player, *, ready: bool = False) -> None:
    with changing(race_id) as table:
        entry = table.entry_of(player.pk)
        if entry is None:
            require_waiting(table)
            if table.race.room.removed.filter(pk=player.pk).exists():
                raise Refused("removed", _("The host has removed you from this room."), 403)
            entry = seat(table, player)
        if table.race.status == Status.WAITING:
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
        _accept(table, entry, ready=ready)


def start_race(race_id: int, player_id: int | None) -> None:
    with changing(race_id) as table:
        require_host(table, player_id)
        require_waiting(table)
        for entry in [entry for entry in table.entries if entry.held and entry.player_id != player_id]:
            _unseat(table, entry)
        begin_countdown(table)


def add_bot(race_id: int, host: Player, pace: str) -> None:
    with changing(race_id) as table:
        require_host(table, host.pk)
        require_waiting(table)
        seat_bot(table, bot_player(pace))
        _start_if_all_ready(table)


def leave_race(race_id: int, player: Player) -> None:
    """Leave a waiting race or, given a finished one, whichever race its room has reached."""
    following: int | None = race_id
    while following is not None:
        with changing(following) as table:
            following = _leave(table, player)


def remove_player(race_id: int, host: Player, player_id: int) -> None:
    with changing(race_id) as table:
        require_host(table, host.pk)
        require_waiting(table)
        entry = table.entry_of(player_id)
        if entry is None or player_id == host.pk or entry.player.kind == Player.Kind.GHOST:
            raise Refused("not_removable", _("You can only remove another player who has a seat here."))
        if entry.human:
            table.race.room.removed.add(player_id)
        _unseat(table, entry)
        _start_if_all_ready(table)


def stand_in_as_host(race_id: int, player_id: int) -> None:
    """Let a player who is here host until the room's owner is back."""
    with changing(race_id) as table:
        if table.race.status == Status.WAITING and table.entry_of(player_id):
            table.race.host_id = player_id


def seat(table: Table, player: Player, *, held: bool = False) -> Entry:
    race = table.race
    if len(table.entries) >= race.seats:
        raise Refused("full", _("Every seat is taken. You can still watch."))
    human = player.kind == Player.Kind.HUMAN
    first_sight = human and not has_met(player.pk, race.deal_id)
    entry = Entry.objects.create(race=race, player=player, ready=not human, held=held, first_sight=first_sight)
    table.entries.append(entry)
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


def require_host(table: Table, player_id: int | None) -> None:
    if player_id is None or table.race.host_id != player_id:
        raise Refused("not_host", _("Only the host can do that."), 403)


def _leave(table: Table, player: Player) -> int | None:
    """Gives the room's next race, if that has to be left too."""
    race, entry = table.race, table.entry_of(player.pk)
    if race.status == Status.FINISHED:
        if entry is not None:
            entry.left = True
        if race.next is not None and race.next.status in (Status.WAITING, Status.FINISHED):
            return race.next.pk
    elif entry is not None and race.status != Status.CANCELLED:
        require_waiting(table)
        _unseat(table, entry)
        _start_if_all_ready(table)
    return None


def _accept(table: Table, entry: Entry, *, ready: bool) -> None:
    entry.ready = ready
    entry.held = False
    race = table.race
    if race.host_id != entry.player_id and race.room.owner_id == entry.player_id:
        race.host_id = entry.player_id
    _start_if_all_ready(table)


def _start_if_all_ready(table: Table) -> None:
    race = table.race
    # A rematch does not wait for seats that nobody held.
    complete = len(table.entries) == race.seats or (race.rematch and len(table.entries) > 1)
    if race.status == Status.WAITING and complete and all(entry.ready for entry in table.entries):
        begin_countdown(table)


def _unseat(table: Table, entry: Entry) -> None:
    race = table.race
    table.entries.remove(entry)
    Entry.objects.filter(pk=entry.pk).delete()
    if not table.humans or race.kind == Race.Kind.QUICK:
        cancel(table)
        return
    if race.host_id == entry.player_id:
        race.host_id = min(table.humans, key=lambda other: other.held).player_id
    if race.room.owner_id == entry.player_id and not entry.held:
        race.room.owner_id = race.host_id
        race.room.save(update_fields=["owner"])
