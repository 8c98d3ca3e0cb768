"""The rules, the privacy page, and what browsers ask of any site."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.utils.translation import gettext as _

from games.pages.choices import board_data, choices, game_or_404
from games.races.pruning import KEPT_DAYS


def rules(request: HttpRequest, game: str = "") -> HttpResponse:
    variant = game_or_404(request, game)
    context = {**choices(), "game": variant, "name": _(variant.name), "board": board_data(variant)}
    return render(request, "rules/game.html", context)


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


def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("img/icon-192.png"))


def privacy(request: HttpRequest) -> HttpResponse:
    """What the site stores. The figures are read from the settings that enforce them."""
    context = {
        "kept_days": KEPT_DAYS,
        "members_only": settings.MEMBERS_ONLY,
        "session_days": settings.SESSION_COOKIE_AGE // (24 * 3600),
        "lock_minutes": settings.AXES_COOLOFF_TIME.seconds // 60,
    }
    return render(request, "accounts/privacy.html", context)
