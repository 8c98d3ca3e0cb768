"""Who sits where while a race waits, and when it begins."""

from collections.abc import Collection
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.common.prepared import insert
from games.players.identity import refuse_if_banned
from games.players.models import Player
from games.races.models import Entry, Member, Race, Status
from games.races.rooms import membership
from games.races.rooms.membership import changing_room, require_host
from games.races.running.handicaps import give_par
from games.races.running.lifecycle import begin_countdown, call_off_countdown, cancel, changing
from games.races.running.opponents import bot_player, ghost_player, script_bot, script_ghost
from games.races.storage.announcements import announce_change
from games.races.storage.locking import LockedRace
from games.races.visibility import secrecy
from games.races.visibility.sightings import has_met


def join_race(race_id: int, player: Player, *, ready: bool = False, away: bool = False) -> None:
    """With `away`, the race does not begin until the player has connected."""
    with changing(race_id) as locked:
        entry = locked.entry_of(player.pk)
        if entry is None:
            require_waiting(locked)
            if locked.race.allows.duel:
                raise _full()
            membership.refuse_if_removed(locked.race.room_id, player)
            secrecy.require(secrecy.cards_withheld(locked.race.deal, player.pk))  # a seat shows the cards
            entry = seat(locked, player)
        if locked.race.status == Status.WAITING:
            entry.away = entry.away or away
            _accept(locked, entry, ready=ready or entry.ready)
            # Joining again is how a seated player shows the room a new name.
            transaction.on_commit(partial(announce_change, race_id))


def set_ready(race_id: int, player_id: int | None, ready: bool) -> None:
    with changing(race_id) as locked:
        entry = locked.require_entry(player_id)
        refuse_if_banned(entry.player)  # the socket may be older than the ban
        if ready and locked.race.status in (Status.COUNTDOWN, Status.RUNNING):
            return  # a repeat, perhaps after reconnecting
        require_waiting(locked)
        entry.away = False
        _accept(locked, entry, ready=ready)


def note_away(race_id: int, player_id: int, on_purpose: bool) -> None:
    """Record that the player has no page in view. Hiding the page stops a countdown, but a lost connection does not."""
    with changing(race_id) as locked:
        entry = None if locked.race.allows.scheduled else locked.entry_of(player_id)
        stops = on_purpose or locked.race.allows.recorded  # so that the recorded run is freed for another
        if entry is not None and stops and locked.race.status == Status.COUNTDOWN:
            call_off_countdown(locked)
        if entry is None or locked.race.status != Status.WAITING:
            return
        entry.away = True
        if locked.race.allows.pairing and len(locked.entries) > 1:
            _unseat(locked, entry)  # so that the other is paired again
            membership.note_departure(locked, player_id, Member.Status.OUT)


def note_back(race_id: int, player_id: int) -> None:
    with changing(race_id) as locked:
        entry = locked.entry_of(player_id)
        if entry is not None and locked.race.status == Status.WAITING:
            entry.away = False
            membership.note_arrival(locked, player_id)
            _start_if_all_ready(locked)


def give_up_on(race_id: int, player_ids: Collection[int], seat_wanted: bool = False) -> None:
    """Stop waiting for players who have long been gone. A seat is freed if it was only held, or a newcomer needs it."""
    with changing(race_id) as locked:
        if locked.race.status != Status.WAITING:
            return
        for entry in [entry for entry in locked.humans if entry.player_id in player_ids]:
            entry.away = True
            in_the_way = seat_wanted and len(locked.entries) == locked.race.seats
            if (entry.held or in_the_way) and len(locked.humans) > 1 and not locked.race.allows.duel:
                _leave_out(locked, entry)
        _start_if_all_ready(locked)


def start_race(race_id: int, player_id: int | None) -> None:
    """Begin with those who are here."""
    with changing(race_id) as locked:
        require_host(locked, player_id)
        require_waiting(locked)
        if locked.race.allows.scheduled:
            raise Refused("scheduled", _("This race starts by itself, with the rest of its event."))
        locked.require_entry(player_id)
        if locked.race.allows.duel and len(locked.humans) > 1:
            raise Refused("not_ready", _("This race starts when you are both ready."))
        for entry in [entry for entry in locked.entries if (entry.held or entry.away) and entry.player_id != player_id]:
            _leave_out(locked, entry)
        begin_countdown(locked)


def add_bot(race_id: int, host: Player, pace: str) -> None:
    with changing(race_id) as locked:
        require_host(locked, host.pk)
        require_waiting(locked)
        seat_bot(locked, bot_player(pace))
        _start_if_all_ready(locked)


