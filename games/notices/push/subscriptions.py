"""Which browsers get a player's pushes."""

from base64 import urlsafe_b64decode
from typing import Any, Self

from cryptography.hazmat.primitives.asymmetric import ec
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, model_validator

from games.common.errors import Refused
from games.common.links import site_origin
from games.notices.models import Subscription
from games.outbound import requests
from games.players.identity import bearer_token
from games.players.models import Player

MOST_BROWSERS = 10
_SESSION_KEY = "push_subscriptions"
_BASE64URL = r"^[A-Za-z0-9_-]+=*$"


class Keys(BaseModel):
    p256dh: str = Field(max_length=100, pattern=_BASE64URL)
    auth: str = Field(max_length=40, pattern=_BASE64URL)

    @model_validator(mode="after")
    def check(self) -> Self:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), urlsafe_b64decode(self.p256dh + "=="))
        if len(urlsafe_b64decode(self.auth + "==")) != 16:
            raise ValueError("auth must hold 16 bytes")
        return self


class BrowserSubscription(BaseModel):
    """What `PushSubscription.toJSON()` gives."""

    endpoint: str = Field(max_length=requests.MAX_URL_LENGTH)
    keys: Keys


def subscribe(request: HttpRequest, player: Player, given: BrowserSubscription) -> Subscription:
    """An endpoint belongs to one player, so this takes it from any other who had it."""
    requests.check(given.endpoint)
    fields = {**given.keys.model_dump(), "language": get_language(), "origin": site_origin(request)}
    with transaction.atomic():
        if player.subscriptions.exclude(endpoint=given.endpoint).count() >= MOST_BROWSERS:
            message = _("At most %(count)d browsers can get your notifications. Turn them off in one first.")
            raise Refused("too_many_subscriptions", message % {"count": MOST_BROWSERS})
        # Deleted, and not handed over, so that the last owner's waiting pushes go with it.
        Subscription.objects.filter(endpoint=given.endpoint).exclude(player=player).delete()
        subscription = Subscription.objects.update_or_create({**fields, "player": player}, endpoint=given.endpoint)[0]
    if bearer_token(request) is None and subscription.pk not in (own := request.session.get(_SESSION_KEY, [])):
        request.session[_SESSION_KEY] = [*own, subscription.pk][-MOST_BROWSERS:]
    return subscription


def end_with_login(request: HttpRequest, **_signal: Any) -> None:
    """Whoever uses this browser next must not get the last player's pushes."""
    Subscription.objects.filter(pk__in=request.session.pop(_SESSION_KEY, [])).delete()
