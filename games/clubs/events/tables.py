"""An event's runs and standings, read from its races."""

from collections import defaultdict
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import QuerySet
from typing_extensions import TypedDict

from games.clubs.events import scoring, turns
from games.clubs.events.scoring import EventRow, Marks
from games.clubs.membership import naming
from games.clubs.membership.naming import RankedPlayer
from games.clubs.models import Entrant, Event, Round
from games.common.prepared import prepared
from games.races.models import DEALT, Entry, Result, Review, Scoring
from games.races.results.places import Outcome


class Person(NamedTuple):
    entrant_id: int
    id: int
    name: str
    first_round: int
    left: bool
    struck: bool
    out_after: int | None
    banned: bool
    merged_into: int | None

    @property
    def counts(self) -> bool:
        """Whether they are in the table.

        A merged guest has a row only if their account entered too, which counts instead.
        """
        return not (self.struck or self.banned or self.merged_into)


class Played(NamedTuple):
    """A run whose cards have been shown."""

    number: int
    entrant_id: int
    race: str
    result: str
    ended_ms: int | None
    progress: int
    home: int
    moves: int
    attended_at: int
    struck: bool
    abandoned: bool
    voided: bool
    review: str
    first_sight: bool
    idle: bool
    scoring: int

    @property
    def showed_up(self) -> bool:
        """A live race starts by itself, so it may have run out with nobody there, or with no card moved."""
        if self.abandoned or (self.idle and self.scoring >= Scoring.THIRD):
            return False
        return bool(self.moves or self.attended_at or self.result not in ("", Result.TIMEOUT))

    @property
    def counts(self) -> bool:
        return self.showed_up and not (self.struck or self.voided or self.review == Review.REJECTED)

    @property
    def time_ms(self) -> int | None:
        return self.ended_ms if self.result == Result.WON else None

    @property
    def mark(self) -> Outcome:
        return Outcome(self.result, self.ended_ms or 0, self.home, self.progress)


class EventStanding(RankedPlayer):
    points: int
    time_ms: int
    played: int
    flagged: bool
    out_after: int | None


class RunJson(TypedDict):
    place: int | None
    id: int
    name: str
    label: str
    result: str | None
    time_ms: int | None
    progress: int
    home: int
    moves: int
    race: str
    flagged: bool
    first_sight: bool
    struck: bool