def leave_race(race_id: int, player: Player) -> None:
    """Leave the race's room, whichever deal it has reached. A run in play has to be resigned first."""
    with changing_room(Race.objects.select_related("room").get(pk=race_id).room) as locked:
        race, entry = locked.race, locked.entry_of(player.pk)
        if entry is not None and not entry.result and race.status != Status.CANCELLED:
            require_waiting(locked)
            _unseat(locked, entry)
            if race.allows.pairing or race.allows.duel:
                cancel(locked)
        if membership.status_of(race.room_id, player.pk) in (Member.Status.IN, Member.Status.OUT):
            membership.note_departure(locked, player.pk)
        _start_if_all_ready(locked)


def remove_player(race_id: int, host: Player, player_id: int) -> None:
    """Unseat a bot, or put a person out of the race's room for good. Not while a deal is being played."""
    with changing_room(Race.objects.select_related("room").get(pk=race_id).room) as locked:
        require_host(locked, host.pk)
        race = locked.race
        if race.status != Status.FINISHED:
            require_waiting(locked)
        entry = locked.entry_of(player_id) if race.status == Status.WAITING else None
        is_member = membership.status_of(race.room_id, player_id) is not None
        is_bot = entry is not None and entry.player.kind == Player.Kind.BOT
        if race.allows.duel or player_id in (host.pk, race.room.owner_id) or not (is_member or is_bot):
            raise Refused("not_removable", _("You can only remove another player of this room, and not its host."))
        if is_member:
            membership.set_status(locked, player_id, Member.Status.REMOVED)
        if entry is not None:
            _unseat(locked, entry)
            _start_if_all_ready(locked)


def stand_in_as_host(race_id: int, present: Collection[int]) -> None:
    """Of the players who are here, the one of longest standing hosts until the room's owner is back."""
    with changing(race_id) as locked:
        in_order = [*(player.pk for player in membership.regulars(locked.race.room_id)), *present]
        here = [player_id for player_id in in_order if player_id in present and locked.entry_of(player_id)]
        if locked.race.status == Status.WAITING and here:
            locked.race.host_id = here[0]


def seat(locked: LockedRace, player: Player, *, held: bool = False) -> Entry:
    race = locked.race
    if len(locked.entries) >= race.seats:
        raise _full()
    human = player.kind == Player.Kind.HUMAN
    first_sight = human and not has_met(player.pk, race.deal_id)
    entry = Entry(race=race, player=player, ready=not human, held=held, first_sight=first_sight)
    give_par(race, entry)
    insert(entry)
    locked.entries.append(entry)
    if human:
        membership.set_status(locked, player.pk, Member.Status.IN)
    return entry


def seat_bot(locked: LockedRace, bot: Player) -> None:
    if locked.entry_of(bot.pk):
        raise Refused("bot_seated", _("A bot of that pace is already seated."))
    script_bot(locked.race, seat(locked, bot))


def seat_ghost(locked: LockedRace, original: Entry) -> None:
    """Add a seat for the ghost of a finished run on the same deal."""
    locked.race.seats = len(locked.entries) + 1
    script_ghost(locked.race, seat(locked, ghost_player(original.player)), original)


def require_waiting(locked: LockedRace) -> None:
    if locked.race.status == Status.CANCELLED:
        raise Refused("cancelled", _("This race was cancelled before it started."))
    if locked.race.status != Status.WAITING:
        raise Refused("started", _("This race has already started."))


def _full() -> Refused:
    return Refused("full", _("Every seat is taken. You can still watch."))


def _accept(locked: LockedRace, entry: Entry, *, ready: bool) -> None:
    entry.ready = ready
    entry.held = False
    membership.note_arrival(locked, entry.player_id)
    _start_if_all_ready(locked)


def _start_if_all_ready(locked: LockedRace) -> None:
    race = locked.race
    complete = len(locked.entries) == race.seats or (race.rematch and len(locked.entries) > 1)
    willing = all(entry.ready and not entry.away for entry in locked.entries)
    if race.status == Status.WAITING and complete and willing and not race.allows.scheduled:
        begin_countdown(locked)


def _leave_out(locked: LockedRace, entry: Entry) -> None:
    membership.set_status(locked, entry.player_id, Member.Status.OUT)
    _unseat(locked, entry)


def _unseat(locked: LockedRace, entry: Entry) -> None:
    locked.entries.remove(entry)
    Entry.objects.filter(pk=entry.pk).delete()
    if not locked.humans:
        cancel(locked)
    elif locked.race.host_id == entry.player_id:
        locked.race.host_id = min(locked.humans, key=lambda other: (other.away, other.held)).player_id
