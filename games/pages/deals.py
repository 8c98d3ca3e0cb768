"""Pages of the practice catalogue and the daily deals."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.clock import today
from games.deals.queries import catalogue_deals
from games.lobby.queries import won_deals
from games.pages.choices import DIFFICULTIES, choices, game_or_404
from games.pages.queries import daily_attempts
from games.players.identity import current_player
from games.rules import VARIANTS

DEALS_PER_PAGE = 60


@require_safe
def practice(request: HttpRequest) -> HttpResponse:
    return redirect("catalogue", next(iter(VARIANTS)))


@require_safe
@never_cache
def catalogue(request: HttpRequest, game: str) -> HttpResponse:
    variant = game_or_404(game)
    asked = request.GET.get("difficulty", "").strip().lower()
    difficulty = asked if asked in variant.bands else ""
    won = won_deals(current_player(request), variant.key)
    deals = [
        {"deal": number, "label": DIFFICULTIES.get(band, ""), "won": number in won}
        for number, band in catalogue_deals(variant, difficulty).values_list("number", "difficulty")
    ]
    context = {
        **choices(),
        "game": variant,
        "difficulties": [(band, DIFFICULTIES[band]) for band in variant.bands],
        "difficulty": difficulty,
        "page": Paginator(deals, DEALS_PER_PAGE).get_page(request.GET.get("page")),
        "won": sum(1 for deal in deals if deal["won"]),
    }
    return render(request, "deals/practice.html", context)


@require_safe
@never_cache
def daily(request: HttpRequest) -> HttpResponse:
    day = today()
    begun = daily_attempts(current_player(request), day)
    attempts = [(variant, begun.get(key)) for key, variant in VARIANTS.items()]
    return render(request, "deals/daily.html", {"today": day, "attempts": attempts})
