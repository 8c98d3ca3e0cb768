"""Sending password reset links."""

import logging
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
from django.core.mail import get_connection, send_mail
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)


class AskForResetForm(PasswordResetForm):
    def send_links(self) -> bool:
        """False if the mail server did not take them."""
        try:
            # Connecting for any address keeps an outage from showing which ones have accounts.
            with get_connection() as self._connection:
                self.save(
                    domain_override=urlsplit(settings.PUBLIC_URL).netloc,
                    subject_template_name="accounts/reset_subject.txt",
                    email_template_name="accounts/reset_mail.txt",
                    extra_email_context={"origin": settings.PUBLIC_URL},
                )
        except OSError as error:  # which covers SMTP and TLS
            logger.warning("EMAIL_URL: the mail server did not take a reset link: %r", error)
            return False
        return True

    def send_mail(
        self,
        subject_template_name: str,
        email_template_name: str,
        context: dict[str, Any],
        from_email: str | None,
        to_email: str,
        html_email_template_name: str | None = None,
    ) -> None:
        """Django's own hides a failure."""
        subject = render_to_string(subject_template_name, context).strip()
        body = render_to_string(email_template_name, context)
        send_mail(subject, body, from_email, [to_email], connection=self._connection)
