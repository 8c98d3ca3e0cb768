"""Carrying a room to its next deal."""

import contextlib

from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.players.models import Player
from games.races.models import UNFINISHED, Member, Race, Room, Status
from games.races.options import Options
from games.races.rooms import membership
from games.races.rooms.hosting import choose_deal, opening_empty_race
from games.races.rooms.scores import next_round
from games.races.rooms.seating import join_race, seat, seat_bot
from games.races.storage.locking import LockedRace, lock_race


def accept_rematch(race: Race, player: Player) -> Race:
    """The room's next race, with the player seated and ready. The first to ask makes it."""
    if race.status != Status.FINISHED:
        raise Refused("not_finished", _("A rematch can begin once this race has finished."))
    room = (race.next or race).room
    following = room.latest_race
    if following.status not in UNFINISHED:
        status = membership.status_of(room.pk, player.pk)
        if status == Member.Status.REMOVED or not (status or race.entries.filter(player=player).exists()):
            raise Refused("not_seated", _("Only the players of this room can ask for a rematch."), 403)
        following = _go_on(room, player, rematch=True)
    join_race(following.pk, player, ready=True)
    return following


def enter_room(room: Room, player: Player, *, ready: bool) -> Race:
    """The room's present race, made if the last is over. The player has a seat in it if one can be had."""
    membership.refuse_if_removed(room.pk, player)
    race = room.latest_race
    if race.status not in UNFINISHED:
        if not race.allows.room or not room.races.filter(status=Status.FINISHED).exists():
            raise Refused("cancelled", _("This room has closed."))
        race = _go_on(room, player, rematch=False)
    try:
        join_race(race.pk, player, ready=ready, away=True)
    except Refused as refusal:
        if refusal.code not in ("full", "started"):
            raise
    return race


def _go_on(room: Room, asker: Player, *, rematch: bool) -> Race:
    last = room.latest_race
    options = Options.of(last, deal=None, start=None, seats=last.seats if last.allows.room else 1)
    options.handicap &= last.allows.room
    deal = choose_deal(options)  # which cannot be done under the lock
    with membership.changing_room(room) as over:
        if over.race.status in UNFINISHED or over.race.next:
            return over.race.next or over.race
        kind = Race.Kind.PRACTICE if options.practice else Race.Kind.RACE
        fields: dict[str, object] = {"kind": kind, "host": asker, "rematch": rematch}
        # A daily attempt or a challenge must keep its link, so a rematch after one opens a new room.
        if kind == last.kind or last.allows.room:
            series_number, round_ = next_round(over.race)
            fields |= {"room": over.race.room, "series_number": series_number, "round": round_}
        with opening_empty_race(options, deal, **fields) as locked:
            _hold_seats(over, locked, asker)
        over.race.next = locked.race
        # Cancelled races get pruned, so the race before a cancelled one must point at the new race too.
        for earlier in Race.objects.filter(next=over.race).values_list("pk", flat=True):
            if over.race.status == Status.CANCELLED:
                with lock_race(earlier) as before:
                    before.race.next = locked.race
        return locked.race


def _hold_seats(over: LockedRace, locked: LockedRace, asker: Player) -> None:
    people = membership.regulars(locked.race.room_id)
    bots = [entry.player for entry in over.entries if entry.player.kind == Player.Kind.BOT]
    with contextlib.suppress(Refused):  # once every seat is taken
        for player in dict.fromkeys([*people, asker]):
            seat(locked, player, held=True)
        for bot in bots:
            seat_bot(locked, bot)
    for entry in locked.entries:
        if (before := over.entry_of(entry.player_id)) and before.par_chosen:
            entry.par_ms, entry.par_chosen = before.par_ms, True
    seated = [entry.player_id for entry in locked.humans]
    locked.race.host_id = next(pk for pk in (locked.race.room.owner_id, asker.pk, *seated) if pk in seated)
