"""What Discord, Slack and a receiver of Standard Webhooks hold a post to. Each gives a status if it refuses."""

import hashlib
import hmac
import json
import re
from base64 import b64decode, b64encode


def refusal(posted):
    if posted.headers["content-type"] != "application/json":
        return 400
    body = json.loads(posted.body)
    if posted.path.startswith("/discord"):
        is_known = re.match(r"DiscordBot \(\S+, \S+\)", posted.headers["user-agent"])
        return None if is_known and 0 < len(body["content"]) <= 2000 else 400
    if posted.path.startswith("/slack"):
        return None if 0 < len(body["text"]) <= 4000 else 400
    return None if len(posted.body) < 20_000 else 413


def is_signed(posted, secret):
    signed = f"{posted.headers['webhook-id']}.{posted.headers['webhook-timestamp']}.{posted.body.decode()}"
    digest = hmac.new(b64decode(secret.split("_", 1)[1]), signed.encode(), hashlib.sha256).digest()
    return posted.headers["webhook-signature"] == "v1," + b64encode(digest).decode()
