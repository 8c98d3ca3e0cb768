"""What the host has to say, for any template. Error pages have no request, so a context processor would not do."""

import contextlib

from django import template
from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import Q
from django.utils import timezone

from games.accounts.models import Announcement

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
            current = Announcement.objects.filter(Q(until=None) | Q(until__gt=timezone.now()))
            return list(current.order_by("pk").values_list("text", flat=True))
    return []
