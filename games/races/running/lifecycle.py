"""A race from its countdown to its finish. Its deadlines are stored, so any process may `settle` it at any time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.common.errors import Refused
from games.common.prepared import prepared
from games.common.waits import WAITS
from games.races import hooks
from games.races.kinds import Allows
from games.races.models import Entry, Race, Result, Script, Status
from games.races.results.places import places
from games.races.results.verdict import is_live
from games.races.running import handicaps, pauses, timing
from games.races.storage.locking import LockedRace, lock_race
from games.races.storage.log import Addition, Step, append_locked
from games.races.visibility.sightings import is_fresh, note_sight
from games.rules import RESTART

WAITING_LIMIT_MS = 3600 * 1000
# If time is called this late, the database was slow, and other processes may still hold moves. Give them a moment.
_HELD_UP_MS, _SECOND_GRACE_MS = 300, 1200


@contextmanager
def changing(race_id: int) -> Iterator[LockedRace]:
    """Lock a race and apply the deadlines that have passed, except its time limit: moves may still be on their way."""
    with lock_race(race_id) as locked:
        _catch_up(locked, now_ms())
        yield locked


def settle(race_id: int, stored_until: int | None = None) -> None:
    """Apply a race's deadlines. A server passes `stored_until`: every move that it received before then is stored."""
    with lock_race(race_id) as locked:
        race, now = locked.race, now_ms()
        _catch_up(locked, now)
        if race.status != Status.RUNNING or not _is_due(race, now if stored_until is None else stored_until):
            return
        if stored_until is not None and race.due_at == timing.closes_at(race) < now - _HELD_UP_MS:
            race.due_at = now + _SECOND_GRACE_MS
        elif not pauses.pause_if_left(locked, now):
            _finish(locked, now)


@prepared
def deadlines_until(moment: int) -> QuerySet[Race, Any]:
    """The earliest deadlines up to this moment, each with its race's id."""
    races = Race.objects.filter(due_at__lte=moment).values_list("due_at", "pk")
    scripts = Script.objects.filter(due_at__lte=moment).values_list("due_at", "entry__race_id")
    places = Race.objects.filter(places_due_at__lte=moment).values_list("places_due_at", "pk")
    return races.union(scripts, places, all=True).order_by("due_at")[:1500]


def begin_countdown(locked: LockedRace) -> None:
    race = locked.race
    race.status = Status.COUNTDOWN
    race.starts_at = race.due_at = now_ms() + race.countdown_s * 1000


def call_off_countdown(locked: LockedRace) -> None:
    race = locked.race
    # A daily attempt does not get a new hour to wait, or it could be kept until the deal's solution is public.
    since = race.created_at if race.allows.dated else now_ms()
    race.status, race.starts_at, race.due_at = Status.WAITING, None, since + waiting_limit_ms(race.allows)
    race.outage_from_ms = race.outage_until_ms = None


def waiting_limit_ms(allows: Allows) -> int:
    """How long a race may wait for its start. One in "Race now" may be keeping a recorded run from others."""
    return round(2 * WAITS.host_away * 1000) if allows.recorded else WAITING_LIMIT_MS


def cancel(locked: LockedRace) -> None:
    locked.race.status = Status.CANCELLED
    locked.race.due_at = None


def commit_ending(race_id: int, addition: Addition, result: str) -> bool:
    """Store the moves that end a player's game together with their result. False if the log has grown meanwhile.

    Moves that came in time count however long they then waited for the database, even if time has been called.
    """
    with lock_race(race_id) as locked:
        race, entry = locked.race, next(entry for entry in locked.entries if entry.pk == addition.entry_id)
        last_ms = addition.steps[-1].time_ms
        if entry.seq != addition.after or entry.result not in ("", Result.TIMEOUT):
            return False
        if last_ms > race.closes_ms or (result == Result.TIMEOUT and not entry.result):
            return False
        append_locked(entry, addition.steps)
        if result != Result.TIMEOUT:
            _end_run(entry, result, last_ms)
            race.ended_in_outage |= addition.by_outage
        if race.status == Status.FINISHED:
            _conclude(locked)
        else:
            if result == Result.WON:
                # Nobody could be told of a win while the site was down.
                _call_last(race, (race.outage_until_ms or 0) if addition.by_outage else last_ms)
            _catch_up(locked, now_ms())
        return True


def resign(race_id: int, player_id: int | None, claimed_ms: int | None = None) -> None:
    """The time that a client claims is used only if the site was down then."""
    with changing(race_id) as locked:
        race, entry, now = locked.race, locked.require_entry(player_id), now_ms()
        if entry.result == Result.RESIGNED:
            return
        if race.status != Status.RUNNING or entry.result or _is_due(race, now):
            raise _not_racing()
        last_ms, received_ms = pauses.last_move_ms(entry), race.clock_at(now)
        timed = timing.time_move(race, timing.Arrival(received_ms, claimed_ms), last_ms)
        ended_ms = timed.time_ms if timed.by_outage else max(received_ms, last_ms)
        if ended_ms > race.closes_ms + timing.COMMIT_MS:
            raise _not_racing()
        _end_run(entry, Result.RESIGNED, max(min(ended_ms, race.closes_ms), last_ms))
        race.ended_in_outage |= timed.by_outage
        _catch_up(locked, now)


def _not_racing() -> Refused:
    return Refused("not_running", _("You can only resign while you are racing."))


def pause(race_id: int, player_id: int | None, paused: bool, claimed_ms: int | None = None) -> None:
    """Stop a practice game's clock, or start it again."""
    with changing(race_id) as locked:
        race = locked.race
        locked.require_entry(player_id)
        if not race.allows.pausing:
            raise Refused("not_practice", _("Only practice can be paused."), 403)
        if race.status != Status.RUNNING:
            raise Refused("not_running", _("This deal is not in play."))
        if claimed_ms is not None or paused != (race.paused_at is not None):
            pauses.set_clock(locked, now_ms(), claimed_ms, paused=paused)


