"""The page that says what the site stores. Its figures are read from the settings that enforce them."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.races.pruning import KEPT_DAYS


@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    context = {
        "kept_days": KEPT_DAYS,
        "members_only": settings.MEMBERS_ONLY,
        "session_days": settings.SESSION_COOKIE_AGE // (24 * 3600),
        "lock_minutes": settings.AXES_COOLOFF_TIME.seconds // 60,
    }
    return render(request, "accounts/privacy.html", context)
