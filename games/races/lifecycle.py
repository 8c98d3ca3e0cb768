"""A race's way from the countdown to the finish. Deadlines are data: any process may `settle` at any time."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Max
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.errors import Refused
from games.races.locking import Table, locked
from games.races.log import Run, Step, append_locked
from games.races.models import Entry, Race, Result, Script, Status
from games.races.places import Outcome, places
from games.races.sightings import note_sight

WAITING_LIMIT_MS = 3600 * 1000
# A move that arrives at the last instant still has to be committed.
_GRACE_MS = 200


@contextmanager
def changing(race_id: int) -> Iterator[Table]:
    """Lock a race and bring it up to the present."""
    with locked(race_id) as table:
        _catch_up(table, now_ms())
        yield table


def settle(race_id: int) -> None:
    with locked(race_id) as table:
        _catch_up(table, now_ms())


def due_races(now: int) -> tuple[list[int], int | None]:
    """The races that need settling, and the next deadline after now."""
    deadlines = sorted(
        [
            *Race.objects.filter(due_at__lte=now + 1000).order_by("due_at").values_list("due_at", "pk")[:500],
            *Script.objects.filter(due_at__lte=now + 1000).values_list("due_at", "entry__race_id")[:500],
        ]
    )
    due = dict.fromkeys(race_id for due_at, race_id in deadlines if due_at is not None and due_at <= now)
    return list(due), next((due_at for due_at, _id in deadlines if due_at is not None and due_at > now), None)


def begin_countdown(table: Table) -> None:
    race = table.race
    race.status = Status.COUNTDOWN
    race.starts_at = race.due_at = now_ms() + race.countdown_s * 1000


def cancel(table: Table) -> None:
    table.race.status = Status.CANCELLED
    table.race.due_at = None


def commit_last_run(race_id: int, run: Run, result: str) -> bool:
    """Store the moves that end a player's game together with their result. False if the run is out of date."""
    # Not `changing`: the moves arrived in time, however long they then waited for the database.
    with locked(race_id) as table:
        entry = next(entry for entry in table.entries if entry.pk == run.entry_id)
        if entry.seq != run.after or entry.result:
            return False
        append_locked(entry, run.steps)
        _end_run(entry, result, run.steps[-1].time_ms)
        _catch_up(table, now_ms())
        return True


def resign(race_id: int, player_id: int | None) -> None:
    with changing(race_id) as table:
        race, entry = table.race, table.require_entry(player_id)
        if entry.result == Result.RESIGNED:
            return
        if race.status != Status.RUNNING or entry.result:
            raise Refused("not_running", _("You can only resign while you are racing."))
        now = now_ms()
        last_move_ms = entry.moves.aggregate(last=Max("time_ms"))["last"] or 0
        _end_run(entry, Result.RESIGNED, min(max(race.clock_at(now), last_move_ms), race.time_limit_ms))
        _catch_up(table, now)


def _catch_up(table: Table, now: int) -> None:
    race = table.race
    if race.status == Status.WAITING and _is_due(race, now):
        cancel(table)
    if race.status == Status.COUNTDOWN and _is_due(race, now):
        _show_cards(table)
    if race.status != Status.RUNNING:
        return
    # Nobody should have to wait for a bot or a ghost.
    over = _is_due(race, now) or all(entry.result for entry in table.humans)
    for entry in table.entries:
        if not entry.human:
            _play_script(race, entry, race.time_limit_ms if over else min(race.clock_at(now), race.time_limit_ms))
        if over and not entry.result:
            _end_run(entry, Result.TIMEOUT, race.time_limit_ms)
    _assign_places([entry for entry in table.entries if over or entry.result == Result.WON])
    if over:
        assert race.starts_at is not None
        race.status = Status.FINISHED
        race.finished_at = min(now, race.starts_at + race.time_limit_ms)
        race.due_at = None


def _is_due(race: Race, now: int) -> bool:
    return race.due_at is not None and race.due_at <= now


def _show_cards(table: Table) -> None:
    race = table.race
    assert race.starts_at is not None
    race.status = Status.RUNNING
    race.due_at = race.starts_at + race.time_limit_ms + _GRACE_MS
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


def _play_script(race: Race, entry: Entry, until_ms: int) -> None:
    assert race.starts_at is not None
    script = entry.script
    remaining = [] if entry.result else [Step(*step) for step in script.steps[entry.seq :]]
    due = [step for step in remaining if step.time_ms <= until_ms]
    append_locked(entry, due)
    next_ms = remaining[len(due)].time_ms if len(due) < len(remaining) else script.ended_ms
    if not entry.result and next_ms is not None and next_ms <= until_ms:
        _end_run(entry, script.result, next_ms)
    if entry.result or next_ms is None or next_ms > race.time_limit_ms:
        script.due_at = None
    else:
        script.due_at = race.starts_at + next_ms
    script.save(update_fields=["due_at"])


def _end_run(entry: Entry, result: str, ended_ms: int) -> None:
    entry.result = result
    entry.ended_ms = ended_ms


def _assign_places(entries: list[Entry]) -> None:
    outcomes = [Outcome(entry.result, entry.ended_ms or 0, entry.home) for entry in entries]
    for entry, place in zip(entries, places(outcomes), strict=True):
        entry.place = place
