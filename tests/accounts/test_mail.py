"""Reset links through a real mail server."""

import contextlib
import email
import email.policy
import re
import ssl

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from games import limits
from games.accounts import access
from solitaire_site import config
from tests.accounts.shortcuts import log_in, member
from tests.server import free_port

# aiosmtpd warns of a login over SSL, which it does not know to be encrypted.
pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")]


class Mailbox:
    def __init__(self):
        self.mails, self.refusing = [], False

    async def handle_DATA(self, server, session, envelope):
        if self.refusing:
            return "554 Not today"
        encrypted = server.transport.get_extra_info("ssl_object") is not None
        self.mails.append((encrypted, email.message_from_bytes(envelope.content, policy=email.policy.default)))
        return "250 OK"


@pytest.fixture
def mail_server(settings, monkeypatch, tmp_path):
    """Runs one, and points the site at it through EMAIL_URL."""
    member(email="ann@example.org")
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.SENDS_MAIL, settings.PUBLIC_URL, settings.RATE_LIMITS = True, "https://cards.example.org", True
    monkeypatch.setattr(access, "RESETS_BY_EMAIL", limits.Limit(3, 3, "Several links have been sent"))
    monkeypatch.setattr(access, "RESETS_BY_ADDRESS", limits.Limit(30, 60, "Too many"))

    def check_login(server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login, given.password) == (b"me@example.org", b"p/w"), handled=False)

    def start(scheme, password="p%2Fw", trusted=True, running=True):
        authority, tls, port = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), free_port()
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        monkeypatch.setenv("EMAIL_URL", f"{scheme}://me%40example.org:{password}@127.0.0.1:{port}")
        for name, value in config.mail_server().items():
            setattr(settings, name, value)
        options = {"smtp+tls": {"tls_context": tls}, "smtp+ssl": {"ssl_context": tls}}.get(scheme, {})
        options |= {"authenticator": check_login, "auth_required": True, "auth_require_tls": False}
        controller = Controller(Mailbox(), "127.0.0.1", port, ready_timeout=60, server_hostname="mail", **options)
        if running:
            controller.start()
            stack.callback(controller.stop)
        return controller.handler

    with contextlib.ExitStack() as stack:
        yield start


def ask(client, address="ann@example.org"):
    return client.post("/account/forgot", {"email": address}, follow=True).text


@pytest.mark.parametrize("scheme", ["smtp", "smtp+tls", "smtp+ssl"])
def test_a_link_arrives_and_works(client, mail_server, scheme):
    mailbox = mail_server(scheme)
    assert "on its way" in ask(client)
    [(encrypted, mail)] = mailbox.mails
    assert (encrypted, mail["To"]) == (scheme != "smtp", "ann@example.org")
    key = re.search(r"/account/reset#(\S+)", mail.get_content())[1]
    client.post("/account/reset", {"key": key, "new_password": "a whole new deck"})
    assert log_in(client, password="a whole new deck").status_code == 302


@pytest.mark.parametrize("fault", [{"running": False}, {"password": "wrong"}, {"trusted": False}], ids=str)
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_a_server_that_cannot_be_used_is_admitted_to_whoever_asks(client, mail_server, scheme, fault, caplog):
    mailbox = mail_server(scheme, **fault)
    for address in ("ann@example.org", "nobody@example.org"):
        assert "could not be sent" in ask(client, address)
    assert (mailbox.mails, "EMAIL_URL" in caplog.text) == ([], True)


def test_only_links_that_were_sent_count_against_the_limit(client, mail_server):
    mailbox = mail_server("smtp")
    mailbox.refusing = True
    assert ["could not be sent" in ask(client) for _ in range(5)] == [True] * 5
    mailbox.refusing = False
    assert ["on its way" in ask(client) for _ in range(3)] == [True] * 3
    assert ("have been sent" in ask(client), len(mailbox.mails)) == (True, 3)
