"""Turns finished races into standings: once as each finishes, and again when something about the past changes."""

import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from games.common.prepared import insert, prepared, update_columns
from games.races.models import Entry, Race, Result, Review, Scoring, Status
from games.races.results import verdict
from games.races.results.daily_runs import is_later_win
from games.races.storage.locking import lock_race
from games.races.storage.log import read_log
from games.rules import VARIANTS
from games.standings import locks, ratings
from games.standings.models import Finish, Flag, Unfiled
from games.standings.pace import Pace, inhuman_pace
from games.standings.records import add_records, rebuild_records
from games.standings.rivalries import add_meetings, rebuild_rivalries
from games.standings.skill import SOLVED_CEILING, UNSOLVED_CEILING

_RACES_AT_ONCE = 200
_PLAYERS_AT_ONCE = 50
_LIVE_BATCH = 40
_RATING_FIELDS = ("before", "rating", "deviation", "rated_races")
_FACTS = [field.attname for field in Finish._meta.concrete_fields if field.name not in _RATING_FIELDS]

left_unfiled = threading.Event()


def file_race(race: Race) -> None:
    """Enter a finishing race in the standings, in its transaction. If the game's ratings are locked, do it later."""
    entries = _entries_of(race.pk)
    _raise_flags(entries)
    if not _file_if_free(race, entries):
        Unfiled.objects.create(race=race)
        transaction.on_commit(left_unfiled.set)


def file_the_unfiled() -> None:
    for race_id, game in Unfiled.objects.order_by("race__finished_at").values_list("pk", "race__game"):
        if _file_late(race_id, game, alone=False) or _file_late(race_id, game, alone=True):
            # Apart from the filing, since a race's lock must never be taken after its ladder's.
            with lock_race(race_id) as locked:
                Unfiled.objects.filter(pk=race_id).delete()
                locked.snapshot_changed = True  # it now has its ratings


@transaction.atomic
def _file_late(race_id: int, game: str, *, alone: bool) -> bool:
    if not Unfiled.objects.select_for_update(skip_locked=True).filter(pk=race_id).first():
        return False  # another process has it
    locks.wait_for_ladder(game, alone=alone)
    race = Race.objects.select_related("deal").get(pk=race_id)
    return race.finishes.exists() or _file_if_free(race, _entries_of(race_id))  # `refile` may have got there first


def _file_if_free(race: Race, entries: Sequence[Entry]) -> bool:
    assert race.finished_at is not None
    locks.lock_people_of(race.pk)
    if not locks.try_ladder(race.game, alone=False):
        return False
    finishes = _finishes(race, entries)
    rated = [finish for finish in finishes if finish.rated]
    previous = ratings.last_runs(race.game, [finish.rated_as_id for finish in rated])
    # If a player already has a later race, its ratings must change too, and so must their rivals' later ones.
    ripples = any(run.finished_at >= race.finished_at for run in previous)
    if ripples and not locks.try_ladder(race.game, alone=True):
        return False
    if rated and not ripples:
        ratings.rate_latest(rated, previous)
    for finish in finishes:
        insert(finish)
    add_records(finishes)
    if any(finish.contested for finish in finishes):
        add_meetings(race.pk)
    if ripples:
        if (resume_at := ratings.rate_from(race.game, race.finished_at, _LIVE_BATCH)) is not None:
            ratings.mark_stale(ratings.lock_ladders([race.game])[race.game], resume_at)
            transaction.on_commit(ratings.left_stale.set)
    elif rated:
        ratings.show_latest(rated)
    return True


@prepared
def _entries_of(race_id: int) -> QuerySet[Entry]:
    return Entry.objects.filter(race=race_id).select_related("player").order_by("pk")


def amend_race(race: Race) -> None:
    """Called in the transaction that changes a finished race's results."""
    _raise_flags(race.entries.select_related("player"))
    refile([race.pk])


def refile(race_ids: Iterable[int], player_ids: Iterable[int] = ()) -> None:
    """Update the standings after a change to these races or players. Call it once the change is committed."""
    changed = set(player_ids)
    for batch in in_turns(sorted(race_ids), _RACES_AT_ONCE):
        of_ghosts = Entry.objects.filter(original__race__in=batch, race__against_person=True)
        changed |= _refile_races({*batch, *of_ghosts.values_list("race_id", flat=True)})
    for batch in in_turns(sorted(changed), _PLAYERS_AT_ONCE):
        with transaction.atomic():
            ratings.lock_ladders(VARIANTS)
            rebuild_records(batch)
            rebuild_rivalries(batch)
    ratings.rate_stale_soon()


def recompute_everything() -> int:
    """Rebuild the standings from the stored races, and say how many there are. Safe while the site runs."""
    race_ids = list(Race.objects.filter(status=Status.FINISHED).order_by("pk").values_list("pk", flat=True))
    for batch in in_turns(race_ids, _RACES_AT_ONCE):
        _refile_races(batch)
    with transaction.atomic():
        for ladder in ratings.lock_ladders(VARIANTS).values():
            ratings.mark_stale(ladder, 0)
    ratings.rate_all_stale()
    refile([], Entry.objects.values_list("player_id", flat=True).distinct())
    return len(race_ids)


def in_turns(ids: Sequence[int], size: int) -> Iterator[Sequence[int]]:
    """Batches, with a pause between them in which live races get the write lock."""
    for start in range(0, len(ids), size):
        if start:
            time.sleep(ratings.PAUSE_S)
        yield ids[start : start + size]


