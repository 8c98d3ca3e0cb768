"""Today's deals, and the calendar. A browser names its own date as `?day=`."""

from datetime import date, timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.clock import today
from games.common.errors import Refused
from games.daily.attempts import deals_of_day
from games.daily.calendar import month_of
from games.deals import days
from games.pages.choices import game_or_404
from games.players.identity import current_player
from games.rules import VARIANTS
from games.standings.profiles import daily_streak


def daily(request: HttpRequest) -> HttpResponse:
    day, player = _own_day(request), current_player(request)
    deals, game = deals_of_day(player, day), game_or_404(request)
    context = {
        "today": day,
        "number": days.number_of(day),
        "streak": daily_streak(player) if player else None,
        "game": game,
        "deal": deals[game.key],
        "others": [(variant, deals[key]) for key, variant in VARIANTS.items() if variant is not game],
    }
    return render(request, "deals/daily.html", context)


def calendar(request: HttpRequest, game: str) -> HttpResponse:
    variant, day = game_or_404(request, game), _own_day(request)
    this_month = day.replace(day=1)
    try:
        asked = date.fromisoformat(f"{request.GET.get('month', '').strip() or f'{day:%Y-%m}'}-01")
    except ValueError:
        message = _("Write the month as year and month, such as %(month)s.") % {"month": f"{day:%Y-%m}"}
        raise Refused("invalid", message, 422) from None
    month = max(days.FIRST_DAY, min(asked, this_month))
    weeks = month_of(current_player(request), variant.key, month, day)
    context = {
        "game": variant,
        "today": day,
        "month": month,
        "weeks": weeks,
        "weekdays": [month + timedelta(offset - month.weekday()) for offset in range(7)],
        "wins": sum(bool(each and each.attempt and each.attempt.time_ms) for week in weeks for each in week),
        "month_before": f"{month - timedelta(1):%Y-%m}" if month > days.FIRST_DAY else None,
        "month_after": f"{month + timedelta(31):%Y-%m}" if month < this_month else None,
    }
    return render(request, "deals/calendar.html", context)


def _own_day(request: HttpRequest) -> date:
    """An old bookmark, or a device with the wrong date, gets the UTC day."""
    try:
        day = date.fromisoformat(request.GET.get("day", ""))
    except ValueError:
        return today()
    return day if days.earliest_open_day() <= day <= days.latest_open_day() else today()
