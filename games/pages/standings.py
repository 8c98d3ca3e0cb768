"""The leaderboard and profile pages."""

from datetime import date, timedelta
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from games.clock import today
from games.common.errors import Refused
from games.common.schemas import Paging, refusing_invalid
from games.deals.bands import DIFFICULTIES
from games.deals.days import latest_open_day
from games.pages.choices import game_or_404
from games.players.identity import current_player
from games.players.models import Player
from games.races.kinds import KINDS
from games.rules import MAX_DEAL, VARIANTS
from games.standings.boards import read_board
from games.standings.chart import rating_chart
from games.standings.filters import BoardFilter, RaceFilter
from games.standings.history import PastRace, read_history
from games.standings.models import Flag
from games.standings.profiles import GameFigures, find_person, read_profile, read_rivals
from games.standings.queries import sampled_ratings
from games.standings.skill import PROVISIONAL_RACES

Filter = TypeVar("Filter", bound=Paging)

ROWS_PER_PAGE = 25
RACES_PER_PAGE = 15
RIVALS_ON_PROFILE = 5
CHART_POINTS = 100

PERIODS = {"week": _("Week"), "month": _("Month"), "all": _("All time")}
COMPANIES = {"alone": _("Alone"), "someone": _("With someone"), "group": _("With a group")}
RESULTS = {"won": _("Solved"), "blocked": _("Blocked"), "resigned": _("Resigned"), "timeout": _("Out of time")}


def leaderboard(request: HttpRequest, game: str = "") -> HttpResponse:
    variant = game_or_404(request, game)
    mistyped = _take_mistyped(request)
    viewer, asked = current_player(request), _read_filter(request, BoardFilter, ROWS_PER_PAGE)
    board = read_board(request, viewer, variant.key, asked)
    day = asked.day or today()
    apart = [board.me] if board.me and board.me not in board.items else []
    waiting = Flag.objects.filter(review=Flag.Review.PENDING, entry__player=viewer, entry__finish__game=variant.key)
    context = {
        "me": viewer,
        "game": variant,
        "asked": asked,
        "mistyped": mistyped,
        "by": asked.measure,
        "periods": PERIODS.items(),
        "bands": [(band, DIFFICULTIES[band]) for band in variant.bands],
        "board": board,
        "own_row_above": apart if apart and board.items and apart[0].rank < board.items[0].rank else [],
        "own_row_below": apart if apart and board.items and apart[0].rank >= board.items[0].rank else [],
        "page": _page(board.count, asked),
        "day": day,
        "today": today(),
        "latest_day": latest_open_day(),
        "day_before": (day - timedelta(1)).isoformat() if day > date.min else None,
        "day_after": (day + timedelta(1)).isoformat() if day < latest_open_day() else None,
        "provisional_races": PROVISIONAL_RACES,
        "awaits_review": viewer is not None and asked.measure != "rating" and waiting.exists(),
    }
    return render(request, "standings/leaderboard.html", context, status=422 if mistyped else 200)


def profile(request: HttpRequest, player_id: int) -> HttpResponse:
    player = find_person(player_id)
    if player.pk != player_id:
        return redirect("profile", player.pk)
    viewer, asked = current_player(request), _read_filter(request, RaceFilter, RACES_PER_PAGE)
    if asked.result == "resigned":
        asked.won = False  # ending a race in first place is stored as a resignation, but shown as a win
    figures, history = read_profile(player), read_history(player, viewer, asked)
    context = {
        "me": viewer,
        "profile": figures,
        "cards": _game_cards(player, [each for each in figures.games if each.played]),
        "rivals": read_rivals(player, Paging(limit=RIVALS_ON_PROFILE, offset=0)),
        "asked": asked,
        "rival": Player.objects.filter(pk=asked.rival).first() if asked.rival else None,
        "races": in_words(history.items),
        "solved": sum(each.solved for each in figures.games),
        "page": _page(history.count, asked),
        "games": [VARIANTS[each.game] for each in figures.games if each.played or each.game == asked.game],
        "companies": COMPANIES.items(),
        "results": RESULTS.items(),
    }
    return render(request, "standings/profile.html", context)


def rivals(request: HttpRequest, player_id: int) -> HttpResponse:
    player, asked = find_person(player_id), _read_filter(request, Paging, ROWS_PER_PAGE)
    found = read_rivals(player, asked)
    context = {"profile": player, "rivals": found, "page": _page(found.count, asked)}
    return render(request, "standings/rivals.html", context)


def in_words(races: list[PastRace]) -> list[tuple[object, ...]]:
    """The rows of standings/past_races.html."""
    return [
        (
            race,
            VARIANTS[race.game],
            _("Daily") if KINDS[race.kind].dated else COMPANIES[race.company],
            _("Won the race") if race.won else RESULTS[race.result],
        )
        for race in races
    ]


def _game_cards(player: Player, played: list[GameFigures]) -> list[dict[str, Any]]:
    histories = sampled_ratings(player, {each.game: each.rated_races for each in played}, CHART_POINTS)
    charts = {game: rating_chart(history) for game, history in histories.items()}
    return [{"game": VARIANTS[each.game], "figures": each, "chart": charts.get(each.game)} for each in played]


def _take_mistyped(request: HttpRequest) -> dict[str, str] | None:
    """Take a deal number or a day that cannot be read out of the query, so that the page and its links still work."""
    problems = {
        "deal": _("A deal number is from 1 to %(most)s.") % {"most": number_format(MAX_DEAL, force_grouping=True)},
        "day": _("Write the day as year, month and day, such as %(day)s.") % {"day": today().isoformat()},
    }
    for field, problem in problems.items():
        typed = request.GET.get(field, "").strip()
        try:
            BoardFilter.model_validate({field: typed or None})
        except ValidationError:
            query = request.GET.copy()
            del query[field]
            if field == "day":
                query["by"] = "daily"
            elif query.get("by") in ("moves", "daily"):
                del query["by"]
            request.GET = query  # type: ignore[assignment]  # `querystring` reads it
            return {"field": field, "typed": typed[:20], "problem": problem}
    return None


def _read_filter(request: HttpRequest, kind: type[Filter], per_page: int) -> Filter:
    """The API's parameters, with `page` for `offset`. Forms send blanks for what was not chosen."""
    given = {name: value for name, value in request.GET.dict().items() if value.strip()}
    page = given.get("page", "").strip()
    number = max(1, int(page)) if page.isdecimal() and len(page) < 6 else 1
    with refusing_invalid():
        return kind.model_validate({**given, "limit": per_page, "offset": (number - 1) * per_page})


def _page(count: int, asked: Paging) -> Page[int]:
    if asked.offset and asked.offset >= count:
        raise Refused("not_found", str(_("This list does not have that many pages.")), 404)
    return Paginator(range(count), asked.limit).page(asked.offset // asked.limit + 1)
