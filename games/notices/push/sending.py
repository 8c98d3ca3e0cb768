"""Sends the pushes that are due."""

import logging
from http import HTTPStatus

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.utils import translation

from games.clock import DAY_MS, now_ms
from games.notices.models import Kind, Push
from games.notices.push import keys
from games.notices.push.queue import queued
from games.notices.services import notices_of
from games.notices.wording import text_of
from games.outbound.deliveries import NO_ANSWER, Sender, attempt

logger = logging.getLogger(__name__)


def send_due() -> None:
    _sender.start_due(Push.objects.select_related("notice__actor", "notice__player", "subscription"))


def _send(push: Push) -> None:
    rows, notice = Push.objects.filter(pk=push.pk), push.notice
    stale_at = notice.created_at + (15 * 60_000 if notice.kind == Kind.EVENT_SOON else DAY_MS)
    life_s = (stale_at - now_ms()) // 1000
    if life_s <= 0 or not notices_of(notice.player).filter(pk=notice.pk, read=False).exists():
        rows.delete()
        return
    reply = attempt(push.subscription.endpoint, *_message(push, life_s))
    if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        push.subscription.delete()
    elif reply.status in (NO_ANSWER, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or reply.status >= 500:
        push.try_later(reply, give_up_at=stale_at)
    else:
        if reply.status >= 300:
            logger.warning("A push service refused a push with status %s", reply.status)
        rows.delete()


def _message(push: Push, life_s: int) -> tuple[bytes, dict[str, str]]:
    from webpush import WebPush, WebPushSubscription  # type: ignore[import-untyped]  # slow to load, and seldom needed

    browser, pem = push.subscription, keys.private_pem()
    with translation.override(browser.language):
        content = {"title": settings.SITE_NAME, "text": text_of(push.notice), "url": browser.origin + push.notice.path}
    writer = WebPush(pem, keys.public_key(pem, Encoding.PEM, PublicFormat.SubjectPublicKeyInfo), "unused", life_s)
    given = {"endpoint": browser.endpoint, "keys": {"p256dh": browser.p256dh, "auth": browser.auth}}
    message = writer.get(
        {**content, "id": push.notice.pk, "kind": push.notice.kind}, WebPushSubscription.model_validate(given)
    )
    # With a topic, a service that gets the same push twice shows it once.
    own = {"authorization": keys.authorization(pem, browser), "topic": f"notice-{push.notice.pk:09}"}
    return message.encrypted, {**{name: str(value) for name, value in message.headers.items()}, **own}


_sender = Sender(_send, queued)
