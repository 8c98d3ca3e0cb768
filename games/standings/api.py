from typing import Any

from django.http import HttpRequest
from ninja import Query, Router

from games.common.schemas import GameKey, Id, Page, Paging, page_of
from games.players.auth import SIGNED_IN, caller
from games.players.identity import current_player
from games.races.hooks import RatingChange
from games.races.lookup import find_result
from games.standings.boards import Board, read_board
from games.standings.filters import BoardFilter, RaceFilter
from games.standings.form import Form, form_of
from games.standings.history import PastRace, read_history
from games.standings.profiles import Profile, Rival, find_person, read_profile, read_rivals
from games.standings.queries import rating_change, rating_changes, rating_history

router = Router(tags=["standings"])


@router.get("leaderboards/{game}", response=Board)
def get_leaderboard(request: HttpRequest, game: GameKey, filters: Query[BoardFilter]) -> Board:
    return read_board(request, current_player(request), game, filters)


@router.get("players/{player_id}", response=Profile)
def get_profile(request: HttpRequest, player_id: Id) -> Profile:
    return read_profile(find_person(player_id))


@router.get("players/{player_id}/races", response=Page[PastRace])
def list_past_races(request: HttpRequest, player_id: Id, filters: Query[RaceFilter]) -> Page[PastRace]:
    return read_history(find_person(player_id), current_player(request), filters)


@router.get("players/{player_id}/rivals", response=Page[Rival])
def list_rivals(request: HttpRequest, player_id: Id, paging: Query[Paging]) -> Page[Rival]:
    return read_rivals(find_person(player_id), paging)


@router.get("players/{player_id}/ratings/{game}", response=Page[RatingChange])
def list_rating_history(request: HttpRequest, player_id: Id, game: GameKey, paging: Query[Paging]) -> dict[str, Any]:
    """The earliest first."""
    return page_of(rating_history(find_person(player_id), game), paging, rating_change)


@router.get("me/form/{game}", response=Form, auth=SIGNED_IN)
def get_form(request: HttpRequest, game: GameKey) -> Form:
    return form_of(caller(request), game)


@router.get("races/{code}/ratings", response=Page[RatingChange])
def list_rating_changes(request: HttpRequest, code: str, paging: Query[Paging]) -> dict[str, Any]:
    """What the race did to each player's rating. Empty until it has finished, and if it is unrated."""
    return page_of(rating_changes(find_result(request, code).pk), paging)
