"""Changing the options of a race that is waiting."""

from typing import Any

from django.utils.translation import gettext as _
from pydantic import ValidationError

from games.deals.models import Deal
from games.errors import Refused
from games.players.models import Player
from games.races.hosting import choose_deal, successor_room
from games.races.lifecycle import changing
from games.races.locking import Table
from games.races.models import Entry, Race
from games.races.opponents import script_bot
from games.races.options import OptionChanges, Options
from games.races.seating import require_host, require_waiting
from games.races.sightings import has_met
from games.schemas import invalid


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


def _require_editable(table: Table, host: Player) -> None:
    require_host(table, host.pk)
    require_waiting(table)
    if table.race.kind not in (Race.Kind.RACE, Race.Kind.PRACTICE) or any(entry.seq for entry in table.entries):
        raise Refused("fixed_options", _("The options of this race are fixed."))


def _changed_options(race: Race, given: dict[str, Any]) -> Options:
    try:
        return Options.of(race, **given)
    except ValidationError as error:
        raise invalid(error) from None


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


def _reconsider(race: Race, entry: Entry) -> None:
    if entry.human:
        entry.ready = False
        entry.first_sight = not has_met(entry.player_id, race.deal_id)
    else:
        script_bot(race, entry)
