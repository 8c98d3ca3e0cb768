"""Turns away requests whose headers would make Django fail before it could answer them."""

from typing import IO, Any

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.http import JsonResponse

from games.common.errors import Refused


def screened_request(scope: dict[str, Any], body: IO[bytes]) -> ASGIRequest:
    """Django's request, with no charset in its Content-Type, as everything here is read as UTF-8. Raises `Refused`."""
    # Django reads `_` in a header's name as `-`, so such a header could pass for one that the proxy sets.
    scope = {**scope, "headers": [_without_charset(*header) for header in scope["headers"] if b"_" not in header[0]]}
    try:
        request = ASGIRequest(scope, body)
        request.get_host()
    except DisallowedHost:  # Django's own 400 page would ask for the host again
        raise Refused("bad_host", "This site does not answer to that name.", 400) from None
    except ValueError:
        raise Refused("bad_request", "The query or the Content-Type header cannot be read.", 400) from None
    if (request.encoding or "utf-8").lower() != "utf-8":
        raise Refused("bad_request", "A form must be sent as UTF-8.", 400)
    if "\0" in request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""):  # PostgreSQL cannot even look it up
        raise Refused("bad_request", "The session cookie is damaged.", 400)
    return request


def bare_refusal(refusal: Refused, headers: dict[str, str] | None = None) -> JsonResponse:
    """The answer to an HTTP request that never reaches Django's middleware."""
    return JsonResponse({"error": refusal.code, "message": refusal.message}, status=refusal.status, headers=headers)


def too_large() -> Refused:
    return Refused("too_large", f"A request can be at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MiB.", 413)


def _without_charset(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    if name == b"content-type" and not value.lower().startswith(b"multipart/"):  # which needs its boundary
        return name, value.partition(b";")[0]
    return name, value
