"""Middleware that keeps a guest's cookies, their only key, from expiring or being lost at a login."""

import contextlib
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

from games.players.identity import SESSION_KEY, session_guest
from games.players.models import Player
from games.players.sessions import SessionStore

Handler = Callable[[HttpRequest], HttpResponse]

# A cookie of its own, so that it survives when the session ends.
ASIDE_COOKIE = "guest"


def keep_players(get_response: Handler) -> Handler:
    def keep(request: HttpRequest) -> HttpResponse:
        returned = False
        # All of this can wait for a later request, and the view reports an outage by itself.
        with contextlib.suppress(OperationalError, InterfaceError):
            returned = ASIDE_COOKIE in request.COOKIES and _bring_back(request)
        response = get_response(request)
        if request.session.accessed and response.status_code < 500:
            if returned:
                response.delete_cookie(ASIDE_COOKIE, samesite="Lax")
            with contextlib.suppress(OperationalError, InterfaceError):
                _set_aside(request, response)
                _renew(request, response)
        return response

    return keep


def guest_aside(request: HttpRequest) -> Player | None:
    """The guest that this browser was before it logged in, unless they have been added to the account."""
    guest_id = request.get_signed_cookie(ASIDE_COOKIE, None)
    return Player.objects.filter(Player.IS_GUEST, pk=guest_id).first() if guest_id else None


def _bring_back(request: HttpRequest) -> bool:
    """Make the browser its earlier guest again after a logout. True if the cookie can then be deleted."""
    if request.user.is_authenticated:
        return False
    if (guest := guest_aside(request)) and session_guest(request) is None:
        request.session.cycle_key()
        request.session[SESSION_KEY] = guest.pk
    return True


def _set_aside(request: HttpRequest, response: HttpResponse) -> None:
    """After any kind of login, move the guest's id from the session to its own cookie."""
    if SESSION_KEY in request.session and request.user.is_authenticated:
        if guest := session_guest(request):
            _set_cookie(response.set_signed_cookie, ASIDE_COOKIE, str(guest.pk))
        del request.session[SESSION_KEY]


def _renew(request: HttpRequest, response: HttpResponse) -> None:
    session = request.session
    if isinstance(session, SessionStore) and session.session_key and session.renew():
        _set_cookie(response.set_cookie, settings.SESSION_COOKIE_NAME, session.session_key)
        if ASIDE_COOKIE in request.COOKIES and ASIDE_COOKIE not in response.cookies:
            _set_cookie(response.set_cookie, ASIDE_COOKIE, request.COOKIES[ASIDE_COOKIE])


def _set_cookie(setter: Callable[..., None], name: str, value: str) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    setter(name, value, max_age=settings.SESSION_COOKIE_AGE, secure=secure, httponly=True, samesite="Lax")
