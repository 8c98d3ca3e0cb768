"""What each service wants sent, and what its answers mean."""

import hmac
import html
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from games.clock import now_ms
from games.clubs.models import Post
from games.clubs.posts.wording import text_of

_JSON = {"Content-Type": "application/json"}


class Request(NamedTuple):
    url: str
    body: bytes
    headers: dict[str, str]


class Service(NamedTuple):
    write: Callable[[Post], Request]
    gone: tuple[int, ...]  # statuses after which nothing more is sent to the address
    hopeless: tuple[int, ...]  # statuses after which this post is not tried again


def _discord(post: Post) -> Request:
    # A backslash before punctuation stops Markdown, mentions, emoji codes and links alike.
    text = text_of(post, lambda name: re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", name))
    # Without `wait`, Discord reports no error for a message that it did not save.
    parts = urlsplit(post.webhook.url)
    url = parts._replace(query=urlencode(dict(parse_qsl(parts.query), wait="true"))).geturl()
    headers = _JSON | {"User-Agent": f"DiscordBot ({post.webhook.origin}, 1) SolitaireRace"}
    return Request(url, json.dumps({"content": text, "allowed_mentions": {"parse": []}}).encode(), headers)


def _slack(post: Post) -> Request:
    text = text_of(post, lambda name: html.escape(name, quote=False))
    return Request(post.webhook.url, json.dumps({"text": text, "mrkdwn": False, "unfurl_links": False}).encode(), _JSON)


def _standard_webhook(post: Post) -> Request:
    """As in the Standard Webhooks specification. A retry keeps its id, and is signed afresh."""
    happened = datetime.fromtimestamp(post.created_at / 1000, UTC).isoformat(timespec="milliseconds")
    body = json.dumps({"type": post.type, "timestamp": happened, "data": post.data}, ensure_ascii=False).encode()
    post_id, seconds = f"msg_{post.created_at}_{post.pk}", str(now_ms() // 1000)
    key = b64decode(post.webhook.secret.removeprefix("whsec_"))
    signature = b64encode(hmac.digest(key, f"{post_id}.{seconds}.".encode() + body, "sha256")).decode()
    signed = {"webhook-id": post_id, "webhook-timestamp": seconds, "webhook-signature": f"v1,{signature}"}
    return Request(post.webhook.url, body, _JSON | signed)


SERVICES = {
    "discord": Service(_discord, gone=(401, 404, 410), hopeless=(400, 403, 413)),
    "slack": Service(_slack, gone=(403, 404, 410), hopeless=(400, 413)),
    "json": Service(_standard_webhook, gone=(410,), hopeless=()),
}
