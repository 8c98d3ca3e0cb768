"""Django's SMTP backend, with a login that need not be ASCII."""

import smtplib
from base64 import b64encode

from django.core.mail.backends import smtp

_LOGGED_IN = 235


class _Plain(smtplib.SMTP):
    def login(self, user: str, password: str, *, initial_response_ok: bool = True) -> tuple[int, bytes]:
        if (user + password).isascii():
            return super().login(user, password, initial_response_ok=initial_response_ok)
        # AUTH PLAIN takes UTF-8, but smtplib encodes every login as ASCII.
        self.ehlo_or_helo_if_needed()
        login = b64encode(f"\0{user}\0{password}".encode()).decode()
        code, reply = self.docmd("AUTH", f"PLAIN {login}")
        if code != _LOGGED_IN:
            raise smtplib.SMTPAuthenticationError(code, reply)
        return code, reply


class _Encrypted(_Plain, smtplib.SMTP_SSL):
    pass


class EmailBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _Encrypted if self.use_ssl else _Plain
