from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Schema

from games.common import limits
from games.common.errors import Refused
from games.common.links import site_origin
from games.common.schemas import GameKey, Id, Page, Paging
from games.matches import playing, queries
from games.matches.describe import MatchJson, deals_of, match_json, summaries
from games.matches.models import Match
from games.matches.queries import find_match
from games.players.auth import SIGNED_IN, caller
from games.players.identity import current_player
from games.players.models import Player
from games.races.lookup import find_race
from games.races.snapshot import RaceJson, race_json
from games.standings.profiles import find_person

router = Router(tags=["matches"], auth=SIGNED_IN)

_DEALS_IN_A_LIST = 5


class MatchTerms(Schema):
    game: GameKey
    rival: Id | None = None
    handicap: bool = False


class Changes(Schema):
    handicap: bool


def _now(request: HttpRequest, match: Match) -> MatchJson:
    return match_json(Match.objects.get(pk=match.pk), current_player(request), site_origin(request))


def _rival(player: Player, rival_id: int) -> Player:
    """An unknown id gives the player themselves, so that it gets the same refusal as a stranger's id."""
    try:
        return find_person(rival_id)
    except Refused:
        return player


@router.post("matches", response=MatchJson)
def create_match(request: HttpRequest, terms: MatchTerms) -> MatchJson:
    limits.ROOMS.spend(limits.address_of(request))
    player = caller(request)
    rival = _rival(player, terms.rival) if terms.rival else None
    return _now(request, playing.create_match(player, terms.game, rival, handicap=terms.handicap))


@router.post("races/{code}/match", response=MatchJson)
def turn_into_match(request: HttpRequest, code: str) -> MatchJson:
    return _now(request, playing.turn_into_match(find_race(request, code), caller(request)))


@router.get("matches", response=Page[MatchJson])
def list_matches(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    """Those in which it is the caller's turn come first. Each has only its last few deals."""
    player, origin = caller(request), site_origin(request)
    matches = list(queries.in_order_for(player)[paging.window])
    items = [
        {**summary, "deals": deals_of(match, player, origin, _DEALS_IN_A_LIST)}
        for match, summary in zip(matches, summaries(matches, player, origin), strict=True)
    ]
    return {"items": items, "count": queries.matches_of(player).count()}


@router.get("matches/{code}", response=MatchJson, auth=None)
def get_match(request: HttpRequest, code: str) -> MatchJson:
    return match_json(find_match(request, code), current_player(request), site_origin(request))


@router.patch("matches/{code}", response=MatchJson)
def change_match(request: HttpRequest, code: str, changes: Changes) -> MatchJson:
    match = find_match(request, code)
    playing.set_handicap(match.pk, caller(request), changes.handicap)
    return _now(request, match)


@router.post("matches/{code}/join", response=MatchJson)
def join_match(request: HttpRequest, code: str) -> MatchJson:
    match = find_match(request, code)
    playing.join(match.pk, caller(request))
    return _now(request, match)


@router.post("matches/{code}/play", response=RaceJson)
def play_match(request: HttpRequest, code: str) -> RaceJson:
    limits.ROOMS.spend(limits.address_of(request))
    return race_json(request, playing.play(find_match(request, code).pk, caller(request)))


@router.post("matches/{code}/live", response=RaceJson)
def race_live(request: HttpRequest, code: str) -> RaceJson:
    limits.ROOMS.spend(limits.address_of(request))
    return race_json(request, playing.race_live(find_match(request, code).pk, caller(request)))


@router.post("matches/{code}/leave", response=MatchJson)
def leave_match(request: HttpRequest, code: str) -> MatchJson:
    match = find_match(request, code)
    playing.leave(match.pk, caller(request))
    return _now(request, match)
