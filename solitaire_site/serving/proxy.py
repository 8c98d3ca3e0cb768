from typing import Any

from django.conf import settings


def as_seen_from_outside(scope: dict[str, Any]) -> dict[str, Any]:
    """An ASGI scope with the client's address and scheme in place of the proxy's."""
    forwarded = {name: value.decode("latin-1") for name, value in scope["headers"] if name.startswith(b"x-forwarded-")}
    scheme = forwarded.get(b"x-forwarded-proto", "").lower()
    if settings.PUBLIC_URL.startswith("https:"):
        # TLS ends in front of us, so a request is secure unless the proxy says otherwise.
        scope = {**scope, "scheme": "http" if scheme == "http" else "https"}
    elif settings.BEHIND_PROXY and scheme == "https":
        scope = {**scope, "scheme": "https"}
    if settings.BEHIND_PROXY and b"x-forwarded-for" in forwarded:
        # The proxy adds the last address. A client can forge the earlier ones, which daphne's own option believes.
        scope = {**scope, "client": (forwarded[b"x-forwarded-for"].rpartition(",")[2].strip(), 0)}
    return scope
