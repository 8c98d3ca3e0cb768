"""A race's way from the countdown to the finish. Deadlines are data: any process may `settle` at any time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.errors import Refused
from games.prepared import prepared
from games.races.locking import Table, locked
from games.races.log import Run, Step, append_locked
from games.races.models import Entry, Race, Result, Script, Status
from games.races.places import Outcome, places
from games.races.sightings import is_fresh, note_sight
from games.races.verdict import is_by_distance
from games.rules import RESTART

WAITING_LIMIT_MS = 3600 * 1000
# A move that arrives at the last instant still has to be committed.
GRACE_MS = 200
# Time that is called this late was held up by the database, and so were other processes' moves. They get a moment.
_HELD_UP_MS, _SECOND_GRACE_MS = 300, 1200


@contextmanager
def changing(race_id: int) -> Iterator[Table]:
    """Lock a race and bring it up to the present, short of calling time: moves may still be on their way."""
    with locked(race_id) as table:
        _catch_up(table, now_ms())
        yield table


def settle(race_id: int, stored_until: int | None = None) -> None:
    """Bring a race up to the present. A server says until when the moves that it received are stored."""
    with locked(race_id) as table:
        race, now = table.race, now_ms()
        _catch_up(table, now)
        if race.status != Status.RUNNING or not _is_due(race, now if stored_until is None else stored_until):
            return
        if stored_until is not None and race.due_at == closes_at(race) < now - _HELD_UP_MS:
            race.due_at = now + _SECOND_GRACE_MS
        else:
            _finish(table, now)


def due_races(now: int) -> tuple[list[int], int | None]:
    """The races that need settling, and the next deadline after now."""
    deadlines = deadlines_until(now + 1000)
    due = dict.fromkeys(race_id for due_at, race_id in deadlines if due_at <= now)
    return list(due), next((due_at for due_at, _id in deadlines if due_at > now), None)


def deadlines_until(moment: int) -> list[tuple[int, int]]:
    """The earliest ones, each with its race's id."""
    return sorted([*_race_deadlines(moment), *_script_deadlines(moment)])


@prepared
def _race_deadlines(moment: int) -> QuerySet[Race, Any]:
    return Race.objects.filter(due_at__lte=moment).order_by("due_at").values_list("due_at", "pk")[:500]


@prepared
def _script_deadlines(moment: int) -> QuerySet[Script, Any]:
    return Script.objects.filter(due_at__lte=moment).values_list("due_at", "entry__race_id")[:500]


def begin_countdown(table: Table) -> None:
    race = table.race
    race.status = Status.COUNTDOWN
    race.starts_at = race.due_at = now_ms() + race.countdown_s * 1000


def call_off_countdown(table: Table) -> None:
    race = table.race
    # An attempt at a day's deal must not be kept until that deal's solution is shown.
    since = race.created_at if race.allows.dated else now_ms()
    race.status, race.starts_at, race.due_at = Status.WAITING, None, since + WAITING_LIMIT_MS


def cancel(table: Table) -> None:
    table.race.status = Status.CANCELLED
    table.race.due_at = None


def commit_last_run(race_id: int, run: Run, result: str) -> bool:
    """Store the moves that end a player's game together with their result. False if the run is out of date.

    Moves that came in time count however long they then waited for the database, even if time has been called.
    """
    with locked(race_id) as table:
        race, entry = table.race, next(entry for entry in table.entries if entry.pk == run.entry_id)
        last_ms = run.steps[-1].time_ms
        if entry.seq != run.after or entry.result not in ("", Result.TIMEOUT):
            return False
        if last_ms > race.closes_ms or (result == Result.TIMEOUT and not entry.result):
            return False
        append_locked(entry, run.steps)
        if result != Result.TIMEOUT:
            _end_run(entry, result, last_ms)
        if race.status == Status.FINISHED:
            _conclude(table)
        else:
            if result == Result.WON:
                _call_last(race, last_ms)
            _catch_up(table, now_ms())
        return True


def resign(race_id: int, player_id: int | None) -> None:
    with changing(race_id) as table:
        race, entry, now = table.race, table.require_entry(player_id), now_ms()
        if entry.result == Result.RESIGNED:
            return
        if race.status != Status.RUNNING or entry.result or _is_due(race, now):
            raise Refused("not_running", _("You can only resign while you are racing."))
        _end_run(entry, Result.RESIGNED, max(min(race.clock_at(now), race.closes_ms), _last_move_ms(entry)))
        _catch_up(table, now)


