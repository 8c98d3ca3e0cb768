"""Changing the options of a race that is waiting."""

from typing import Any

from django.utils.translation import gettext as _

from games.clock import now_ms
from games.common.errors import Refused
from games.common.schemas import refusing_invalid
from games.deals.models import Deal
from games.deals.services import prepare_for_bots
from games.players.models import Player
from games.races.models import Entry, Race
from games.races.options import OptionChanges, Options
from games.races.rooms.hosting import choose_deal
from games.races.rooms.membership import require_host
from games.races.rooms.scores import room_json
from games.races.rooms.seating import require_waiting
from games.races.running.handicaps import give_par
from games.races.running.lifecycle import changing
from games.races.running.opponents import script_bot
from games.races.storage.locking import LockedRace
from games.races.visibility.secrecy import cards_withheld, choice_withheld, require
from games.races.visibility.sightings import has_met, is_fresh


def change_options(race: Race, host: Player, changes: OptionChanges, *, keep_score: bool = True) -> None:
    """With `keep_score`, a change that would start the room's score afresh is refused."""
    given = changes.model_dump(exclude_unset=True)
    drawn: dict[tuple[object, ...], Deal] = {}
    while True:
        with changing(race.pk) as locked:
            _require_editable(locked, host)
            before, options = Options.of(locked.race), _changed_options(locked.race, given)
            if options.seats < len(locked.entries):
                raise Refused("too_few_seats", _("More players than that are already seated."))
            restarts = _restarts_score(before, options)
            if restarts and room_json(locked.race)["scores"]:
                _allow_new_score(locked, host, keep_score)
            drawn[_dealing(before)] = locked.race.deal
            if deal := drawn.get(_dealing(options)):
                if options != before:
                    _apply_options(locked, host, options, deal)
                if restarts:
                    locked.race.series_number, locked.race.round = locked.race.series_number + 1, 1
                return
            has_bots = not all(entry.human for entry in locked.entries)
        # A deal cannot be drawn under the lock, and meanwhile the options may change again.
        drawn[_dealing(options)] = deal = choose_deal(options)
        if has_bots:
            prepare_for_bots(deal)


def set_par(race: Race, host: Player, player_id: int, par_ms: int | None) -> None:
    """None gives the player their usual one back. The others must get ready again, as for any other change."""
    with changing(race.pk) as locked:
        _require_editable(locked, host)
        if not locked.race.handicap:
            raise Refused("no_handicap", _("Turn the handicap on first."))
        if (entry := locked.entry_of(player_id)) is None:
            raise Refused("not_found", _("That player has no seat in this race."), 404)
        before, entry.par_ms, entry.par_chosen = entry.par_ms, par_ms, par_ms is not None
        give_par(locked.race, entry)
        for each in locked.humans if entry.par_ms != before else ():
            each.ready = False


def _dealing(options: Options) -> tuple[object, ...]:
    return options.game, options.deal, bool(options.start), options.difficulty


def _restarts_score(before: Options, after: Options) -> bool:
    """Whether the change wipes the room's score. Only making a series longer does not."""
    return after.series != before.series or (after.length or 0) < (before.length or 0)


def _allow_new_score(locked: LockedRace, host: Player, keep_score: bool) -> None:
    if locked.race.room.owner_id not in (host.pk, None):
        raise Refused("not_host", _("A stand-in cannot start the score again. Wait for the host."), 403)
    if keep_score:
        raise Refused("score_at_stake", _("That starts the score again from nothing. To do so, add ?keep_score=false."))


def _require_editable(locked: LockedRace, host: Player) -> None:
    require_host(locked, host.pk)
    require_waiting(locked)
    if not locked.race.allows.options or any(entry.seq for entry in locked.entries):
        raise Refused("fixed_options", _("The options of this race are fixed."))


def _changed_options(race: Race, given: dict[str, Any]) -> Options:
    with refusing_invalid():
        return Options.of(race, **given, **({"start": None} if given.keys() & {"game", "deal"} else {}))


def _apply_options(locked: LockedRace, host: Player, options: Options, deal: Deal) -> None:
    race = locked.race
    require(choice_withheld(deal, host.pk))
    if any(entry.player_id != host.pk and cards_withheld(deal, entry.player_id) for entry in locked.humans):
        raise Refused("daily_hidden", _("That daily deal is still open, and someone here has not played it."), 403)
    for entry in locked.entries:
        entry.par_chosen &= options.game == race.game
    race.deal = deal
    for name, value in options.race_fields().items():
        setattr(race, name, value)
    race.fresh, race.attended_at = is_fresh(race), now_ms()
    for entry in locked.entries:
        _reconsider(race, entry)


def _reconsider(race: Race, entry: Entry) -> None:
    give_par(race, entry)
    if entry.human:
        entry.ready = False
        entry.first_sight = not has_met(entry.player_id, race.deal_id)
    else:
        script_bot(race, entry)
