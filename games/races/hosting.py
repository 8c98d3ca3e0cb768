"""Making a race, and changing its options."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from pydantic import ValidationError

from games.clock import now_ms
from games.deals.models import Deal
from games.deals.services import daily_deal, draw_secret_deal, numbered_deal
from games.errors import Refused
from games.players.models import Player
from games.races.codes import RACE_CODE_LENGTH, new_code
from games.races.lifecycle import WAITING_LIMIT_MS, changing
from games.races.locking import Table, locked
from games.races.log import append_locked
from games.races.models import Entry, Race, Room, Status
from games.races.opponents import bot_player, checked_steps, script_bot
from games.races.options import OptionChanges, Options
from games.races.seating import require_host, require_waiting, seat, seat_bot
from games.races.sightings import has_met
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


def change_options(race: Race, host: Player, changes: OptionChanges) -> None:
    given = changes.model_dump(exclude_unset=True)
    with changing(race.pk) as table:  # refuse before spending a deal, which cannot be drawn under the lock
        _require_editable(table, host)
    before, options = Options.of(race), _changed_options(race, given)
    redraw = (options.game, options.deal, options.difficulty) != (before.game, before.deal, before.difficulty)
    deal = choose_deal(options) if redraw else race.deal
    with changing(race.pk) as table:
        _require_editable(table, host)
        if options.seats < len(table.entries):
            raise Refused("too_few_seats", _("More players than that are already seated."))
        if options != before:
            _apply_options(table, options, deal)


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


def _require_editable(table: Table, host: Player) -> None:
    require_host(table, host.pk)
    require_waiting(table)
    if table.race.kind not in (Race.Kind.RACE, Race.Kind.PRACTICE) or any(entry.seq for entry in table.entries):
        raise Refused("fixed_options", _("The options of this race are fixed."))


def _changed_options(race: Race, given: dict[str, Any]) -> Options:
    try:
        return Options.of(race, **given)
    except ValidationError as error:
        problem = error.errors()[0]
        raise Refused("invalid", " ".join([*map(str, problem["loc"]), problem["msg"]]), 422) from None


def _apply_options(table: Table, options: Options, deal: Deal) -> None:
    race = table.race
    race.deal = deal
    for name, value in options.race_fields().items():
        setattr(race, name, value)
    if (options.series, options.length) != (race.room.series, race.room.length):
        # The score so far was played under other terms.
        race.room = successor_room(race.room, options)
        race.round = 1
    for entry in table.entries:
        _reconsider(race, entry)


def successor_room(room: Room, options: Options) -> Room:
    """The same people with a clean score."""
    successor = Room.objects.create(series=options.series, length=options.length, owner_id=room.owner_id)
    successor.removed.set(room.removed.all())
    return successor


def _reconsider(race: Race, entry: Entry) -> None:
    if entry.human:
        entry.ready = False
        entry.first_sight = not has_met(entry.player_id, race.deal_id)
    else:
        script_bot(race, entry)
