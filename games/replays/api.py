from typing import Any, Literal

from django.http import HttpRequest
from django.utils.translation import gettext
from ninja import Query, Router
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from games.common import limits
from games.common.costly import waits_for_solver
from games.common.errors import Refused
from games.common.schemas import Page, Paging, page_of
from games.deals import workers
from games.players.identity import current_player
from games.players.labels import label_names
from games.races.models import Race
from games.replays.file import Replay, ReplayError
from games.replays.post_mortems import study_for
from games.replays.queries import find_replayable, labelled_entries, recent_public_races, replay_of
from games.replays.study import Study, open_file

router = Router(tags=["replays"])

_FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {"$ref": "#/components/schemas/Replay"}},
            "text/plain": {"schema": {"type": "string", "description": "A FreeCell solution in standard notation."}},
        },
    }
}


class PostMortemAnswer(BaseModel):
    status: Literal["pending", "ready"]
    study: Study | None
    withheld: str | None = Field(default=None, description="Why the study's winning lines are empty.")


class OpenedFile(BaseModel):
    replay: Replay
    start: dict[str, Any]
    study: Study
    labels: list[str] = []


class Finisher(TypedDict):
    id: int
    name: str
    label: str
    kind: str
    result: str
    place: int | None
    time_ms: int | None


class RecentRace(TypedDict):
    code: str
    game: str
    finished_at: int | None
    players: list[Finisher]


@router.get("races/{code}/replay", response=Replay)
def get_replay(request: HttpRequest, code: str) -> Replay:
    return replay_of(find_replayable(request, code))


@router.get("races/{code}/post-mortem", response=PostMortemAnswer)
def get_post_mortem(request: HttpRequest, code: str) -> dict[str, Any]:
    viewer = current_player(request)
    study, withheld = study_for(find_replayable(request, code), viewer.pk if viewer else None)
    return {"status": "pending" if study is None else "ready", "study": study, "withheld": withheld}


@router.get("replays", response=Page[RecentRace])
def list_recent_races(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    races = recent_public_races()
    return page_of(races, paging, _summary)


@router.post("replays/open", response=OpenedFile, openapi_extra=_FILE_BODY)
@waits_for_solver
def open_replay_file(request: HttpRequest) -> dict[str, Any]:
    """Check the replay file or FreeCell solution in the body. Nothing is stored."""
    limits.SOLVER.spend(limits.address_of(request))
    try:
        replay, study = workers.analysis.run(open_file, request.body)
    except ReplayError as error:
        raise Refused("bad_replay", error.worded(gettext), 422) from None
    labels = label_names((player.name, player.kind) for player in replay.players)
    return {"replay": replay, "start": replay.new_game().start.to_json(), "study": study, "labels": labels}


def _summary(race: Race) -> RecentRace:
    players = [
        Finisher(
            id=entry.player_id,
            name=entry.player.name,
            label=label,
            kind=entry.player.kind,
            result=entry.result,
            place=entry.place,
            time_ms=entry.time_ms,
        )
        for entry, label in labelled_entries(race)
    ]
    return {"code": race.code, "game": race.game, "finished_at": race.finished_at, "players": players}
