"""Sends the pushes that are due. Any number of processes may: each push is claimed before it is sent."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.db import connection
from django.utils import translation
from django.utils.http import parse_http_date_safe

from games.clock import DAY_MS, now_ms
from games.common.errors import Refused
from games.common.waits import WAITS
from games.notices.models import Kind, Push
from games.notices.push import keys
from games.notices.push.queue import queued
from games.notices.services import notices_of
from games.notices.wording import text_of
from games.outbound import requests

logger = logging.getLogger(__name__)

_AT_ONCE = 8  # so that a service that hangs holds up no other
_senders = ThreadPoolExecutor(_AT_ONCE, "push")
_free_senders = threading.Semaphore(_AT_ONCE)


def send_due() -> None:
    """Start as many as there are free senders for."""
    due = Push.objects.filter(due_at__lte=now_ms()).select_related("notice__actor", "notice__player", "subscription")
    for push in due.order_by("due_at")[:_AT_ONCE]:
        # If this process dies, another takes the push once the request could no longer be under way.
        claim = {"due_at": now_ms() + round((WAITS.outbound + WAITS.retry) * 1000), "tries": push.tries + 1}
        if not _free_senders.acquire(blocking=False):
            return
        claimed = 0
        try:
            claimed = Push.objects.filter(pk=push.pk, due_at=push.due_at).update(**claim)
        finally:
            if claimed:
                _senders.submit(_send_in_thread, push)
            else:
                _free_senders.release()


def _send_in_thread(push: Push) -> None:
    try:
        _send(push)
    except Exception:
        logger.exception("A push could not be sent")
    finally:
        connection.close()
        _free_senders.release()
        queued.set()


def _send(push: Push) -> None:
    rows, notice = Push.objects.filter(pk=push.pk), push.notice
    life_s = ((15 * 60_000 if notice.kind == Kind.EVENT_SOON else DAY_MS) + notice.created_at - now_ms()) // 1000
    if life_s <= 0 or not notices_of(notice.player).filter(pk=notice.pk, read=False).exists():
        rows.delete()
        return
    body, headers = _message(push, life_s)
    connection.close()  # it must not be kept from others while a service is slow
    try:
        reply = requests.post(push.subscription.endpoint, body, headers)
    except Refused:
        reply = requests.Reply(HTTPStatus.GONE, "")
    except OSError:
        reply = requests.Reply(HTTPStatus.SERVICE_UNAVAILABLE, "")
    if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        push.subscription.delete()
    elif reply.status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS) or reply.status >= 500:
        rows.update(due_at=max(now_ms() + round(WAITS.retry * 1000 * 4**push.tries), _asked_for(reply.retry_after)))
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


def _asked_for(retry_after: str) -> int:
    """The moment that a Retry-After header names, up to a day from now."""
    is_seconds = retry_after.isascii() and retry_after.isdigit()
    moment = now_ms() + int(retry_after[:9]) * 1000 if is_seconds else (parse_http_date_safe(retry_after) or 0) * 1000
    return min(moment, now_ms() + DAY_MS)
