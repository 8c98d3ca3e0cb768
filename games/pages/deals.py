"""The practice catalogue."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.coach.next_deal import suggest_deal
from games.deals.bands import DIFFICULTIES
from games.deals.queries import catalogue_deals
from games.lobby.queries import practice_to_resume, won_deals
from games.pages.choices import choices, game_or_404
from games.players.identity import current_player
from games.puzzles.setting import has_puzzles

DEALS_PER_PAGE = 60


def practice(request: HttpRequest) -> HttpResponse:
    return redirect("catalogue", game_or_404(request).key)


def catalogue(request: HttpRequest, game: str) -> HttpResponse:
    variant = game_or_404(request, game)
    asked = request.GET.get("difficulty", "").strip().lower()
    difficulty = asked if asked in variant.bands else ""
    player = current_player(request)
    won, suggestion = won_deals(player, variant.key), suggest_deal(player, variant)
    begun = practice_to_resume(player, variant.key)
    unfinished = begun[0] if begun and begun[0].race.game == variant.key else None
    deals = [
        {"deal": number, "label": DIFFICULTIES.get(band, ""), "won": number in won}
        for number, band in catalogue_deals(variant, difficulty).values_list("number", "difficulty")
    ]
    context = {
        **choices(),
        "game": variant,
        "difficulties": [(band, DIFFICULTIES[band]) for band in variant.bands],
        "difficulty": difficulty,
        "suggestion": suggestion,
        "has_puzzles": has_puzzles(variant),
        "suggested_band": DIFFICULTIES[suggestion.difficulty],
        "unfinished": unfinished,
        "more_unfinished": [each for each in begun if each.seq and each is not unfinished],
        "page": Paginator(deals, DEALS_PER_PAGE).get_page(request.GET.get("page")),
        "won": sum(1 for deal in deals if deal["won"]),
    }
    return render(request, "deals/practice.html", context)
