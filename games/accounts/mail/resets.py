"""Password reset links. A request only stores a row, and a server's thread sends the mail and retries."""

import logging
import threading
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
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


class AskForResetForm(PasswordResetForm):
    def queue(self) -> None:
        """Stores a row for any address, so that neither the answer nor its speed shows which ones have accounts."""
        language = translation.get_language() or settings.LANGUAGE_CODE
        ResetRequest.objects.create(email=self.cleaned_data["email"], language=language)

    def write_mails(self) -> list[EmailMessage]:
        """One for each account with this address. The hour for which a link works starts now."""
        self._mails: list[EmailMessage] = []
        self.save(
            domain_override=urlsplit(settings.PUBLIC_URL).netloc,
            subject_template_name="accounts/reset_subject.txt",
            email_template_name="accounts/reset_mail.txt",
            extra_email_context={"origin": settings.PUBLIC_URL},
        )
        return self._mails

    def send_mail(
        self,
        subject_template_name: str,
        email_template_name: str,
        context: dict[str, Any],
        from_email: str | None,
        to_email: str,
        html_email_template_name: str | None = None,
    ) -> None:
        """Collects the mail for `send`. Django's own method would send it and hide any failure."""
        subject = render_to_string(subject_template_name, context).strip()
        self._mails.append(EmailMessage(subject, render_to_string(email_template_name, context), to=[to_email]))


def send_due_mail() -> None:
    _sender.start_due(ResetRequest.objects.all())


def send(asked: ResetRequest) -> None:
    row, form = ResetRequest.objects.filter(pk=asked.pk), AskForResetForm({"email": asked.email})
    with translation.override(asked.language):
        mails = form.write_mails() if form.is_valid() else []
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


_sender = Sender(send, sent, at_once=1)  # there is only one mail server to wait for
