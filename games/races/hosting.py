"""Making a race."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.deals.models import Deal
from games.deals.services import daily_deal, draw_secret_deal, numbered_deal
from games.errors import Refused
from games.players.models import Player
from games.races.codes import RACE_CODE_LENGTH, new_code
from games.races.lifecycle import WAITING_LIMIT_MS
from games.races.locking import Table, locked
from games.races.log import append_locked
from games.races.models import Race, Room, Status
from games.races.opponents import bot_player, checked_steps
from games.races.options import Options
from games.races.seating import seat, seat_bot
from games.rules import VARIANTS, IllegalLogError


def create_race(host: Player, options: Options) -> Race:
    kind = Race.Kind.PRACTICE if options.practice else Race.Kind.RACE
    with opening_race(host, options, choose_deal(options), kind=kind) as table:
        if options.bot:
            seat_bot(table, bot_player(options.bot))
        if options.moves:
            _start_after(table, options.moves)
    return table.race


def enter_daily(player: Player, game: str) -> Race:
    """The player's attempt at today's deal: the one they began, or a new one."""
    deal = daily_deal(VARIANTS[game]).deal
    attempts = Race.objects.filter(deal=deal, secret=True, entries__player=player).exclude(status=Status.CANCELLED)
    if begun := attempts.order_by("-entries__first_sight", "pk").first():
        return begun
    with opening_race(player, Options(game=game, seats=1, time_limit_s=3600), deal, kind=Race.Kind.DAILY) as table:
        return table.race


def choose_deal(options: Options) -> Deal:
    variant = VARIANTS[options.game]
    return numbered_deal(variant, options.deal) if options.deal else draw_secret_deal(variant, options.difficulty)


@contextmanager
def opening_race(host: Player, options: Options, deal: Deal, **fields: Any) -> Iterator[Table]:
    """Make a race with the host seated, and hold it so that the caller can seat others before anyone sees it."""
    with transaction.atomic():
        if "room" not in fields:
            fields["room"] = Room.objects.create(series=options.series, length=options.length, owner=host)
        fields = {**options.race_fields(), "host": host, "deal": deal, "due_at": now_ms() + WAITING_LIMIT_MS, **fields}
        with locked(_insert_race(fields).pk) as table:
            seat(table, host)
            yield table


def _insert_race(fields: dict[str, Any]) -> Race:
    while True:
        code = new_code(RACE_CODE_LENGTH)
        try:
            with transaction.atomic():
                return Race.objects.create(code=code, **fields)
        except IntegrityError:
            if not Race.objects.filter(code=code).exists():
                raise


def _start_after(table: Table, moves: list[str]) -> None:
    game = table.race.new_game()
    try:
        steps = checked_steps(game, ((move, 0) for move in moves))
    except IllegalLogError as error:
        raise Refused("illegal", f"moves: {error}", 422) from None
    if game.result:
        raise Refused("already_won", _("These moves already win the game, so there is nothing left to play."), 422)
    entry = table.entries[0]
    append_locked(entry, steps)
    entry.assisted = True


def successor_room(room: Room, options: Options) -> Room:
    """The same people with a clean score."""
    successor = Room.objects.create(series=options.series, length=options.length, owner_id=room.owner_id)
    successor.removed.set(room.removed.all())
    return successor
