"""What the host has to say, for any template. Error pages have no request, so a context processor would not do."""

import contextlib
from datetime import datetime

from django import template
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.models import Announcement
from games.common.prepared import prepared

register = template.Library()


@register.simple_tag
def site_name() -> str:
    return settings.SITE_NAME


@register.simple_tag
def contact_url() -> str:
    return settings.CONTACT_URL


@register.simple_tag(takes_context=True)
def announcements(context: template.Context) -> list[str]:
    """A page with no request is rendered while the database may be away."""
    if "request" in context:
        with contextlib.suppress(OperationalError, InterfaceError):  # the rules, say, are still worth showing
            if settings.MEMBERS_ONLY and (not (me := context.get("me")) or me.banned):
                return []
            return [text for text, until in _announced() if until is None or until > timezone.now()]
    return []


@prepared
def _announced() -> QuerySet[Announcement, tuple[str, datetime | None]]:
    return Announcement.objects.order_by("pk").values_list("text", "until")
