"""Absolute links that another person can open."""

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

_THIS_MACHINE = {"localhost", "127.0.0.1", "[::1]", "0.0.0.0", "[::]"}


def origin_for(host: str, *, secure: bool) -> str:
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL
    if settings.LAN_URL and split_domain_port(host)[0] in _THIS_MACHINE:
        return settings.LAN_URL
    return f"{'https' if secure else 'http'}://{host}"


def site_origin(request: HttpRequest) -> str:
    return origin_for(request.get_host(), secure=request.is_secure())