def call_last(race_id: int) -> None:
    """Begin the last call with no win, because all who have not finished are gone."""
    with changing(race_id) as table:
        if table.race.status == Status.RUNNING:
            _call_last(table.race, table.race.clock_at(now_ms()))


def _call_last(race: Race, from_ms: int) -> None:
    if race.last_call_s and from_ms + race.last_call_s * 1000 < race.closes_ms:
        race.last_call_ms = from_ms + race.last_call_s * 1000
        race.due_at = closes_at(race)


def closes_at(race: Race) -> int:
    assert race.starts_at is not None
    return race.starts_at + race.closes_ms + GRACE_MS


def _catch_up(table: Table, now: int) -> None:
    race = table.race
    if race.status == Status.WAITING and _is_due(race, now):
        cancel(table)
    if race.status == Status.COUNTDOWN and _is_due(race, now):
        _show_cards(table)
    if race.status != Status.RUNNING:
        return
    if all(entry.result for entry in table.humans):  # nobody should have to wait for a bot or a ghost
        _finish(table, now)
    else:
        _play_scripts(table, min(race.clock_at(now), race.closes_ms))
        _assign_places([entry for entry in table.entries if entry.result == Result.WON])


def _finish(table: Table, now: int) -> None:
    race = table.race
    assert race.starts_at is not None
    # A last call is for people: with none left to hurry, a bot has the whole time.
    unhurried = all(entry.result for entry in table.humans)
    closes_ms = race.time_limit_ms if unhurried else race.closes_ms
    _play_scripts(table, closes_ms)
    for entry in table.entries:
        if not entry.result:
            # A process that had not yet heard of the last call may have taken a later move.
            _end_run(entry, Result.TIMEOUT, max(closes_ms, _last_move_ms(entry) if race.last_call_ms else 0))
    if scripted := [entry.pk for entry in table.entries if not entry.human]:
        Script.objects.filter(pk__in=scripted).update(due_at=None)
    _conclude(table)
    race.status = Status.FINISHED
    race.finished_at = min(now, race.starts_at + race.closes_ms)
    race.due_at = None


def _conclude(table: Table) -> None:
    for entry in table.entries:
        entry.idle = entry.result != Result.WON and (
            not entry.seq or entry.seq == entry.moves.filter(move=RESTART).count()
        )
    _assign_places(table.entries)


def _last_move_ms(entry: Entry) -> int:
    return int(entry.moves.aggregate(last=Max("time_ms"))["last"] or 0)


def _is_due(race: Race, now: int) -> bool:
    return race.due_at is not None and race.due_at <= now


def _show_cards(table: Table) -> None:
    race = table.race
    race.status = Status.RUNNING
    race.due_at = closes_at(race)
    race.fresh = is_fresh(race) and not race.allows.event
    game = race.new_game()
    for entry in table.entries:
        if entry.human:
            entry.first_sight = note_sight(entry.player_id, race.deal_id)
        if entry.seq == 0:
            entry.home = game.position.home
        if game.result:
            _end_run(entry, game.result, 0)
        elif entry.human and not entry.player.listed:  # banned, deleted or merged during the countdown
            _end_run(entry, Result.RESIGNED, 0)


def _play_scripts(table: Table, until_ms: int) -> None:
    for entry in table.entries:
        if not entry.human:
            _play_script(table.race, entry, until_ms)


def _play_script(race: Race, entry: Entry, until_ms: int) -> None:
    assert race.starts_at is not None
    script = entry.script
    remaining = [] if entry.result else [Step(*step) for step in script.steps[entry.seq :]]
    due = [step for step in remaining if step.time_ms <= until_ms]
    append_locked(entry, due)
    next_ms = remaining[len(due)].time_ms if len(due) < len(remaining) else script.ended_ms
    if not entry.result and next_ms is not None and next_ms <= until_ms:
        _end_run(entry, script.result, next_ms)
    if entry.result or next_ms is None or next_ms > race.closes_ms:
        script.due_at = None
    else:
        script.due_at = race.starts_at + next_ms
    script.save(update_fields=["due_at"])


def _end_run(entry: Entry, result: str, ended_ms: int) -> None:
    entry.result = result
    entry.ended_ms = ended_ms


def _assign_places(entries: list[Entry]) -> None:
    outcomes = [Outcome(entry.result, entry.ended_ms or 0, entry.home) for entry in entries]
    for entry, place in zip(entries, places(outcomes, by_distance=is_by_distance(entries)), strict=True):
        entry.place = place
