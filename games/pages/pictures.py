from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from games.clubs.lookup import find_event
from games.common import limits
from games.pictures import subjects
from games.pictures.lettering import can_draw
from games.pictures.poster import Poster, draw_poster
from games.races.lookup import find_challenge, find_result
from games.standings.profiles import find_person, read_profile

PICTURES = limits.Limit(120, 3600, _("Too many pictures for your network."))
_KEPT_S = 300


def race(request: HttpRequest, code: str, replay: bool = False) -> HttpResponse:
    return _picture(request, lambda: subjects.of_race(find_result(request, code), replay=replay))


def challenge(request: HttpRequest, code: str) -> HttpResponse:
    return _picture(request, lambda: subjects.of_challenge(find_challenge(request, code)))


def profile(request: HttpRequest, player_id: int) -> HttpResponse:
    return _picture(request, lambda: subjects.of_profile(read_profile(find_person(player_id))))


def event(request: HttpRequest, code: str) -> HttpResponse:
    return _picture(request, lambda: subjects.of_event(find_event(request, code)))


def _picture(request: HttpRequest, describe: Callable[[], Poster]) -> HttpResponse:
    PICTURES.spend(limits.address_of(request))
    headers = {"Cache-Control": f"private, max-age={_KEPT_S}"}
    language = translation.get_language() or "en"
    with translation.override(language if can_draw(translation.get_language_info(language)["name_local"]) else "en"):
        poster = describe()
    return HttpResponse(draw_poster(poster), content_type="image/png", headers=headers)