def call_last(race_id: int) -> None:
    """Begin the last call with no win, because all who have not finished are gone."""
    with changing(race_id) as locked:
        if locked.race.status == Status.RUNNING:
            _call_last(locked.race, locked.race.clock_at(now_ms()))


def _call_last(race: Race, from_ms: int) -> None:
    if race.last_call_s and from_ms + race.last_call_s * 1000 < race.called_ms:
        race.last_call_ms = from_ms + race.last_call_s * 1000
        race.due_at = timing.closes_at(race)


def _catch_up(locked: LockedRace, now: int) -> None:
    race = locked.race
    if race.status == Status.WAITING and _is_due(race, now):
        cancel(locked)
    if race.status == Status.COUNTDOWN and _is_due(race, now):
        _show_cards(locked)
    if race.status != Status.RUNNING:
        return
    if all(entry.result for entry in locked.humans):  # nobody should have to wait for a bot or a ghost
        _finish(locked, now)
    else:
        _play_scripts(locked, min(race.clock_at(now), race.closes_ms))
        _keep_open_for_handicap(locked, now)
        _place_winners(locked, now)


def _keep_open_for_handicap(locked: LockedRace, now: int) -> None:
    race = locked.race
    if race.handicap:
        # The end is never moved to before the present, since moves up to now may have been accepted already.
        so_far_ms = min(race.clock_at(now), race.extended_ms or 0)
        until_ms = max(handicaps.open_until_ms(race, locked.entries), so_far_ms)
        if until_ms != race.extended_ms:
            race.extended_ms = until_ms
            race.due_at = timing.closes_at(race)


def _place_winners(locked: LockedRace, now: int) -> None:
    """While others race on, a winner gets a place once no better win can arrive."""
    race = locked.race
    assert race.starts_at is not None
    winners = [entry for entry in locked.entries if entry.result == Result.WON]
    racing = [entry for entry in locked.entries if not entry.result]
    beatable_ms = {each: max((handicaps.time_to_beat(each, rival) for rival in racing), default=0) for each in winners}
    certain_at = {
        entry: race.starts_at + timing.unbeatable_ms(race, beatable_ms[entry]) + timing.COMMIT_MS for entry in winners
    }
    _assign_places(race, [entry for entry in winners if entry.place or certain_at[entry] <= now], winners)
    race.places_due_at = min((certain_at[entry] for entry in winners if not entry.place), default=None)


def _finish(locked: LockedRace, now: int) -> None:
    race = locked.race
    assert race.starts_at is not None
    # A last call only hurries people. If they have all finished, bots and ghosts get the whole time limit.
    unhurried = all(entry.result for entry in locked.humans)
    for hook in hooks.before_finish:
        hook(locked)
    if race.handicap and unhurried:
        race.extended_ms = max(race.extended_ms or 0, handicaps.open_until_ms(race, locked.entries))
    closes_ms = max(race.time_limit_ms, race.closes_ms) if unhurried else race.closes_ms
    if race.paused_at is not None:
        closes_ms = race.clock_at(now)
        pauses.end_pause(race, now)
    _play_scripts(locked, closes_ms)
    if not unhurried and timing.is_in_outage(race, closes_ms):
        race.ended_in_outage |= not any(entry.result == Result.WON for entry in locked.humans)
    for entry in locked.entries:
        if not entry.result:
            # A process that had not yet heard of the last call, or of a pause, may have taken a later move.
            _end_run(
                entry,
                Result.TIMEOUT,
                max(closes_ms, pauses.last_move_ms(entry) if race.last_call_ms or race.allows.pausing else 0),
            )
    if scripted := [entry.pk for entry in locked.entries if not entry.human]:
        Script.objects.filter(pk__in=scripted).update(due_at=None)
    _conclude(locked)
    race.status = Status.FINISHED
    race.finished_at = min(now, race.starts_at + race.closes_ms)
    race.due_at = race.places_due_at = None


def _conclude(locked: LockedRace) -> None:
    for entry in locked.entries:
        entry.idle = entry.result != Result.WON and (
            not entry.seq or entry.seq == entry.moves.filter(move=RESTART).count()
        )
    _assign_places(locked.race, locked.entries, locked.entries)


def _is_due(race: Race, now: int) -> bool:
    return race.due_at is not None and race.due_at <= now


def _show_cards(locked: LockedRace) -> None:
    race = locked.race
    for hook in hooks.before_deal:
        hook(locked)
    race.status = Status.RUNNING
    race.due_at = timing.closes_at(race)
    race.fresh = is_fresh(race) and race.allows.records
    game = race.new_game()
    for entry in locked.entries:
        if entry.human:
            entry.first_sight = note_sight(entry.player_id, race.deal_id)
        if entry.seq == 0:
            entry.home = game.position.home
        if game.result:
            _end_run(entry, game.result, 0)
        elif entry.human and not entry.player.listed:  # banned, deleted or merged during the countdown
            _end_run(entry, Result.RESIGNED, 0)


def _play_scripts(locked: LockedRace, until_ms: int) -> None:
    for entry in locked.entries:
        if not entry.human:
            _play_script(locked.race, entry, until_ms)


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


def _assign_places(race: Race, entries: list[Entry], among: list[Entry]) -> None:
    found = places([entry.outcome(race.scoring) for entry in among], live=is_live(among))
    for entry, place in zip(among, found, strict=True):
        if entry in entries:
            entry.place = place
