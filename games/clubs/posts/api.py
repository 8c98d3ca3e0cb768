from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _
from ninja import Field, Query, Router, Schema
from pydantic import StringConstraints

from games.clock import now_ms
from games.clubs import access, limits
from games.clubs.locking import locked_club
from games.clubs.lookup import find_club
from games.clubs.models import Club, Webhook
from games.clubs.posts import news
from games.common import limits as rates
from games.common.errors import Refused
from games.common.links import site_origin
from games.common.schemas import Folded, Id, Page, Paging, page_of
from games.outbound import requests
from games.players.auth import SIGNED_IN, caller

router = Router(tags=["clubs"], auth=SIGNED_IN)

TESTS = rates.Limit(6, 6, gettext_lazy("A club can send only a few tests an hour."))
Topic = Annotated[Literal["day", "week", "season", "event"], Folded]
_FORMAT_BY_HOST = {"discord.com": "discord", "discordapp.com": "discord", "slack.com": "slack"}


class NewWebhook(Schema):
    url: Annotated[str, StringConstraints(strip_whitespace=True, max_length=requests.MAX_URL_LENGTH)]
    format: Annotated[Literal["discord", "slack", "json"] | None, Folded] = Field(
        default=None, description="By default it goes by the address."
    )


class WebhookChanges(Schema):
    muted: list[Topic] = Field(max_length=20)


class WebhookJson(Schema):
    id: int
    format: str
    host: str
    active: bool = Field(description="False once its address is gone. A test turns it on again.")
    muted: list[str]
    last_status: int | None = Field(description="Of the last delivery. 0 if there was no answer.")
    last_at: int | None


class AddedWebhook(WebhookJson):
    secret: str


def _organised_club(request: HttpRequest, code: str) -> Club:
    club = find_club(request, code)
    access.require_organiser(club, caller(request))
    return club


def _find(request: HttpRequest, code: str, webhook_id: int) -> Webhook:
    if webhook := _organised_club(request, code).webhooks.filter(pk=webhook_id).first():
        return webhook
    raise Refused("not_found", _("This club has no such webhook."), 404)


@router.post("clubs/{code}/webhooks", response=AddedWebhook)
def add_webhook(request: HttpRequest, code: str, asked: NewWebhook) -> Webhook:
    """The same address again gives the same webhook, so a double tap posts nothing twice."""
    club_id = _organised_club(request, code).pk
    rates.ROOMS.spend(rates.address_of(request))  # each webhook costs a DNS lookup
    requests.check(asked.url)
    domain = ".".join((urlsplit(asked.url).hostname or "").split(".")[-2:])
    service = asked.format or _FORMAT_BY_HOST.get(domain, "json")
    with locked_club(club_id) as club:
        if club.webhooks.exclude(url=asked.url, format=service).count() >= limits.WEBHOOKS:
            message = _("A club can have at most %(count)d webhooks.") % {"count": limits.WEBHOOKS}
            raise Refused("too_many_webhooks", message)
        if not club.webhooks.filter(active=True).exists() and news.is_past_morning(club):
            Club.objects.filter(pk=club.pk).update(posted_day=club.day_of(now_ms()))  # the first post is tomorrow's
        fields = {"origin": site_origin(request), "language": get_language(), "active": True}
        return club.webhooks.update_or_create(url=asked.url, format=service, defaults=fields)[0]


@router.get("clubs/{code}/webhooks", response=Page[WebhookJson])
def list_webhooks(request: HttpRequest, code: str, paging: Query[Paging]) -> dict[str, Any]:
    return page_of(_organised_club(request, code).webhooks.order_by("pk"), paging)


@router.patch("clubs/{code}/webhooks/{webhook_id}", response=WebhookJson)
def change_webhook(request: HttpRequest, code: str, webhook_id: Id, changes: WebhookChanges) -> Webhook:
    webhook = _find(request, code, webhook_id)
    webhook.muted = sorted(set(changes.muted))
    Webhook.objects.filter(pk=webhook.pk).update(muted=webhook.muted)
    return webhook


@router.delete("clubs/{code}/webhooks/{webhook_id}", response=WebhookJson)
def remove_webhook(request: HttpRequest, code: str, webhook_id: Id) -> Webhook:
    webhook = _find(request, code, webhook_id)
    Webhook.objects.filter(pk=webhook.pk).delete()
    return webhook


@router.post("clubs/{code}/webhooks/{webhook_id}/test", response=WebhookJson)
@transaction.atomic
def send_test(request: HttpRequest, code: str, webhook_id: Id) -> Webhook:
    webhook = _find(request, code, webhook_id)
    TESTS.spend(str(webhook.club_id))
    webhook.active, webhook.last_status, webhook.last_at = True, None, None
    webhook.save(update_fields=["active", "last_status", "last_at"])
    news.post([webhook], "test", webhook.club.path)
    return webhook
