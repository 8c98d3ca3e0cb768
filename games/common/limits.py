"""Rate limits. Each process counts for itself; docs/hosting.md states the figures."""

import ipaddress
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from games.common.errors import Refused

CROWD = 500  # people at one address, such as a school, who can all open one link at once
_REMEMBERED_CALLERS = 50_000


class TooSoon(Refused):
    """A refusal that says how long to wait."""

    def __init__(self, reason: str, wait_s: float, code: str = "rate_limited") -> None:
        self.wait_s = seconds = max(1, math.ceil(wait_s))
        if seconds <= 90:
            advice = ngettext("Try again in %d second.", "Try again in %d seconds.", seconds) % seconds
        else:
            minutes = math.ceil(seconds / 60)
            advice = ngettext("Try again in %d minute.", "Try again in %d minutes.", minutes) % minutes
        super().__init__(code, f"{reason} {advice}", 429)


class Bucket:
    """Allows `burst` uses at once, and gains `per_second` of them back."""

    __slots__ = ("_burst", "_checked", "_left", "_per_second")

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._left = float(burst)
        self._checked = time.monotonic()

    def take(self, cost: int = 1) -> bool:
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._checked) * self._per_second)
        self._checked = now
        if self._left < 1:
            return False
        self._left -= cost
        return True

    @property
    def wait_s(self) -> float:
        """How long after a failed `take` one would succeed."""
        return (1 - self._left) / self._per_second


class Limit:
    """A bucket for each caller."""

    def __init__(self, burst: int, per_hour: int, message: str | Promise) -> None:
        self.burst = burst
        self.per_hour = per_hour
        self.message = message
        self._buckets: OrderedDict[str, Bucket] = OrderedDict()
        self._lock = threading.Lock()

    def spend(self, caller: str, cost: int = 1) -> None:
        """Raise `Refused` when the caller is past the limit. A cost of zero only checks."""
        if not settings.RATE_LIMITS:
            return
        with self._lock:
            bucket = self._buckets.pop(caller, None) or Bucket(self.burst, self.per_hour / 3600)
            self._buckets[caller] = bucket
            if len(self._buckets) > _REMEMBERED_CALLERS:
                self._buckets.popitem(last=False)
            if not bucket.take(cost):
                raise TooSoon(str(self.message), bucket.wait_s)


GUESTS = Limit(2 * CROWD, 2 * CROWD, _("Too many new players from your network."))
ROOMS = Limit(3 * CROWD, 12 * CROWD, _("Too many new races from your network."))
SOLVER = Limit(300, 18_000, _("Too many requests to the solver from your network."))
WRONG_CODES = Limit(100, 600, _("Too many wrong codes from your network."))


def count_guess(request: HttpRequest, *, right: bool, belongs: Callable[[], bool] = lambda: False) -> None:
    """Count a code that someone typed. Past the limit a right one is refused too, or guessing would still pay.

    A guesser must not lock out their neighbours, so a right code is still let through if its caller `belongs` there.
    """
    try:
        WRONG_CODES.spend(address_of(request), cost=0 if right else 1)
    except TooSoon:
        if not (right and belongs()):
            raise


def network_of(address: str) -> str:
    """The key that limits count by. One IPv6 customer holds a whole /64."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return address
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))
    return address


def address_of(request: HttpRequest) -> str:
    return network_of(request.META.get("REMOTE_ADDR", ""))
