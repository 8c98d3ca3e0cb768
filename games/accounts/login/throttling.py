"""Limits on logins and account forms, and the hooks that django-axes calls."""

import ipaddress
import unicodedata
from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.common import limits

# axes locks a username at an address, so that one person's typing never locks out a whole classroom.
# This one bounds an address that tries many usernames.
LOGINS = limits.Limit(150, 600, _("Too many logins from your network."))
PASSWORD_CHECKS = limits.Limit(10, 40, _("Too many tries at your password."))
RESETS_BY_ADDRESS = limits.Limit(30, 60, _("Too many password resets from your network."))
RESETS_BY_EMAIL = limits.Limit(3, 3, _("Several links have been sent to that address. Check its inbox and spam."))
RECEIPTS = limits.Limit(600, 3600, "")  # past it a form is still answered, but a repeat is not noticed
REPORTS = limits.Limit(20, 20, _("Many reports have come from your network."))
DOWNLOADS = limits.Limit(5, 30, _("Your data has just been downloaded."))


def fold_username(text: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).strip().casefold())


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return fold_username((credentials or {}).get("username") or request.POST.get("username", ""))[:150]


def client_address(request: HttpRequest) -> str | None:
    try:
        return str(ipaddress.ip_network(limits.address_of(request)).network_address)
    except ValueError:
        return None


def locked_out(request: HttpRequest, *_details: object) -> HttpResponse:
    attempts = AccessAttempt.objects.filter(
        username=attempted_username(request, None), ip_address=client_address(request)
    )
    now = timezone.now()
    ends_at = (attempts.aggregate(last=Max("attempt_time"))["last"] or now) + settings.AXES_COOLOFF_TIME
    reason = str(_("Too many wrong passwords for that username."))
    refusal = limits.TooSoon(reason, (ends_at - now).total_seconds(), "locked_out")
    response = render(request, "refused.html", {"refusal": refusal}, status=refusal.status)
    response["Retry-After"] = refusal.wait_s
    return response
