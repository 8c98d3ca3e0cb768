"""The puzzles' page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.pages.choices import board_data, game_or_404
from games.puzzles.setting import has_puzzles, require_puzzles
from games.rules import VARIANTS


def puzzles(request: HttpRequest, game: str = "") -> HttpResponse:
    variant = game_or_404(request, game)
    games = [each for each in VARIANTS.values() if has_puzzles(each)]
    if not game and variant not in games:
        variant = games[0]
    require_puzzles(variant)
    return render(request, "deals/puzzles.html", {"game": variant, "games": games, "board": board_data(variant)})
