"""A race as clients see it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import HttpRequest
from typing_extensions import TypedDict

from games.links import site_origin
from games.players.identity import current_player
from games.races.models import Entry, Race
from games.races.ranking import is_rated, unranked_reason
from games.races.scores import RoomJson, room_json
from games.races.sightings import is_embargoed, may_see_deal, note_viewer


class PlayerJson(TypedDict):
    id: int
    name: str
    kind: str
    ready: bool
    seq: int
    home: int
    result: str | None
    place: int | None
    time_ms: int | None
    ended_ms: int | None
    assisted: bool
    first_sight: bool


class RaceJson(TypedDict):
    code: str
    url: str
    kind: str
    game: str
    deal: int | None
    secret: bool
    verdict: str
    difficulty: str | None
    status: str
    version: int
    starts_at: int | None
    due_at: int | None
    finished_at: int | None
    host: int | None
    seats: int
    autoplay: bool
    undo: bool
    countdown_s: int
    time_limit_s: int
    public: bool
    open_boards: bool
    series: str
    length: int | None
    rated: bool
    ranked: bool
    unranked_reason: str | None
    players: list[PlayerJson]
    room: RoomJson
    next: str | None


class Snapshot(NamedTuple):
    race: Race
    entries: Sequence[Entry]


def load_snapshot(race_id: int) -> Snapshot:
    # One statement, so that the race and its entries are from the same instant.
    related = Entry.objects.select_related("player", "race__deal", "race__room")
    entries = list(related.filter(race_id=race_id).order_by("pk"))
    return Snapshot(entries[0].race if entries else Race.objects.get(pk=race_id), entries)


def public_json(race: Race, entries: Sequence[Entry], origin: str = "") -> RaceJson:
    """What anyone may know of the race."""
    reason = unranked_reason(race, entries)
    return {
        "code": race.code,
        "url": f"{origin}/r/{race.code}",
        "kind": race.kind,
        "game": race.game,
        "deal": race.deal.number if race.dealt and not is_embargoed(race) else None,
        "secret": race.secret,
        "verdict": race.deal.verdict,
        "difficulty": race.deal.difficulty if race.dealt and race.deal.difficulty else race.difficulty or None,
        "status": race.status,
        "version": race.version,
        "starts_at": race.starts_at,
        "due_at": race.due_at,
        "finished_at": race.finished_at,
        "host": race.host_id,
        "seats": race.seats,
        "autoplay": race.autoplay,
        "undo": race.undo,
        "countdown_s": race.countdown_s,
        "time_limit_s": race.time_limit_s,
        "public": race.public,
        "open_boards": race.open_boards,
        "series": race.room.series,
        "length": race.room.length,
        "rated": is_rated(race, entries),
        "ranked": reason is None,
        "unranked_reason": reason,
        "players": [_player_json(entry) for entry in entries],
        "room": room_json(race),
        "next": race.next.code if race.next else None,
    }


def race_json(request: HttpRequest, race: Race) -> RaceJson:
    """The race as it now stands, for the caller. Learning the deal's number counts as meeting it."""
    race, entries = load_snapshot(race.pk)
    data = public_json(race, entries, site_origin(request))
    viewer = current_player(request)
    if may_see_deal(race, viewer.pk if viewer else None):
        data["deal"] = race.deal.number
        note_viewer(request, viewer, race.deal_id)
    return data


def _player_json(entry: Entry) -> PlayerJson:
    return {
        "id": entry.player_id,
        "name": entry.player.name,
        "kind": entry.player.kind,
        "ready": entry.ready,
        "seq": entry.seq,
        "home": entry.home,
        "result": entry.result or None,
        "place": entry.place,
        "time_ms": entry.time_ms,
        "ended_ms": entry.ended_ms,
        "assisted": entry.assisted,
        "first_sight": entry.first_sight,
    }
