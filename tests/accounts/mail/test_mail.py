"""Reset links through a real mail server."""

import contextlib
import email
import email.policy
import re
import ssl
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from games.accounts.models import ResetRequest
from games.clock import DAY_MS
from games.common import limits
from games.pages.accounts import login
from solitaire_site import config
from solitaire_site import settings as site_settings
from solitaire_site.operations import doctor
from tests.accounts.shortcuts import PASSWORD, log_in, member, send_due_mail
from tests.clients import Browser
from tests.server import Server, free_port, wait_until

# aiosmtpd warns of a login over SSL, which it does not know to be encrypted.
pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")]

PASSWORDS = ("p/w", "pässwört")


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
    settings.SENDS_MAIL, settings.PUBLIC_URL, settings.RATE_LIMITS = True, "https://cards.example.org", True
    monkeypatch.setattr(login, "RESETS_BY_EMAIL", limits.Limit(3, 3, "Several links have been sent"))
    monkeypatch.setattr(login, "RESETS_BY_ADDRESS", limits.Limit(30, 60, "Too many"))

    def check_login(server, session, envelope, mechanism, given):
        return AuthResult(
            success=given.login == b"me@example.org" and given.password.decode() in PASSWORDS, handled=False
        )

    def start(scheme, password="p%2Fw", trusted=True, running=True):
        authority, tls, port = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), free_port()
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        monkeypatch.setenv("EMAIL_URL", f"{scheme}://me%40example.org:{password}@127.0.0.1:{port}")
        for name, value in config.mail_server().items():
            setattr(settings, name, value)
        settings.EMAIL_BACKEND = site_settings.EMAIL_BACKEND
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
    answer = client.post("/account/forgot", {"email": address}, follow=True).text
    send_due_mail()
    return answer


@pytest.mark.parametrize("scheme", ["smtp", "smtp+tls", "smtp+ssl"])
@pytest.mark.parametrize("password", PASSWORDS)
def test_a_link_arrives_and_works(client, mail_server, scheme, password):
    mailbox = mail_server(scheme, quote(password, safe=""))
    assert "on its way" in ask(client)
    [(encrypted, mail)] = mailbox.mails
    assert (encrypted, mail["To"]) == (scheme != "smtp", "ann@example.org")
    key = re.search(r"/account/reset#(\S+)", mail.get_content())[1]
    client.post("/account/reset", {"key": key, "new_password": "a whole new deck"})
    assert log_in(client, password="a whole new deck").status_code == 302


@pytest.mark.parametrize("fault", [{"running": False}, {"password": "wrong"}, {"trusted": False}], ids=str)
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_a_server_that_cannot_be_used_is_reported_only_to_the_host(client, mail_server, scheme, fault, caplog):
    mailbox = mail_server(scheme, **fault)
    for address in ("ann@example.org", "nobody@example.org"):
        assert "on its way" in ask(client, address)
    assert (mailbox.mails, "EMAIL_URL" in caplog.text, ResetRequest.objects.get().email) == (
        [],
        True,
        "ann@example.org",
    )


def test_a_refused_mail_is_tried_again_for_a_day(client, mail_server, clock):
    mailbox = mail_server("smtp")
    mailbox.refusing = True
    ask(client)
    assert ["Not today" in fault for fault in doctor.check_mail()] == [True]
    mailbox.refusing = False
    for pause_ms, sent in [(0, 0), (10_000, 1), (DAY_MS, 1)]:
        clock.advance(pause_ms)
        send_due_mail()
        assert len(mailbox.mails) == sent
    mailbox.refusing = True
    ask(client)
    clock.advance(DAY_MS)
    send_due_mail()
    assert not ResetRequest.objects.exists()


def test_a_mail_outlives_its_process_and_is_sent_by_one_of_two(mail_server, tmp_path):
    mailbox = mail_server("smtp")
    env = {"SOLITAIRE_PUBLIC_URL": "http://cards.example.org"}
    with Server(tmp_path, waits="sweep=3600", **env) as first:
        browser = Browser(first)
        browser.submit("/account/signup", username="bob", password=PASSWORD, email="bob@example.org")
        assert browser.submit("/account/forgot", email="bob@example.org").status_code == 302
    servers = [Server(tmp_path, waits="sweep=0.05", **env).launch() for _ in range(2)]
    try:
        wait_until(lambda: not first.query("SELECT 1 FROM accounts_resetrequest"), "the mail to be sent", 90)
    finally:
        for server in servers:
            server.kill()
    assert [mail["To"] for _encrypted, mail in mailbox.mails] == ["bob@example.org"]
