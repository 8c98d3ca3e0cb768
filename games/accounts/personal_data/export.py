"""Everything that the site holds about a player."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any
from urllib.parse import urlsplit

from django.db.models import F, Q
from ninja import Schema
from pydantic import BaseModel, Field

from games.accounts.login.throttling import DOWNLOADS
from games.clubs.models import Event
from games.matches.queries import matches_of
from games.notices.api import NoticeJson, notice_json
from games.players.blocks import blocked_by
from games.players.models import Player
from games.races.models import Entry, LoggedMove, Status
from games.races.visibility.secrecy import layout_withheld


class TokenInfo(Schema):
    id: int
    label: str
    created_at: int


class Account(BaseModel):
    id: int
    name: str
    username: str | None = Field(description="Null for a guest.")
    email: str | None
    created_at: int
    banned: bool


class ExportedRace(BaseModel):
    code: str
    game: str
    kind: str
    deal: int | None
    start: dict[str, Any] | None = Field(
        default=None, description="The layout of a deal with no number, unless it is withheld."
    )
    autoplay: bool
    undo: bool
    starts_at: int
    finished_at: int
    voided: bool
    result: str
    place: int | None
    ended_ms: int | None
    home: int
    assisted: bool
    rating: int | None = Field(description="After the race, if it was rated.")
    moves: list[str]
    times_ms: list[int]


class ExportedRoom(BaseModel):
    code: str
    status: str
    host: bool


class Named(Schema):
    id: int
    name: str


class ExportedReport(BaseModel):
    player: int
    race: str | None = Field(description="Null for a report of a name.")
    note: str
    created_at: int


class ExportedClub(BaseModel):
    code: str
    name: str
    role: str
    joined_at: int


class ExportedEvent(BaseModel):
    code: str
    name: str
    starts_at: int
    organiser: bool
    entered: bool = False
    struck: bool = False
    season_points: int = 0
    medal: int | None = None
    races: list[str] = Field(default=[], description="The codes of their runs, deal by deal.")


class ExportedSeason(BaseModel):
    club: str
    name: str
    rank: int
    points: int


class ExportedWeek(BaseModel):
    club: str
    monday: date
    rank: int
    points: int


class ExportedAttempt(BaseModel):
    game: str
    created_at: int
    solved: bool | None
    rating: int | None = Field(description="After the attempt, if it was rated.")


class ExportedMatch(BaseModel):
    code: str
    game: str
    rival: int | None
    handicap: bool
    created_at: int
    ended_at: int | None


class ExportedBrowser(BaseModel):
    service: str = Field(description="The push service's host. The whole address is a secret.")
    language: str
    created_at: int


class Export(BaseModel):
    format: int
    account: Account
    tokens: list[TokenInfo]
    races: list[ExportedRace] = Field(description="Finished races only, with the player's own moves.")
    rooms: list[ExportedRoom] = []
    blocks: list[Named] = []
    reports: list[ExportedReport] = Field(default=[], description="Those that the player made.")
    clubs: list[ExportedClub] = []
    events: list[ExportedEvent] = []
    seasons: list[ExportedSeason] = []
    weeks: list[ExportedWeek] = []
    puzzles: list[ExportedAttempt] = []
    barred_names: list[str] = Field(default=[], description="Those that the host took from the player.")
    matches: list[ExportedMatch] = []
    notices: list[NoticeJson] = []
    push_browsers: list[ExportedBrowser] = []
    muted_pushes: list[str] = []
    seen_at: int | None = None
    invited_at: int | None = None


_RACES_AT_ONCE, _MOVES_AT_ONCE = 100, 10_000
_OF_RACE = ("code", "game", "kind", "autoplay", "undo", "starts_at", "finished_at", "voided")
_OF_ENTRY = ("result", "place", "ended_ms", "home", "assisted")


def account_of(player: Player) -> Account:
    user = player.user
    return Account(
        id=player.pk,
        name=player.name,
        username=user.username if user else None,
        email=(user.email or None) if user else None,
        created_at=player.created_at,
        banned=player.banned,
    )


def export_json(player: Player) -> Iterator[bytes]:
    """The JSON of an `Export`, in parts, with only a few races in memory at a time."""
    before, _empty, after = _without_races(player).model_dump_json().partition('"races":[]')
    yield f'{before}"races":['.encode()
    for index, race in enumerate(_races_of(player)):
        yield (b"," if index else b"") + race.model_dump_json().encode()
    yield f"]{after}".encode()


def _races_of(player: Player) -> Iterator[ExportedRace]:
    selves = Player.objects.filter(Q(pk=player.pk) | Q(merged_into=player))
    entries = Entry.objects.filter(player__in=selves, race__status=Status.FINISHED)
    batch, moves = [], 0
    for entry_id, length in entries.order_by("race__finished_at", "pk").values_list("pk", "seq"):
        batch.append(entry_id)
        moves += length
        if len(batch) == _RACES_AT_ONCE or moves >= _MOVES_AT_ONCE:
            yield from _exported(batch)
            batch, moves = [], 0
    yield from _exported(batch)


def _exported(entry_ids: list[int]) -> list[ExportedRace]:
    entries = Entry.objects.filter(pk__in=entry_ids)
    finished = list(entries.select_related("race__deal", "finish").order_by("race__finished_at", "pk"))
    logs = defaultdict(list)
    moves = LoggedMove.objects.filter(entry__in=entry_ids).order_by("entry_id", "seq")
    for entry_id, move, time_ms in moves.values_list("entry_id", "move", "time_ms"):
        logs[entry_id].append((move, time_ms))
    return [
        ExportedRace(
            deal=entry.race.deal.number,
            start=_layout(entry),
            rating=round(entry.finish.rating) if hasattr(entry, "finish") and entry.finish.rated else None,
            moves=[move for move, _time_ms in logs[entry.pk]],
            times_ms=[time_ms for _move, time_ms in logs[entry.pk]],
            **{name: getattr(entry.race, name) for name in _OF_RACE},
            **{name: getattr(entry, name) for name in _OF_ENTRY},
        )
        for entry in finished
    ]


def _without_races(player: Player) -> Export:
    DOWNLOADS.spend(str(player.pk))
    rooms = player.memberships.order_by("pk").values_list("room__code", "status", "room__owner")
    seasons, weeks = player.season_places.filter(events__gt=0), player.week_places.filter(days__gt=0)
    lists: dict[str, Iterable[object]] = {
        "tokens": player.tokens.order_by("pk"),
        "races": [],
        "rooms": [ExportedRoom(code=code, status=status, host=owner == player.pk) for code, status, owner in rooms],
        "blocks": blocked_by(player),
        "reports": player.reports_made.order_by("pk").values(
            "player", "note", "created_at", race=F("entry__race__code")
        ),
        "clubs": player.club_memberships.order_by("pk").values(
            "role", "joined_at", code=F("club__code"), name=F("club__name")
        ),
        "events": _events_of(player),
        "seasons": seasons.order_by("pk").values(
            "rank", "points", club=F("season__club__code"), name=F("season__name")
        ),
        "weeks": weeks.order_by("week__monday").values(
            "rank", "points", club=F("week__club__code"), monday=F("week__monday")
        ),
        "puzzles": _puzzles_of(player),
        "barred_names": player.barred_names.order_by("pk").values_list("name", flat=True),
        "matches": _matches_of(player),
        "notices": [notice_json(notice, "") for notice in player.notices.select_related("actor").order_by("pk")],
        "push_browsers": [
            ExportedBrowser(service=urlsplit(each.endpoint).netloc, language=each.language, created_at=each.created_at)
            for each in player.subscriptions.order_by("pk")
        ],
        "muted_pushes": player.mutes.order_by("kind").values_list("kind", flat=True),
    }
    invited_at = player.admissions.order_by("pk").values_list("created_at", flat=True).first()
    about = {"format": 1, "account": account_of(player), "seen_at": player.seen_at, "invited_at": invited_at}
    # The queries run here, since pydantic would report an outage as invalid data.
    return Export.model_validate(about | {name: list(rows) for name, rows in lists.items()})


def _events_of(player: Player) -> list[ExportedEvent]:
    def exported(event: Event) -> ExportedEvent:
        organiser = event.organiser_id == player.pk
        return ExportedEvent(code=event.code, name=event.name, starts_at=event.starts_at, organiser=organiser)

    events = {event.pk: exported(event) for event in player.organised_events.all()}
    entries = player.event_entries.select_related("event")
    for entrant in entries:
        own = events.setdefault(entrant.event_id, exported(entrant.event))
        own.entered, own.struck = not entrant.left, entrant.struck
        own.season_points, own.medal = entrant.season_points, entrant.medal
    for event_id, code in entries.order_by("runs__round__number").values_list("event", "runs__race__code"):
        if code and event_id in events:
            events[event_id].races.append(code)
    return sorted(events.values(), key=lambda event: event.starts_at)


def _matches_of(player: Player) -> list[ExportedMatch]:
    fields = ExportedMatch.model_fields.keys() - {"rival"}
    return [
        ExportedMatch(rival=match.rival_of(player.pk), **{name: getattr(match, name) for name in fields})
        for match in matches_of(player).order_by("pk")
    ]


def _puzzles_of(player: Player) -> list[ExportedAttempt]:
    rows = player.puzzle_attempts.order_by("pk").values_list("puzzle__game", "created_at", "solved", "number", "rating")
    return [
        ExportedAttempt(game=game, created_at=at, solved=solved, rating=round(rating) if rated else None)
        for game, at, solved, rated, rating in rows
    ]


def _layout(entry: Entry) -> dict[str, Any] | None:
    deal = entry.race.deal
    return None if deal.number or layout_withheld(deal, entry.player_id) else deal.layout
