"""Finding a race or a challenge by a code that someone typed."""

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.common import limits
from games.common.errors import Refused
from games.common.prepared import first, prepared
from games.players.identity import current_player
from games.races import hooks
from games.races.codes import normalize_code
from games.races.models import Challenge, Race
from games.races.running.lifecycle import settle
from games.races.storage import announcements
from games.races.visibility.result_codes import race_id_in


def find_race(request: HttpRequest, code: str, *, settled: bool = True) -> Race:
    """Find a race by its own code. Where no server is running, `settled` also applies any deadline that has passed."""
    race = first(_races_with_code(normalize_code(code)))
    if race is None:
        limits.count_guess(request, right=False)
        raise Refused("not_found", _("There is no race with that code."), 404)
    limits.count_guess(
        request, right=True, belongs=lambda: race.entries.filter(player=current_player(request)).exists()
    )
    if race.allows.event and (
        refusal := hooks.sight_refusal(race, current_player(request), request.GET.get("key", ""))
    ):
        raise refusal
    if settled and not announcements.listeners and race.due_at is not None and race.due_at <= now_ms():
        settle(race.pk)
        return _races_with_code(race.code)[0]
    return race


def find_result(request: HttpRequest, code: str) -> Race:
    """For routes that only read. It also takes a result code, which then replaces the `code` of the returned race."""
    code = normalize_code(code)
    race = Race.objects.select_related("deal").filter(pk=race_id).first() if (race_id := race_id_in(code)) else None
    if race is None:
        return find_race(request, code)
    race.code = code
    return race


@prepared
def _races_with_code(code: str) -> QuerySet[Race]:
    return Race.objects.select_related("deal", "room").filter(code=code)


def find_challenge(request: HttpRequest, code: str) -> Challenge:
    challenges = Challenge.objects.select_related("entry__race__deal", "entry__player")
    challenge = challenges.filter(code=normalize_code(code)).first()
    limits.count_guess(request, right=challenge is not None)
    if challenge is None:
        raise Refused("not_found", _("There is no challenge with that code."), 404)
    return challenge
