"""The site's VAPID key, by which push services know that a push is the site's."""

from base64 import urlsafe_b64encode
from functools import lru_cache
from urllib.parse import urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings

from games.clock import now_ms
from games.notices.models import PushKey, Subscription

_HOUR_S = 3600


def private_pem() -> bytes:
    """It is made at first use."""
    key = PushKey.objects.first() or PushKey.objects.get_or_create(pk=1, defaults={"private_pem": _new_pem()})[0]
    return key.private_pem.encode()


def public_key(pem: bytes, encoding: Encoding, form: PublicFormat) -> bytes:
    return serialization.load_pem_private_key(pem, None).public_key().public_bytes(encoding, form)


def key_for_browsers(pem: bytes) -> str:
    return urlsafe_b64encode(public_key(pem, Encoding.X962, PublicFormat.UncompressedPoint)).decode().rstrip("=")


def authorization(pem: bytes, subscription: Subscription) -> str:
    """The `webpush` library's own header leaves the port out of `aud`, takes no https contact, and is new each time."""
    service = urlsplit(subscription.endpoint)
    # Push services want a way to reach the site's host. Only a secure page can subscribe, so its address will do.
    contact = settings.CONTACT_URL if settings.CONTACT_URL.startswith(("mailto:", "https:")) else None
    site = f"https://{urlsplit(subscription.origin).netloc}"
    return _signed(pem, f"{service.scheme}://{service.netloc}", contact or site, now_ms() // 1000 // (6 * _HOUR_S))


@lru_cache(maxsize=64)
def _signed(pem: bytes, audience: str, contact: str, period: int) -> str:
    """One for each six hours, since Apple refuses a token that is renewed more than hourly."""
    claims = {"aud": audience, "sub": contact, "exp": (period + 2) * 6 * _HOUR_S}
    return f"vapid t={jwt.encode(claims, pem, 'ES256')}, k={key_for_browsers(pem)}"


def _new_pem() -> str:
    key = ec.generate_private_key(ec.SECP256R1())
    return key.private_bytes(Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()).decode()
