from django.db import models
from django.utils.translation import gettext_lazy as _

from games.clock import now_ms


class Receipt(models.Model):
    """The answer to a form, for when the same form comes again. Only that form can unseal it."""

    digest = models.CharField(max_length=64, primary_key=True)
    sealed = models.BinaryField(null=True)  # null while the first is being answered
    created_at = models.BigIntegerField(default=now_ms, db_index=True)

    def __str__(self) -> str:
        return f"Receipt {self.digest[:8]}"


class Announcement(models.Model):
    """A word from the host, at the top of the site's pages."""

    text = models.CharField(_("text"), max_length=300, help_text=_("Plain text. Web addresses become links."))
    until = models.DateTimeField(
        _("until"), null=True, blank=True, help_text=_("In UTC. Leave it empty to show the text until you delete it.")
    )

    def __str__(self) -> str:
        return self.text
