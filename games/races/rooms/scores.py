"""A room's members and running score."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import QuerySet
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from games.common.prepared import prepared
from games.players.labels import labels
from games.players.models import Player
from games.races.models import Entry, Member, Race, Review, Scoring, Series, Status
from games.races.results.verdict import standings


class Score(TypedDict):
    id: int
    name: str
    label: str
    wins: int
    points: int
    removed: bool


class MemberJson(TypedDict):
    id: int
    label: str
    status: str


class RoomJson(TypedDict):
    code: str
    url: str
    host: int | None
    members: list[MemberJson]
    series: str
    length: int | None
    round: int
    scored: bool
    scores: list[Score]
    winners: list[int]


class Company(NamedTuple):
    """Everyone whom a race's snapshot names."""

    members: list[Member]
    tally: "_Tally"
    players: dict[int, Player]
    labels: dict[int, str]


class _Tally(NamedTuple):
    wins: dict[int, int]
    points: dict[int, int]
    scored: bool  # the race that was asked about has finished, and is in these figures


def company_of(race: Race, entries: Sequence[Entry] = (), members: list[Member] | None = None) -> Company:
    """Pass the room's `members` if they have been read already."""
    members = (members or _members(race.room_id)) if race.allows.room else []
    tally = _tally(race)
    # Members come first, so that each keeps the same label from deal to deal.
    players = {each.player_id: each.player for each in members} | {each.player_id: each.player for each in entries}
    if departed := tally.wins.keys() - players.keys():
        players |= Player.objects.in_bulk(departed)
    return Company(members, tally, players, labels(list(players.values())))


def room_json(race: Race, company: Company | None = None, origin: str = "") -> RoomJson:
    """The room's people as they are now, and its score as it stood at this race."""
    members, tally, players, label = company or company_of(race)
    until = race.finished_at or 2**62  # a later removal does not change who won an earlier series
    removed = {each.player_id for each in members if each.status == Member.Status.REMOVED and each.changed_at <= until}
    if race.scoring >= Scoring.THIRD:
        removed |= {pk for pk, player in players.items() if player.banned}
    scores = [
        Score(id=pk, name=players[pk].name, label=label[pk], wins=wins, points=tally.points[pk], removed=pk in removed)
        for pk, wins in tally.wins.items()
    ]
    scores.sort(key=lambda score: (not score["removed"], _merit(race, score)), reverse=True)
    return {
        "code": race.room.code,
        "url": f"{origin}/r/{race.room.code}",
        "host": race.room.owner_id,
        "members": [{"id": each.player_id, "label": label[each.player_id], "status": each.status} for each in members],
        "series": race.series,
        "length": race.length,
        "round": race.round,
        "scored": tally.scored,
        "scores": scores,
        "winners": _winners(race, [score for score in scores if not score["removed"]]) if tally.scored else [],
    }


def decided_series(race: Race | None) -> RoomJson | None:
    """The room as it stood after this race, if the race ended a series."""
    room = room_json(race) if race and race.length else None
    return room if room and room["winners"] else None


def next_round(race: Race) -> tuple[int, int]:
    """The series and the round that follow a finished or cancelled race. In a series, a scoreless round is replayed."""
    room = room_json(race)
    if room["winners"]:
        return race.series_number + 1, 1
    counts = room["scored"] or (race.series == Series.OPEN and race.status == Status.FINISHED)
    return race.series_number, race.round + counts


def _merit(race: Race, score: Score) -> tuple[int, int]:
    return (score["points"], score["wins"]) if race.series == Series.POINTS else (score["wins"], score["points"])


def _winners(race: Race, scores: list[Score]) -> list[int]:
    if not race.length or not scores:
        return []
    out_of_reach = race.series == Series.BEST_OF and scores[0]["wins"] > race.length // 2
    decided = out_of_reach or race.round >= race.length
    return [score["id"] for score in scores if decided and _merit(race, score) == _merit(race, scores[0])]


def _tally(race: Race) -> _Tally:
    wins: dict[int, int] = {}
    points: dict[int, int] = {}
    people: set[int] = set()
    scored = False
    for race_id, group in groupby(_runs_so_far(race), key=lambda row: row.race_id):
        runs = list(group)
        here = {run.player_id for run in runs if run.player__kind == Player.Kind.HUMAN}
        found = standings([_as_judged(run, len(runs)) for run in runs], runs[0].race__scoring)
        # Once two people have a score, bots earn nobody anything. Otherwise the one who is behind could catch up
        # against a bot alone.
        rivalled = len(here) > 1 or len(people | here) == 1
        if runs[0].race__scoring != Scoring.FIRST and not (rivalled and found[0].outcome):
            continue
        people |= here
        scored = race_id == race.pk
        for run, standing in zip(runs, found, strict=True):
            wins[run.player_id] = wins.get(run.player_id, 0) + (standing.outcome == "won")
            points[run.player_id] = points.get(run.player_id, 0) + standing.beaten
    return _Tally(wins, points, scored)


def _as_judged(run: Any, field_size: int) -> Any:
    """A run that the site's host rejected comes last. Scores that were made under earlier rules stay as they were."""
    rejected = run.review == Review.REJECTED and run.race__scoring >= Scoring.THIRD
    return run._replace(place=field_size + 1) if rejected else run


def _runs_so_far(race: Race) -> Sequence[Any]:
    if race.round == 1 and race.status != Status.FINISHED:
        return []
    return _finished_runs(race.room_id, race.series_number, race.pk)


@prepared
def _finished_runs(room_id: int, series_number: int, last_race_id: int) -> QuerySet[Entry, Any]:
    races = Race.objects.filter(
        room=room_id, series_number=series_number, pk__lte=last_race_id, status=Status.FINISHED, voided=False
    )
    fields = ("race_id", "race__scoring", "player_id", "player__kind", "place", "result", "idle", "review")
    return Entry.objects.filter(race__in=races).order_by("race_id", "pk").values_list(*fields, named=True)


@prepared
def _members(room_id: int) -> QuerySet[Member]:
    return Member.objects.filter(room=room_id).select_related("player").order_by("pk")


def members_by_room(room_ids: Collection[int]) -> defaultdict[int, list[Member]]:
    found = defaultdict(list)
    for member in Member.objects.filter(room__in=room_ids).select_related("player").order_by("pk"):
        found[member.room_id].append(member)
    return found
