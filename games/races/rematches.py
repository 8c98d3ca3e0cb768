"""Carrying a room to its next deal."""

from django.utils.translation import gettext as _

from games.errors import Refused
from games.players.models import Player
from games.races.hosting import choose_deal, opening_race, successor_room
from games.races.lifecycle import changing
from games.races.locking import Table
from games.races.models import Race, Status
from games.races.options import Options
from games.races.scores import room_json
from games.races.seating import join_race, seat, seat_bot


def accept_rematch(race: Race, player: Player) -> Race:
    """The room's next race, with the player seated and ready. The first to ask makes it."""
    if race.status != Status.FINISHED:
        raise Refused("not_finished", _("A rematch can begin once this race has finished."))
    while race.next is not None and race.next.status == Status.FINISHED:
        race = race.next
    following = _open_successor(race) or _make_successor(race, player)
    join_race(following.pk, player, ready=True)
    return following


def _open_successor(race: Race) -> Race | None:
    return race.next if race.next is not None and race.next.status != Status.CANCELLED else None


def _make_successor(race: Race, player: Player) -> Race:
    if not race.entries.filter(player=player).exists() or race.room.removed.filter(pk=player.pk).exists():
        raise Refused("not_seated", _("Only the players of this race can ask for a rematch."), 403)
    solo = race.kind in (Race.Kind.DAILY, Race.Kind.CHALLENGE)
    options = Options.of(race, deal=None, seats=1 if solo else race.seats)
    deal = choose_deal(options)
    with changing(race.pk) as finished:
        if already := _open_successor(finished.race):
            return already
        decided = bool(room_json(race)["winners"])
        with opening_race(
            player,
            options,
            deal,
            kind=Race.Kind.PRACTICE if options.practice else Race.Kind.RACE,
            room=successor_room(race.room, options) if decided else race.room,
            round=1 if decided else race.round + 1,
            rematch=True,
        ) as table:
            _hold_seats(finished, table)
        finished.race.next = table.race
        return table.race


def _hold_seats(finished: Table, table: Table) -> None:
    removed = set(table.race.room.removed.values_list("pk", flat=True))
    for entry in finished.entries:
        player = entry.player
        if player.kind == Player.Kind.BOT:
            seat_bot(table, player)
        elif entry.human and player.listed and not (entry.left or player.pk in removed or table.entry_of(player.pk)):
            seat(table, player, held=True)
