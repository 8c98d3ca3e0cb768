from typing import Any

from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Field, Query, Router, Schema

from games.common import limits
from games.common.errors import Refused
from games.common.links import site_origin
from games.common.schemas import Id, Page, Paging, page_of
from games.notices import services
from games.notices.models import Kind, Mute, Notice
from games.notices.push import keys
from games.notices.push.subscriptions import BrowserSubscription, subscribe
from games.notices.wording import text_of
from games.players.auth import SIGNED_IN, caller, caller_even_if_banned

router = Router(tags=["notices"], auth=SIGNED_IN)


class NoticeJson(Schema):
    id: int
    kind: str
    text: str
    url: str
    created_at: int
    read: bool


class Reading(Schema):
    up_to: int = Field(ge=0, lt=2**63)


class Unread(Schema):
    unread: int


class Key(Schema):
    key: str


class Subscribed(Schema):
    id: int


class Muted(Schema):
    muted: list[Kind] = Field(max_length=100, description="The kinds of notice that are not pushed.")


def notice_json(notice: Notice, origin: str) -> NoticeJson:
    fields = {name: getattr(notice, name) for name in ("id", "kind", "created_at", "read")}
    return NoticeJson(text=text_of(notice), url=origin + notice.path, **fields)


@router.get("me/notices", response=Page[NoticeJson])
def list_notices(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    """The latest first."""
    notices, origin = services.notices_of(caller_even_if_banned(request)), site_origin(request)
    return page_of(notices, paging, lambda notice: notice_json(notice, origin))


@router.post("me/notices/read", response=Unread)
def read_notices(request: HttpRequest, reading: Reading) -> Unread:
    player = caller_even_if_banned(request)
    services.read_up_to(player, reading.up_to)
    return Unread(unread=services.notices_of(player).filter(read=False).count())


@router.get("push/key", response=Key, auth=None)
def get_push_key(request: HttpRequest) -> Key:
    return Key(key=keys.key_for_browsers(keys.private_pem()))


@router.post("me/push", response=Subscribed)
def add_subscription(request: HttpRequest, subscription: BrowserSubscription) -> Subscribed:
    limits.ROOMS.spend(limits.address_of(request))  # each subscription costs a DNS lookup
    return Subscribed(id=subscribe(request, caller(request), subscription).pk)


@router.get("me/push/muted", response=Muted)
def get_muted(request: HttpRequest) -> Muted:
    return Muted(muted=sorted({Kind(mute.kind) for mute in caller(request).mutes.all()}))


@router.put("me/push/muted", response=Muted)
@transaction.atomic
def set_muted(request: HttpRequest, wanted: Muted) -> Muted:
    player = caller(request)
    player.mutes.all().delete()
    Mute.objects.bulk_create(Mute(player=player, kind=kind) for kind in set(wanted.muted))
    return get_muted(request)


@router.delete("me/push/{subscription_id}", response=Subscribed)
def remove_subscription(request: HttpRequest, subscription_id: Id) -> Subscribed:
    if not caller_even_if_banned(request).subscriptions.filter(pk=subscription_id).delete()[0]:
        raise Refused("not_found", _("You have no such subscription."), 404)
    return Subscribed(id=subscription_id)
