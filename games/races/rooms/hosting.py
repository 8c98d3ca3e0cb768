"""Making a race."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.common.errors import Refused
from games.common.prepared import insert
from games.deals.layouts import read_layout
from games.deals.models import Deal
from games.deals.services import daily_deal, draw_secret_deal, laid_out_deal, numbered_deal, prepare_for_bots
from games.players.models import Player
from games.races.codes import new_race_code
from games.races.kinds import KINDS
from games.races.models import UNFINISHED, Entry, Race, Result, Room
from games.races.options import Options
from games.races.results.daily_runs import attempts_of
from games.races.rooms.seating import seat, seat_bot, seat_ghost
from games.races.running.lifecycle import waiting_limit_ms
from games.races.running.opponents import bot_player, checked_steps
from games.races.storage.locking import LockedRace, lock_race, one_at_a_time
from games.races.storage.log import append_locked
from games.races.visibility import secrecy
from games.races.visibility.sightings import is_fresh
from games.rules import VARIANTS, IllegalLogError


def create_race(host: Player, options: Options) -> Race:
    kind = Race.Kind.PRACTICE if options.practice else Race.Kind.RACE
    deal = choose_deal(options)
    secrecy.require(secrecy.choice_withheld(deal, host.pk))
    if options.bot:
        prepare_for_bots(deal)
    with opening_race(host, options, deal, kind=kind) as locked:
        if options.bot:
            seat_bot(locked, bot_player(options.bot))
        if options.moves:
            _start_after(locked, options.moves)
    return locked.race


def enter_daily(
    player: Player,
    game: str,
    day: date | None = None,
    find_ghost: Callable[[Player, Deal], Entry | None] | None = None,
    *,
    again: bool = False,
) -> Race:
    """The player's attempt at a day's deal: the one they began, or a new one. Once the day has closed, practice.

    `again` passes over the attempts that they have failed.
    """
    deal = daily_deal(VARIANTS[game], day).deal
    if day is not None and not secrecy.is_day_open(deal):
        return _practise_daily(player, deal)
    options = Options(game=game, seats=1, time_limit_s=3600)
    with one_at_a_time(player):
        attempts = attempts_of(player).filter(race__deal=deal).select_related("race")
        if begun := (attempts.filter(result__in=("", Result.WON)) if again else attempts).last():
            return begun.race
        # Dated within the deal's day, even if midnight passed while it was being drawn.
        taken_up = min(now_ms(), deal.hidden_until - 1)
        with opening_race(player, options, deal, kind=Race.Kind.DAILY, created_at=taken_up) as locked:
            if find_ghost and not again and (original := find_ghost(player, deal)):
                seat_ghost(locked, original)
            return locked.race


def _practise_daily(player: Player, deal: Deal) -> Race:
    with one_at_a_time(player):
        if begun := deal.races.filter(entries__player=player, status__in=UNFINISHED).order_by("pk").first():
            return begun
        options = Options(game=deal.game, practice=True)
        with opening_race(player, options, deal, kind=Race.Kind.PRACTICE, secret=False) as locked:
            return locked.race


def choose_deal(options: Options) -> Deal:
    variant = VARIANTS[options.game]
    if options.start:
        return laid_out_deal(variant, read_layout(variant, options.start))
    return numbered_deal(variant, options.deal) if options.deal else draw_secret_deal(variant, options.difficulty)


@contextmanager
def opening_race(host: Player, options: Options, deal: Deal, **fields: Any) -> Iterator[LockedRace]:
    """Make a race with the host seated, and hold it so that the caller can seat others before anyone sees it."""
    with opening_empty_race(options, deal, **{"host": host, **fields}) as locked:
        seat(locked, host)
        yield locked


@contextmanager
def opening_empty_race(options: Options, deal: Deal, **fields: Any) -> Iterator[LockedRace]:
    """Make and lock a race with nobody seated. It gets a room of its own unless it is given one."""
    due_at = now_ms() + waiting_limit_ms(KINDS[fields.get("kind", Race.Kind.RACE)])
    fields = {**options.race_fields(), "deal": deal, "due_at": due_at, **fields}
    with transaction.atomic(), lock_race(_insert_race(fields).pk) as locked:
        yield locked


def _insert_race(fields: dict[str, Any]) -> Race:
    while True:
        race = Race(code=new_race_code(), **fields)
        race.fresh = is_fresh(race)
        try:
            with transaction.atomic():
                if "room" not in fields:
                    insert(room := Room(code=race.code, owner=race.host))
                    race.room = room
                insert(race)
                return race
        except IntegrityError:
            if not (Race.objects.filter(code=race.code).exists() or Room.objects.filter(code=race.code).exists()):
                raise


def _start_after(locked: LockedRace, moves: list[str]) -> None:
    game = locked.race.new_game()
    try:
        steps = checked_steps(game, ((move, 0) for move in moves))
    except IllegalLogError as error:
        raise Refused("illegal", f"moves: {error}", 422) from None
    if game.result:
        raise Refused("already_won", _("These moves already solve the deal, so there is nothing left to play."), 422)
    entry = locked.entries[0]
    append_locked(entry, steps)
    entry.assisted, entry.head_start = True, len(steps)
