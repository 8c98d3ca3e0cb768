"""Posting to a public address over HTTPS. The host is resolved once, and the address that was checked is used."""

import contextlib
import socket
import ssl
import threading
from collections.abc import Mapping
from functools import cache
from http.client import HTTPConnection, HTTPException
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.common.waits import WAITS
from games.outbound.addresses import is_public

MAX_URL_LENGTH = 2000


class Target(NamedTuple):
    host: str
    port: int
    path: str
    secure: bool
    trusted: bool  # the site's host has listed it, so it may be private or plain HTTP


class Reply(NamedTuple):
    status: int
    retry_after: str


def check(url: str) -> None:
    """Refuse an address that `post` would. A name that cannot be resolved just now passes."""
    with contextlib.suppress(OSError):
        _resolve(_read(url))


def post(url: str, body: bytes, headers: Mapping[str, str]) -> Reply:
    """It follows no redirect and reads no body. Raises `Refused` for a forbidden address, and OSError for no answer."""
    target = _read(url)
    with contextlib.ExitStack() as opened:
        line = opened.enter_context(_connect(_resolve(target), target.port))
        # A socket's own timeout is for each read, so a reply that trickles in could otherwise last for ever.
        deadline = threading.Timer(WAITS.outbound / 2, _cut, [opened.enter_context(line.dup())])
        deadline.start()
        line.settimeout(WAITS.outbound / 2)
        opened.callback(deadline.cancel)
        connection = opened.enter_context(contextlib.closing(HTTPConnection(target.host, target.port)))
        connection.default_port = 443 if target.secure else 80
        connection.sock = _tls().wrap_socket(line, server_hostname=target.host) if target.secure else line
        try:
            connection.request("POST", target.path, body, {"User-Agent": "SolitaireRace", **headers})
            response = connection.getresponse()
        except HTTPException as error:
            raise OSError(f"The reply was not HTTP: {type(error).__name__}") from error
        return Reply(response.status, response.getheader("Retry-After", ""))


def _read(url: str) -> Target:
    try:
        parts = urlsplit(url)
        host, secure = parts.hostname or "", parts.scheme == "https"
        port = parts.port or (443 if secure else 80)
        host.encode("idna")
    except ValueError:
        raise _refused(_("This is not a web address.")) from None
    if not (host and url.isascii() and url.isprintable() and " " not in url and len(url) <= MAX_URL_LENGTH):
        raise _refused(_("This is not a web address."))
    trusted = bool({host, f"{host}:{port}"} & settings.OUTBOUND_ALLOW)
    if parts.username is not None or not (secure or (trusted and parts.scheme == "http")):
        raise _refused(_("The address must begin with https://, and have no username."))
    return Target(host, port, (parts.path or "/") + (f"?{parts.query}" if parts.query else ""), secure, trusted)


def _resolve(target: Target) -> list[str]:
    addresses = [str(each[4][0]) for each in socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)]
    if not (target.trusted or all(map(is_public, addresses))):
        raise _refused(_("The address must be on the public internet."))
    return addresses


def _connect(addresses: list[str], port: int) -> socket.socket:
    """The second address is for a machine that has no route to the first, as is common with IPv6."""
    try:
        return socket.create_connection((addresses[0], port), WAITS.outbound / 4)
    except OSError:
        return socket.create_connection((addresses[-1], port), WAITS.outbound / 4)


def _cut(line: socket.socket) -> None:
    with contextlib.suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _refused(message: str) -> Refused:
    return Refused("bad_address", message, 422)
