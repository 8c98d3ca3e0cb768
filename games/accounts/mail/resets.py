"""Password reset links. A request only stores a row, and a server's thread sends the mail and retries."""

import logging
import threading
from typing import Any

from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMessage, get_connection
from django.template.loader import render_to_string
from django.utils import translation

from games.accounts.models import ResetRequest
from games.clock import DAY_MS, now_ms
from games.outbound.deliveries import Sender

logger = logging.getLogger(__name__)

_FIRST_PAUSE_MS, _LONGEST_PAUSE_MS = 10_000, 600_000
_GIVE_UP_MS = DAY_MS

sent = threading.Event()  # wakes this process's sender for the next mail


def queue_reset(email: str) -> None:
    """Stores a row for any address, so that neither the answer nor its speed shows which ones have accounts."""
    ResetRequest.objects.create(email=email, language=translation.get_language() or settings.LANGUAGE_CODE)


def send_due_mail() -> None:
    _sender.start_due(ResetRequest.objects.all())


def send(asked: ResetRequest) -> None:
    row = ResetRequest.objects.filter(pk=asked.pk)
    with translation.override(asked.language):
        mails = [_mail_to(user) for user in PasswordResetForm().get_users(asked.email)]
    try:
        get_connection().send_messages(mails)
    except (OSError, ValueError) as error:  # SMTP, TLS, and an address that cannot be encoded
        waited_ms, failure = now_ms() - asked.created_at, f"{type(error).__name__}: {error}"
        if waited_ms < _GIVE_UP_MS:
            logger.warning("EMAIL_URL: the mail server did not take a reset link, which is kept to retry: %s", failure)
            row.update(failure=failure, due_at=now_ms() + min(max(waited_ms, _FIRST_PAUSE_MS), _LONGEST_PAUSE_MS))
            return
        logger.error("EMAIL_URL: a reset link could not be sent for a day, and is dropped: %s", failure)
    row.delete()


def _mail_to(user: Any) -> EmailMessage:
    """The hour for which its link works starts now. Django's form would send the mail itself, and hide a failure."""
    context = {"user": user, "token": default_token_generator.make_token(user), "origin": settings.PUBLIC_URL}
    subject = render_to_string("accounts/reset_subject.txt").strip()
    return EmailMessage(subject, render_to_string("accounts/reset_mail.txt", context), to=[user.email])


_sender = Sender(send, sent, at_once=1)  # there is only one mail server to wait for
