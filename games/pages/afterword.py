"""The part of a result card that looks beyond the race: what was notable, and the standing on a daily deal."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.coach.notes import notes_on
from games.common.links import site_origin
from games.daily.attempts import daily_attempts
from games.daily.results import read_result
from games.players.identity import current_player
from games.races.lookup import find_race
from games.races.models import Status
from games.races.visibility.secrecy import is_day_open
from games.rules import VARIANTS


@require_safe
@never_cache
def afterword(request: HttpRequest, code: str) -> HttpResponse:
    race, player = find_race(request, code), current_player(request)
    if player is None or race.status != Status.FINISHED or not race.entries.filter(player=player).exists():
        return HttpResponse()
    daily = None
    if race.allows.dated and hasattr(race.deal, "daily"):
        day = race.deal.daily.day
        attempt = daily_attempts(player, day).get(race.game)
        if attempt and attempt.race_id == race.pk:
            daily = read_result(player, race.game, day, site_origin(request))
    context = {
        "game": VARIANTS[race.game],
        "player": player,
        "notes": notes_on(race, player),
        "daily": daily,
        "day_open": is_day_open(race.deal),
        "tallest": max([1, *(band.count for band in daily.spread)]) if daily else 1,
    }
    return render(request, "races/afterword.html", context)