@transaction.atomic
def _refile_races(race_ids: Collection[int]) -> set[int]:
    """Gives the players whose rows on the boards may have changed."""
    ladders = ratings.lock_ladders(VARIANTS)
    races = Race.objects.filter(pk__in=race_ids, status=Status.FINISHED).select_related("deal").defer("deal__layout")
    seated = defaultdict(list)
    for entry in Entry.objects.filter(race__in=race_ids, race__status=Status.FINISHED).select_related(
        "player", "played_as"
    ):
        seated[entry.race_id].append(entry)
    stored = {finish.pk: finish for finish in Finish.objects.filter(race__in=race_ids)}
    _raise_flags([entry for entries in seated.values() for entry in entries if entry.pk not in stored])
    wanted = {finish.pk: finish for race in races for finish in _finishes(race, seated[race.pk])}

    changed = {pk for pk in stored.keys() | wanted.keys() if _facts(stored.get(pk)) != _facts(wanted.get(pk))}
    Finish.objects.filter(pk__in=changed - wanted.keys()).delete()
    for pk in changed & wanted.keys() & stored.keys():
        if wanted[pk].rated:  # the old rating stands until the race is rated again
            for name in _RATING_FIELDS:
                setattr(wanted[pk], name, getattr(stored[pk], name))
    Finish.objects.bulk_create(
        [wanted[pk] for pk in changed & wanted.keys()],
        update_conflicts=True,
        unique_fields=["entry"],
        update_fields=[name for name in (*_FACTS, *_RATING_FIELDS) if name != "entry_id"],
    )
    players: set[int] = set()
    for pk in changed:
        versions = [finish for finish in (stored.get(pk), wanted.get(pk)) if finish]
        players.update(finish.player_id for finish in versions)
        if _rating_facts(stored.get(pk)) != _rating_facts(wanted.get(pk)):
            ratings.mark_stale(ladders[versions[0].game], min(finish.finished_at for finish in versions))
    return players


def _facts(finish: Finish | None) -> list[Any] | None:
    return [getattr(finish, name) for name in _FACTS] if finish else None


def _rating_facts(finish: Finish | None) -> tuple[object, ...] | None:
    if finish is None or not finish.rated:
        return None
    return finish.rated_as_id, finish.place, finish.result, finish.idle, finish.ceiling, finish.finished_at


def _finishes(race: Race, entries: Sequence[Entry]) -> list[Finish]:
    assert race.finished_at is not None
    if race.voided:
        return []
    counts, runs = verdict.worth(race, entries), verdict.counted(entries)
    standings = dict(zip(runs, verdict.standings(runs, race.scoring), strict=True))
    # For each seat, the person's run behind it: the seat itself, a ghost's original in another race, or None.
    people = {entry: entry if entry.human else verdict.stands_for(race, entry, entries) for entry in entries}
    has_rivals = sum(bool(people[entry]) for entry in runs) > 1
    finishes = []
    # A seat stays with a merged guest only if their account sat in the same race, and the account's run counts instead.
    for entry, own in people.items():
        if own is None or own.player.merged_into_id or not (entry.human or has_rivals):
            continue
        standing = standings.get(entry) or verdict.Placement(entry.place or len(entries), None, 0)
        contested = has_rivals and standing.outcome is not None
        finishes.append(
            Finish(
                entry_id=entry.pk,
                race_id=race.pk,
                player=own.player,
                by_ghost=not entry.human,
                deal_id=race.deal_id,
                game=race.game,
                kind=race.kind,
                autoplay=race.autoplay,
                finished_at=race.finished_at,
                hidden_until=race.deal.hidden_until,
                difficulty=race.deal.difficulty,
                solver_moves=len(race.deal.solution.split()),
                result=entry.result,
                place=standing.place,
                home=entry.home,
                progress=entry.outcome(race.scoring).progress,
                moves=entry.seq,
                time_ms=entry.time_ms,
                contested=contested,
                won=contested and verdict.is_profile_win(standing, entry.result, race.scoring),
                first_sight=entry.first_sight,
                assisted=entry.assisted,
                held=own.under_review,
                ranked=counts.fastest,
                rated=counts.rating and contested,
                day=counts.day if entry.first_sight or is_later_win(race, entry) else None,
                rated_as=own.played_as or own.player,
                idle=entry.idle,
                ceiling=_ceiling(race, entry),
            )
        )
    return finishes


def _ceiling(race: Race, entry: Entry) -> float | None:
    if race.scoring == Scoring.FIRST:
        return None
    return SOLVED_CEILING if entry.result == Result.WON else UNSOLVED_CEILING


def suspect_pace(entry: Entry) -> Pace | None:
    """The pace of a person's unassisted win, if it is too fast to be believed."""
    is_own_win = entry.human and entry.result == Result.WON and not entry.assisted
    return inhuman_pace(read_log(entry.pk)) if is_own_win else None


def _raise_flags(entries: Iterable[Entry]) -> None:
    """Hold for review the wins that are too fast for a person, unless they have been flagged before."""
    for entry in entries:
        pace = suspect_pace(entry)
        if pace and insert(Flag(entry_id=entry.pk, **pace._asdict()), if_new=True):
            entry.review = Review.HELD
            update_columns(entry, ["review"])
