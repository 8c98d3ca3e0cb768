"""Remembers the answers for static files, of which each new browser in a crowd asks for dozens."""

from typing import Any

from django.conf import settings

_MOST_BYTES = 16 * 1024 * 1024
_CONDITIONAL = (b"range", b"if-none-match", b"if-modified-since", b"upgrade")
# All that Django's answer depends on.
_VARYING = (b"host", b"x-forwarded-proto", b"accept-encoding")

Key = tuple[bytes | None, ...]
Answer = tuple[list[tuple[bytes, bytes]], bytes]


class StaticCache:
    """A file's address holds a fingerprint, so its answer never changes while the process runs."""

    def __init__(self) -> None:
        self._prefix = str(settings.STATIC_URL).encode()
        self._answers: dict[Key, Answer] = {}
        self._bytes = 0

    def key_of(self, request: Any) -> Key | None:
        if request.method != b"GET" or not request.uri.startswith(self._prefix):
            return None
        if any(map(request.requestHeaders.hasHeader, _CONDITIONAL)):
            return None
        return request.uri, *map(request.getHeader, _VARYING)

    def get(self, key: Key) -> Answer | None:
        return self._answers.get(key)

    def keep(self, key: Key, messages: list[dict[str, Any]]) -> None:
        """Given the ASGI messages of a whole response."""
        start, *parts = messages
        if start["status"] != 200:
            return
        body = b"".join(part.get("body", b"") for part in parts)
        if self._bytes > _MOST_BYTES:  # anyone can make up keys
            self._answers, self._bytes = {}, 0
        self._bytes += len(body) + len(repr((key, start)))
        headers = [(name, value) for name, value in start["headers"] if name.lower() != b"content-length"]
        self._answers[key] = [*headers, (b"Content-Length", str(len(body)).encode())], body