class EventField:
    """An event's entrants and runs, read from the database once."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.rounds = {each.number: each for each in rounds_of(event.pk)}
        self.people = {person.id: person for person in map(Person._make, _people(event.pk))}
        player_of = {person.entrant_id: person.id for person in self.people.values()}
        self.runs: defaultdict[int, dict[int, Played]] = defaultdict(dict)  # by deal and player
        for run in map(Played._make, _runs(event.pk) if event.status != Event.Status.SCHEDULED else ()):
            if run.entrant_id in player_of:  # or they entered between the two queries
                self.runs[run.number][player_of[run.entrant_id]] = run

    @cached_property
    def labels(self) -> dict[int, str]:
        people = {each.id: each.name for each in self.people.values() if not each.merged_into}
        merged = {each.id: each.name for each in self.people.values() if each.merged_into}
        return merged | naming.labels_in(self.event.club_id, people)

    @cached_property
    def came(self) -> set[int]:
        return {player for runs in self.runs.values() for player, run in runs.items() if run.showed_up}

    @cached_property
    def players(self) -> list[int]:
        """The ids of those who are in the table."""
        return [each.id for each in self.people.values() if each.counts and (each.id in self.came or not each.left)]

    @cached_property
    def begun(self) -> list[int]:
        return [number for number, each in self.rounds.items() if each.status != Round.Status.WAITING]

    def marks(self, number: int) -> Marks:
        return {player: run.mark for player, run in self.runs[number].items() if run.result and run.counts}

    def is_entered(self, player: int | None) -> bool:
        person = self.people.get(player or 0)
        return person is not None and person.counts and not person.left

    def out_after(self, player: int | None) -> int | None:
        """The deal on which they went out of a knockout."""
        if (person := self.people.get(player or 0)) is None:
            return None
        struck = (number for number, runs in self.runs.items() if person.id in runs and runs[person.id].struck)
        return turns.out_after(self.event, person.out_after, struck)

    def contends(self, player: int, number: int) -> bool:
        """Whether the player takes part in this deal."""
        return self.is_entered(player) and number >= self.people[player].first_round and not self.out_after(player)

    def next_deal(self, player: int | None) -> int | None:
        """The deal that they are playing or will play next, if that is known."""
        if player is None or self.event.is_over or not self.is_entered(player) or self.out_after(player):
            return None
        finished = {number for number, runs in self.runs.items() if player in runs and runs[player].result}
        return turns.next_deal(self.event, self.rounds, self.people[player].first_round, finished)

    @cached_property
    def rows(self) -> list[EventRow]:
        deals, limit_ms = [self.marks(number) for number in self._scored], self.event.time_limit_s * 1000
        if self.event.is_knockout:
            return scoring.by_survival({each: self.out_after(each) for each in self.players}, deals, limit_ms)
        return scoring.by_points(self.players, deals, limit_ms)

    @cached_property
    def podium(self) -> list[EventRow]:
        """The first three places, of those who played. Nobody wins a knockout whose finalists all left it unplayed."""
        top = [row for row in self.rows if row.played and row.rank <= 3]
        first = [row.player for row in top if row.rank == 1]
        runs = [run for runs in self.runs.values() for run in runs.values()]
        if self.event.is_knockout and len(first) > 1 and any(run.scoring >= Scoring.THIRD for run in runs):
            final = self.marks(self.out_after(first[0]) or max(self._scored))
            return [row for row in top if row.rank > 1 or row.player in final]
        return top

    def standings(self) -> list[EventStanding]:
        runs = (each for runs in self.runs.values() for each in runs.items())
        flagged = {player for player, run in runs if run.review and run.counts}
        return [
            EventStanding(
                rank=row.rank,
                id=row.player,
                name=self.people[row.player].name,
                label=self.labels[row.player],
                points=row.points,
                time_ms=row.time_ms,
                played=row.played,
                flagged=row.player in flagged,
                out_after=self.out_after(row.player),
            )
            for row in self.rows
        ]

    def deal(self, number: int) -> list[RunJson]:
        """Its runs as they stand, the best first, and then those that were struck."""
        runs = {
            player: run for player, run in self.runs[number].items() if run.showed_up and self.people[player].counts
        }
        # A run in a window has no rival beside it, so it is placed only once it is over.
        marks = {
            each: run.mark for each, run in runs.items() if run.counts and (run.result or not self.event.is_window)
        }
        placings = scoring.place_deal(marks, marks)
        found = [
            RunJson(
                place=placings[player].rank if player in placings else None,
                id=player,
                name=self.people[player].name,
                label=self.labels[player],
                result=run.result or None,
                time_ms=run.time_ms,
                progress=run.progress,
                home=run.home,
                moves=run.moves,
                race=run.race,
                flagged=bool(run.review),
                first_sight=run.first_sight,
                struck=not run.counts,
            )
            for player, run in runs.items()
        ]
        return sorted(found, key=lambda run: (run["place"] is None, run["place"], run["id"]))

    @cached_property
    def _scored(self) -> list[int]:
        """The deals that count so far.

        In a window a run counts once it is over; in a live event, once its deal closes.
        """
        closed = [number for number, each in self.rounds.items() if each.status == Round.Status.CLOSED]
        return self.begun if self.event.is_window else closed


def file_results(field: EventField) -> None:
    """Copy a finished event's table to its entrants. The caller holds its lock."""
    points = {row.player: scoring.season_points(row) for row in field.rows}
    medals = scoring.medals(field.podium, field.rows)
    alike = defaultdict(list)
    for person in field.people.values():
        alike[points.get(person.id, 0), medals.get(person.id)].append(person.entrant_id)
    for (season_points, medal), entrant_ids in alike.items():
        Entrant.objects.filter(pk__in=entrant_ids).update(season_points=season_points, medal=medal)


@prepared
def rounds_of(event_id: int) -> QuerySet[Round]:
    return Round.objects.filter(event=event_id).order_by("number")


def _people(event_id: int) -> list[Any]:
    own = ("first_round", "left", "struck", "out_after")
    fields = ("pk", "player_id", "player__name", *own, "player__banned", "player__merged_into")
    return list(Entrant.objects.filter(event=event_id).order_by("pk").values_list(*fields))


def _runs(event_id: int) -> list[Any]:
    dealt = Entry.objects.filter(race__event_run__round__event=event_id, race__status__in=DEALT)
    return list(
        dealt.values_list(
            *("race__event_run__round__number", "race__event_run__entrant_id", "race__code"),
            *("result", "ended_ms", "progress", "home", "seq", "race__attended_at"),
            *("race__event_run__struck", "race__event_run__abandoned", "race__voided", "review", "first_sight"),
            *("idle", "race__scoring"),
        )
    )
