from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext
from ninja import Body, Field, Router, Schema

from games.common import limits
from games.common.costly import waits_for_solver
from games.common.schemas import Id, Page
from games.deals.services import prepare_for_bots
from games.players.auth import SIGNED_IN, caller
from games.races import challenges, practice
from games.races.challenges import ChallengeJson, challenge_json
from games.races.lookup import find_challenge, find_race, find_result
from games.races.options import OptionChanges, Options, Pace
from games.races.rooms import editing, hosting, rematches, seating
from games.races.running.handicaps import LONGEST_PAR_MS, SHORTEST_PAR_MS
from games.races.snapshot import RaceJson, race_json
from games.races.visibility.sightings import claim_session_sights
from games.rules import VARIANTS
from games.rules.export import export_rules

router = Router(tags=["races"], auth=SIGNED_IN)


class Removal(Schema):
    player: Id


class BotChoice(Schema):
    pace: Pace = "steady"


class Seen(Schema):
    results: int = Field(ge=0)


class Arrival(Schema):
    ready: bool = False


class Par(Schema):
    player: Id
    par_ms: int | None = Field(ge=SHORTEST_PAR_MS, le=LONGEST_PAR_MS)


_JUST_SIT = Arrival()


@router.get("games", response=Page[dict[str, Any]], auth=None)
def list_games(request: HttpRequest) -> dict[str, Any]:
    return {"items": [export_rules(variant, gettext) for variant in VARIANTS.values()], "count": len(VARIANTS)}


@router.post("races", response=RaceJson)
def create_race(request: HttpRequest, options: Options) -> RaceJson:
    limits.ROOMS.spend(limits.address_of(request))
    return race_json(request, hosting.create_race(caller(request), options))


@router.get("races/{code}", response=RaceJson, auth=None)
def get_race(request: HttpRequest, code: str) -> RaceJson:
    return race_json(request, find_result(request, code))


@router.patch("races/{code}", response=RaceJson)
def change_options(request: HttpRequest, code: str, changes: OptionChanges, keep_score: bool = True) -> RaceJson:
    limits.ROOMS.spend(limits.address_of(request))
    race = find_race(request, code)
    editing.change_options(race, caller(request), changes, keep_score=keep_score)
    return race_json(request, race)


@router.post("races/{code}/par", response=RaceJson)
def set_par(request: HttpRequest, code: str, par: Par) -> RaceJson:
    race = find_race(request, code)
    editing.set_par(race, caller(request), par.player, par.par_ms)
    return race_json(request, race)


@router.post("races/{code}/join", response=RaceJson)
def join_race(request: HttpRequest, code: str) -> RaceJson:
    race = find_race(request, code)
    seating.join_race(race.pk, caller(request))
    return race_json(request, race)


@router.post("races/{code}/leave", response=RaceJson)
def leave_race(request: HttpRequest, code: str) -> RaceJson:
    race = find_race(request, code)
    seating.leave_race(race.pk, caller(request))
    return race_json(request, race)


@router.post("races/{code}/remove", response=RaceJson)
def remove_player(request: HttpRequest, code: str, removal: Removal) -> RaceJson:
    race = find_race(request, code)
    seating.remove_player(race.pk, caller(request), removal.player)
    return race_json(request, race)


@router.post("races/{code}/bots", response=RaceJson)
def add_bot(request: HttpRequest, code: str, choice: BotChoice) -> RaceJson:
    race = find_race(request, code)
    limits.SOLVER.spend(limits.address_of(request))
    prepare_for_bots(race.deal)
    seating.add_bot(race.pk, caller(request), choice.pace)
    return race_json(request, race)


@router.post("races/{code}/rematch", response=RaceJson)
def accept_rematch(request: HttpRequest, code: str) -> RaceJson:
    limits.ROOMS.spend(limits.address_of(request))
    return race_json(request, rematches.accept_rematch(find_race(request, code), caller(request)))


@router.get("rooms/{code}", response=RaceJson, auth=None)
def get_room(request: HttpRequest, code: str) -> RaceJson:
    """The room's latest race. Any of its races' codes will do."""
    return race_json(request, find_race(request, code).room.latest_race)


@router.post("rooms/{code}/join", response=RaceJson)
def enter_room(request: HttpRequest, code: str, arrival: Body[Arrival] = _JUST_SIT) -> RaceJson:
    limits.ROOMS.spend(limits.address_of(request))
    return race_json(request, rematches.enter_room(find_race(request, code).room, caller(request), ready=arrival.ready))


@router.post("races/{code}/hint", response=practice.Hint)
@waits_for_solver
def give_hint(request: HttpRequest, code: str) -> practice.Hint:
    limits.SOLVER.spend(limits.address_of(request))
    return practice.give_hint(find_race(request, code), caller(request))


@router.post("races/{code}/check", response=practice.Check)
@waits_for_solver
def check_game(request: HttpRequest, code: str) -> practice.Check:
    limits.SOLVER.spend(limits.address_of(request))
    return practice.check_game(find_race(request, code), caller(request))


@router.post("races/{code}/challenge", response=ChallengeJson)
def issue_challenge(request: HttpRequest, code: str) -> ChallengeJson:
    return challenge_json(request, challenges.issue_challenge(find_race(request, code), caller(request)).code)


@router.get("challenges/{code}", response=ChallengeJson, auth=None)
def get_challenge(request: HttpRequest, code: str) -> ChallengeJson:
    return challenge_json(request, code)


@router.post("challenges/{code}/seen", response=ChallengeJson)
def note_results_seen(request: HttpRequest, code: str, seen: Seen) -> ChallengeJson:
    challenges.note_seen(find_challenge(request, code), caller(request), seen.results)
    return challenge_json(request, code)


@router.post("challenges/{code}/accept", response=RaceJson)
def accept_challenge(request: HttpRequest, code: str) -> RaceJson:
    limits.ROOMS.spend(limits.address_of(request))
    challenge, player = find_challenge(request, code), caller(request)
    claim_session_sights(request, player)
    return race_json(request, challenges.accept_challenge(challenge, player))
