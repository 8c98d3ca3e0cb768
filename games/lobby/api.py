from collections import Counter
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Schema

from games.clock import now_ms
from games.common import limits
from games.common.links import site_origin
from games.common.schemas import GameKey, Page, Paging, page_of
from games.deals.queries import catalogue_deals
from games.lobby.pairing import open_seeks, race_now, race_without_waiting
from games.lobby.queries import public_races, races_under_way, won_deals
from games.players.auth import SIGNED_IN, caller
from games.players.identity import current_player
from games.races.options import Band, LastCall
from games.races.snapshot import RaceJson, public_json, race_json
from games.races.visibility.sightings import claim_session_sights
from games.rules import VARIANTS
from games.standings.queries import rating_of

router = Router(tags=["lobby"])


class GameChoice(Schema):
    game: GameKey
    last_call_s: LastCall = None
    recorded: bool = False


class CatalogueFilter(Paging):
    difficulty: Band = None


class Seekers(Schema):
    game: str
    waiting: int


class CatalogueDeal(Schema):
    deal: int
    difficulty: str
    won: bool


@router.post("quick", response=RaceJson, auth=SIGNED_IN)
def find_rival(request: HttpRequest, choice: GameChoice) -> RaceJson:
    player = caller(request)
    rating, address = rating_of(player, choice.game), limits.address_of(request)
    if choice.recorded:
        claim_session_sights(request, player)
        return race_json(request, race_without_waiting(player, choice.game, rating, address))
    return race_json(request, race_now(player, choice.game, rating, address, choice.last_call_s))


@router.get("lobby", response=Page[RaceJson])
def list_public_races(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    races, origin = public_races(), site_origin(request)
    # Browsing the list is not meeting its deals, so it shows no numbers.
    return page_of(races, paging, lambda race: {**public_json(race, list(race.entries.all()), origin), "deal": None})


@router.get("quick", response=Page[Seekers])
def list_seekers(request: HttpRequest) -> dict[str, Any]:
    """The games in which someone is waiting for a rival."""
    waiting = Counter(open_seeks(now_ms()).values_list("race__game", flat=True))
    return {"items": [{"game": game, "waiting": waiting[game]} for game in sorted(waiting)], "count": len(waiting)}


@router.get("me/races", response=Page[RaceJson], auth=SIGNED_IN)
def list_races_under_way(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    """The games that the caller has begun and not finished."""
    return page_of(races_under_way(caller(request)), paging, lambda race: race_json(request, race))


@router.get("catalogue/{game}", response=Page[CatalogueDeal])
def list_catalogue(request: HttpRequest, game: GameKey, filters: Query[CatalogueFilter]) -> dict[str, Any]:
    deals, won = catalogue_deals(VARIANTS[game], filters.difficulty), won_deals(current_player(request), game)
    return page_of(
        deals, filters, lambda deal: {"deal": deal.number, "difficulty": deal.difficulty, "won": deal.number in won}
    )
