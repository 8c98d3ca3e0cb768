"""Turns away requests whose headers would make Django fail before it could answer them."""

import json
from io import BytesIO
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest

from games.common.errors import Refused


def screened(scope: dict[str, Any]) -> dict[str, Any]:
    """The ASGI scope without its claim to a charset, as everything here is read as UTF-8. Raises `Refused`."""
    scope = {**scope, "headers": [_without_charset(*header) for header in scope["headers"]]}
    try:
        request = ASGIRequest({"method": "GET", **scope}, BytesIO())
        request.get_host()
    except DisallowedHost:  # Django's own 400 page would ask for the host again
        raise Refused("bad_host", "This site does not answer to that name.", 400) from None
    except ValueError:
        raise Refused("bad_request", "The query or the Content-Type header cannot be read.", 400) from None
    if (request.encoding or "utf-8").lower() != "utf-8":
        raise Refused("bad_request", "A form must be sent as UTF-8.", 400)
    if "\0" in request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""):  # PostgreSQL cannot even look it up
        raise Refused("bad_request", "The session cookie is damaged.", 400)
    return scope


async def send_refusal(send: Any, refusal: Refused, *headers: tuple[bytes, bytes]) -> None:
    """Answer an HTTP request that never reaches Django."""
    start = {"status": refusal.status, "headers": [(b"content-type", b"application/json"), *headers]}
    body = json.dumps({"error": refusal.code, "message": refusal.message})
    await send({"type": "http.response.start", **start})
    await send({"type": "http.response.body", "body": body.encode()})


def _without_charset(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    if name == b"content-type" and not value.lower().startswith(b"multipart/"):  # which needs its boundary
        return name, value.partition(b";")[0]
    return name, value
