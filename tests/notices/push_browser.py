"""A browser's side of Web Push, written from RFC 8291 and RFC 8292, so that it checks the library that we send with."""

import json
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode

import jwt
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def _text(raw):
    return urlsafe_b64encode(raw).decode().rstrip("=")


def _point(raw):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), raw)


def _derive(secret, salt, info, length):
    return HKDF(hashes.SHA256(), length, salt, info).derive(secret)


class PushBrowser:
    def __init__(self, service):
        self.service, self.path = service, f"/{secrets.token_hex(8)}"
        self.private, self.auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        self.public = self.private.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": _text(self.public), "auth": _text(self.auth)}
        self.subscription = {"endpoint": service.url + self.path, "expirationTime": None, "keys": keys}

    def answer(self, *answers):
        self.service.answers[self.path] = list(answers)

    @property
    def posted(self):
        return self.service.at(self.path)

    def messages(self):
        return [self._decrypt(each.body) for each in self.posted]

    def claims(self, site_key):
        """Of the first push, once its signature has been checked."""
        token, key = self.posted[0].headers["authorization"].removeprefix("vapid t=").split(", k=")
        assert key == site_key
        return jwt.decode(token, _point(urlsafe_b64decode(key + "==")), ["ES256"], audience=self.service.url)

    def _decrypt(self, body):
        salt, sender, sealed = body[:16], body[21:86], body[86:]
        shared = self.private.exchange(ec.ECDH(), _point(sender))
        secret = _derive(shared, self.auth, b"WebPush: info\0" + self.public + sender, 32)
        key = _derive(secret, salt, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _derive(secret, salt, b"Content-Encoding: nonce\0", 12)
        return json.loads(AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0").removesuffix(b"\2"))
