"""A form that is sent twice, by a double tap or a reload, takes effect once and gets the same answer twice.

On a double tap the browser ignores the first response and its cookies, so the second has to set them again.
"""

import contextlib
import time
from base64 import urlsafe_b64encode
from functools import cache
from typing import NamedTuple

import msgspec
from cryptography.fernet import Fernet
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.urls import reverse
from django.utils.crypto import salted_hmac

from games.accounts.login.keeping import Handler
from games.accounts.login.throttling import RECEIPTS
from games.accounts.models import Receipt
from games.clock import now_ms
from games.common import limits
from games.common.errors import Refused
from games.players.sessions import live_sessions

# The names of the forms to guard. The others are harmless to send twice.
FORMS = (
    "invitation",
    "sign-up",
    "log-in",
    "add-guest",
    "admin:login",
    "change-password",
    "admin:password_change",
    "ask-for-reset",
    "reset-password",
    "add-token",
    "delete-account",
)
KEPT_MS = 3600 * 1000
_ABANDONED_MS = 60_000  # with no answer by then, the process that took the form has died
_POLL_S = 0.05


class Done(HttpResponse):
    """The answer of a form that took effect, where that is not a redirect."""


class _Answer(NamedTuple):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: bytes
    session: str  # the one that the browser was left with
    csrf_cookies: list[str]  # the browser's, before and after


def answer_repeats(get_response: Handler) -> Handler:
    form_paths = cache(lambda: set(map(reverse, FORMS)))

    def answer(request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.path not in form_paths():
            return get_response(request)
        form = _Form(request)
        if not form.known:
            return get_response(request)
        try:
            RECEIPTS.spend(limits.address_of(request))
            earlier = form.claim()
        except (Refused, OperationalError, InterfaceError):  # the view has its own limits, and reports an outage
            return get_response(request)
        if earlier is not None:
            return form.repeat(earlier) or get_response(request)
        response = get_response(request)
        with contextlib.suppress(OperationalError, InterfaceError):
            form.close(response)
        return response

    return answer


class _Form:
    def __init__(self, request: HttpRequest) -> None:
        self._session = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        self._csrf_cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
        # Django masks the token afresh for each page, so it tells one filling-in of a form from another.
        self._from_page = len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
        self.known = self._from_page or bool(self._session)
        sent = repr((request.get_full_path(), sorted(request.POST.lists()), self._from_page or self._session))
        secret = salted_hmac(__name__, sent, algorithm="sha512").digest()
        self._digest, self._seal = secret[:32].hex(), Fernet(urlsafe_b64encode(secret[32:]))

    def claim(self) -> _Answer | None:
        """The answer that this form was given before, or None if this request is the first and must answer it."""
        Receipt.objects.filter(created_at__lt=now_ms() - KEPT_MS).delete()
        while True:
            receipt, first = Receipt.objects.get_or_create(digest=self._digest)
            if first:
                return None
            if receipt.sealed is not None:
                return msgspec.msgpack.decode(self._seal.decrypt(bytes(receipt.sealed)), type=_Answer)
            if receipt.created_at < now_ms() - _ABANDONED_MS:
                Receipt.objects.filter(digest=self._digest, created_at=receipt.created_at, sealed=None).delete()
            time.sleep(_POLL_S)

    def close(self, response: HttpResponse) -> None:
        receipt = Receipt.objects.filter(digest=self._digest)
        given = {name: cookie.value for name, cookie in response.cookies.items()}
        session = given.get(settings.SESSION_COOKIE_NAME, self._session)
        took_effect = response.status_code == 302 or isinstance(response, Done)
        # A program may repeat a form on purpose, so its answer is kept only if the form replaced its session.
        if not (took_effect and (self._from_page or session != self._session)):
            receipt.delete()
            return
        cookies = [cookie.OutputString() for cookie in response.cookies.values()]
        csrf_cookies = [self._csrf_cookie, given.get(settings.CSRF_COOKIE_NAME, self._csrf_cookie)]
        answer = _Answer(response.status_code, dict(response.headers), cookies, response.content, session, csrf_cookies)
        receipt.update(sealed=self._seal.encrypt(msgspec.msgpack.encode(answer)))

    def repeat(self, answer: _Answer) -> HttpResponse | None:
        """The stored answer, for the same browser.

        None after a logout, and for any other browser, which a foreign page may have tricked into sending the form.
        """
        if self._csrf_cookie not in answer.csrf_cookies:
            return None
        if answer.session and not live_sessions([answer.session]).exists():
            return None
        response = HttpResponse(answer.content, status=answer.status, headers=answer.headers)
        for cookie in answer.cookies:
            response.cookies.load(cookie)
        return response
