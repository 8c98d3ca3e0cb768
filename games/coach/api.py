from typing import Any

from django.http import HttpRequest
from ninja import Router

from games.coach.insights import Insights, read_insights
from games.coach.lessons import LessonJson, lesson_for
from games.coach.notes import Note, notes_on
from games.common.schemas import GameKey, Id, Page
from games.players.auth import SIGNED_IN, caller
from games.races.lookup import find_race
from games.rules import VARIANTS
from games.standings.profiles import find_person

router = Router(tags=["coach"])


@router.get("races/{code}/notes", response=Page[Note], auth=SIGNED_IN)
def list_notes(request: HttpRequest, code: str) -> dict[str, Any]:
    """What was notable about the caller's game. Empty until the race has finished."""
    notes = notes_on(find_race(request, code), caller(request))
    return {"items": notes, "count": len(notes)}


@router.get("lessons/{game}", response=LessonJson)
def get_lesson(request: HttpRequest, game: GameKey) -> LessonJson:
    return lesson_for(VARIANTS[game])


@router.get("players/{player_id}/insights/{game}", response=Insights)
def get_insights(request: HttpRequest, player_id: Id, game: GameKey) -> Insights:
    return read_insights(find_person(player_id), VARIANTS[game])
