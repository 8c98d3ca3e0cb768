"""A race as clients see it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest
from typing_extensions import TypedDict

from games.common.links import site_origin
from games.common.prepared import prepared
from games.players.identity import current_player
from games.races import hooks
from games.races.models import Entry, Member, Race, Status
from games.races.results.verdict import is_sure_of_first, standings, worth
from games.races.rooms.scores import RoomJson, company_of, room_json
from games.races.visibility.secrecy import Embargo, may_see_deal
from games.races.visibility.sightings import note_viewer
from games.rules import VARIANTS


class PlayerJson(TypedDict):
    id: int
    name: str
    label: str
    kind: str
    ready: bool
    held: bool
    away: bool
    seq: int
    home: int
    progress: int
    result: str | None
    place: int | None
    outcome: str | None
    sure_of_first: bool
    time_ms: int | None
    ended_ms: int | None
    assisted: bool
    only_paused: bool
    head_start: int
    first_sight: bool
    under_review: bool
    par_ms: int | None
    ghost_of: int | None
    profile_url: str | None


class RaceJson(TypedDict):
    code: str
    url: str
    kind: str
    allows: dict[str, bool]
    game: str
    goal: int
    deal: int | None
    secret: bool
    verdict: str
    difficulty: str | None
    status: str
    version: int
    starts_at: int | None
    paused_at: int | None
    due_at: int | None
    finished_at: int | None
    host: int | None
    seats: int
    autoplay: bool
    undo: bool
    countdown_s: int
    time_limit_s: int
    last_call_s: int | None
    last_call_ms: int | None
    closes_ms: int
    handicap: bool
    against_person: bool
    public: bool
    open_boards: bool
    series: str
    length: int | None
    rated: bool
    ratings: list[hooks.RatingChange]
    ranked: bool
    fastest: bool
    day: str | None
    unranked_reason: str | None
    players: list[PlayerJson]
    room: RoomJson
    next: str | None
    replay_url: str | None


class Snapshot(NamedTuple):
    race: Race
    entries: Sequence[Entry]


@prepared
def _entries_with_race(race_id: int) -> QuerySet[Entry]:
    """One statement, so that the race and its entries are from the same instant."""
    related = Entry.objects.select_related("player", "race__deal", "race__room")
    return related.filter(race_id=race_id).order_by("pk")


def load_snapshot(race_id: int) -> Snapshot:
    entries = _entries_with_race(race_id)
    return Snapshot(entries[0].race if entries else Race.objects.get(pk=race_id), entries)


def load_snapshots(race_ids: Sequence[int]) -> dict[int, Snapshot]:
    """Of those that have a seat taken. Races that share a deal share one copy of it."""
    related = Entry.objects.select_related("player", "race__room").prefetch_related("race__deal")
    seated = defaultdict(list)
    for entry in related.filter(race__in=race_ids).order_by("pk"):
        seated[entry.race_id].append(entry)
    return {race_id: Snapshot(entries[0].race, entries) for race_id, entries in seated.items()}


def public_json(
    race: Race, entries: Sequence[Entry], origin: str = "", members: list[Member] | None = None
) -> RaceJson:
    """What anyone may know of the race."""
    counts, company = worth(race, entries), company_of(race, entries, members)
    has_ratings = counts.rating and race.status == Status.FINISHED
    return {
        "code": race.code,
        "url": f"{origin}/r/{race.code}",
        "kind": race.kind,
        "allows": race.allows._asdict(),
        "game": race.game,
        "goal": VARIANTS[race.game].goal,
        "deal": race.deal.number if may_see_deal(race, None) else None,
        "secret": race.secret,
        "verdict": race.deal.verdict,
        "difficulty": race.deal.difficulty if race.dealt and race.deal.difficulty else race.difficulty or None,
        "status": race.status,
        "version": race.version,
        "starts_at": race.starts_at,
        "paused_at": race.paused_at,
        "due_at": race.due_at,
        "finished_at": race.finished_at,
        "host": race.host_id,
        "seats": race.seats,
        "autoplay": race.autoplay,
        "undo": race.undo,
        "countdown_s": race.countdown_s,
        "time_limit_s": race.time_limit_s,
        "last_call_s": race.last_call_s,
        "last_call_ms": None if race.last_call_ms is None else race.closes_ms,
        "closes_ms": race.closes_ms,
        "handicap": race.handicap,
        "against_person": race.against_person,
        "public": race.public,
        "open_boards": race.open_boards,
        "series": race.series,
        "length": race.length,
        "rated": counts.rating,
        "ratings": [each for changes in hooks.rating_changes for each in changes(race.pk)] if has_ratings else [],
        "ranked": counts.unranked_reason is None,
        "fastest": counts.fastest,
        "day": counts.day.isoformat() if counts.day else None,
        "unranked_reason": counts.unranked_reason,
        "players": _players_json(race, entries, company.labels),
        "room": room_json(race, company, origin),
        "next": race.next.code if race.next else None,
        "replay_url": None,
    }


def race_json(request: HttpRequest, found: Race) -> RaceJson:
    """The race as it now stands, for the caller. Learning the deal's number counts as meeting it."""
    race, entries = load_snapshot(found.pk)
    origin, viewer = site_origin(request), current_player(request)
    data, viewer_id = public_json(race, entries, origin), viewer.pk if viewer else None
    if may_see_deal(race, viewer_id):
        data["deal"] = race.deal.number
        note_viewer(request, viewer, race.deal_id)
    if has_replay_for(race, entries, viewer_id):
        data["replay_url"] = f"{origin}/replays/{found.code}"
    return data if found.code == race.code else _without_its_room(data, found.code, origin)


def has_replay_for(race: Race, entries: Sequence[Entry], viewer_id: int | None) -> bool:
    return race.status == Status.FINISHED and not Embargo(viewer_id).covers_replay(race.deal, entries)


def _without_its_room(data: RaceJson, result_code: str, origin: str) -> RaceJson:
    url = f"{origin}/r/{result_code}"
    room: RoomJson = {**data["room"], "code": result_code, "url": url, "host": None}
    room |= {"members": [], "scored": False, "scores": [], "winners": []}
    return {**data, "code": result_code, "url": url, "room": room, "next": None}


def _players_json(race: Race, entries: Sequence[Entry], labels: dict[int, str]) -> list[PlayerJson]:
    finished = race.status == Status.FINISHED
    outcomes = [each.outcome for each in standings(entries, race.scoring)] if finished else [None] * len(entries)
    return [
        {
            "id": entry.player_id,
            "name": entry.player.name,
            "label": labels[entry.player_id],
            "kind": entry.player.kind,
            "ready": entry.ready,
            "held": entry.held,
            "away": entry.away and race.status == Status.WAITING,
            "seq": entry.seq,
            "home": entry.home,
            "progress": entry.progress,
            "result": entry.result or None,
            "place": entry.place,
            "outcome": outcome,
            "sure_of_first": is_sure_of_first(entry, entries),
            "time_ms": entry.time_ms,
            "ended_ms": entry.ended_ms,
            "assisted": entry.assisted,
            "only_paused": entry.only_paused,
            "head_start": entry.head_start,
            "first_sight": entry.first_sight,
            "under_review": entry.under_review,
            "par_ms": entry.par_ms,
            "ghost_of": entry.player.ghost_of_id,
            "profile_url": f"/players/{entry.player_id}" if entry.human and not entry.player.deleted else None,
        }
        for entry, outcome in zip(entries, outcomes, strict=True)
    ]
