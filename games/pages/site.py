"""The home page, the rules, and what browsers ask of any site."""

from functools import reduce
from operator import or_
from typing import Any

from django.conf import settings
from django.db.models import Exists, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.clubs.access import clubs_of
from games.clubs.models import Entrant, Event, Membership
from games.clubs.queries import events_ahead, windows_to_play
from games.common.prepared import prepared
from games.matches.models import Match
from games.matches.queries import in_order_for
from games.notices.api import notice_json
from games.notices.models import Notice
from games.notices.services import notices_of
from games.pages.choices import all_board_data, board_data, choices, game_or_404
from games.pages.matches import as_seen_by
from games.players.identity import current_player
from games.players.models import Player
from games.races.challenges import with_new_results
from games.races.models import Challenge
from games.rules import VARIANTS


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "home.html", {**choices(), "boards": all_board_data, **_awaiting(current_player(request))})


@prepared
def _has_ties(player_id: int) -> QuerySet[Player, int]:
    """Whether the player could have anything waiting for them. Most do not, and this one query then saves several."""
    ties = (
        Membership.objects.filter(player=player_id),
        Entrant.objects.filter(player=player_id),
        Event.objects.filter(organiser=player_id),
        Challenge.objects.filter(entry__player=player_id),
        Match.objects.filter(starter=player_id),
        Match.objects.filter(joiner=player_id),
        Notice.objects.filter(player=player_id, read=False),
    )
    return Player.objects.filter(reduce(or_, map(Exists, ties)), pk=player_id).values_list("pk", flat=True)


def _awaiting(player: Player | None) -> dict[str, Any]:
    if player is None or not _has_ties(player.pk):
        return {}
    matches = as_seen_by(player, list(in_order_for(player).filter(ended_at=None)[:5]))
    turns = [each for each in matches if each["match"]["your_turn"]][:3]
    # Turns and challenges have lines of their own.
    unread = (
        notices_of(player)
        .filter(read=False)
        .exclude(path__in=[each["match"]["url"] for each in turns], kind__in=("your_turn", "beaten"))
        .exclude(path__startswith="/c/")
    )
    return {
        "turns": turns,
        "matches": [each for each in matches if each not in turns],
        "notices": [notice_json(notice, "") for notice in unread[:3]],
        "clubs": clubs_of(player),
        "events": events_ahead(player)[:5],
        "on_now": windows_to_play(player)[:2],
        "challenges": with_new_results(player),
    }


@require_safe
def rules(request: HttpRequest, game: str = "") -> HttpResponse:
    variant = game_or_404(game or next(iter(VARIANTS)))
    context = {**choices(), "game": variant, "name": _(variant.name), "board": board_data(variant)}
    return render(request, "rules/game.html", context)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"img/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    content = {
        "name": settings.SITE_NAME,
        "short_name": _("Solitaire"),
        "description": _("Race your friends at solitaire"),
        "start_url": "/",
        "display": "standalone",
        "background_color": "#1a6549",
        "theme_color": "#10402f",
        "icons": icons,
    }
    return JsonResponse(content, content_type="application/manifest+json")


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("img/icon-192.png"))
