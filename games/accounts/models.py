from django.db import models
from django.utils.translation import gettext_lazy as _

from games.clock import now_ms
from games.outbound.deliveries import Delivery
from games.players.models import Player
from games.players.names import MAX_NAME_LENGTH
from games.races.codes import new_code
from games.races.models import Entry

INVITATION_CODE_LENGTH = 12
MAX_NOTE_LENGTH = 500


class Receipt(models.Model):
    """The answer to a form, kept in case it is sent again. It is encrypted with a key made from the form."""

    digest = models.CharField(max_length=64, primary_key=True)
    sealed = models.BinaryField(null=True)  # null while the first request is being answered
    created_at = models.BigIntegerField(default=now_ms, db_index=True)


class Announcement(models.Model):
    """A message from the host, at the top of the site's pages."""

    text = models.CharField(_("text"), max_length=300, help_text=_("Plain text. Web addresses become links."))
    until = models.DateTimeField(
        _("until"), null=True, blank=True, help_text=_("In UTC. Leave it empty to show the text until you delete it.")
    )

    def __str__(self) -> str:
        return self.text


def new_invitation_code() -> str:
    return new_code(INVITATION_CODE_LENGTH)


class Invitation(models.Model):
    """A way into a site that is for members only."""

    code = models.CharField(max_length=INVITATION_CODE_LENGTH, unique=True, default=new_invitation_code, editable=False)
    note = models.CharField(_("note"), max_length=100, help_text=_("Whom it is for. Only admins see this."))
    places = models.PositiveSmallIntegerField(_("places left"), default=1, help_text=_("How many people it lets in."))
    until = models.DateTimeField(
        _("until"), null=True, blank=True, help_text=_("In UTC. Leave it empty for an invitation that does not lapse.")
    )

    def __str__(self) -> str:
        return self.note


class Admission(models.Model):
    """How a member came in. It also keeps one who has yet to race from being pruned."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="admissions")
    invitation = models.ForeignKey(Invitation, models.SET_NULL, null=True, related_name="admissions")
    created_at = models.BigIntegerField(default=now_ms)


class Report(models.Model):
    """A complaint to the host, about a player's name or about one of their runs."""

    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        UPHELD = "upheld", _("Upheld")
        DISMISSED = "dismissed", _("Dismissed")

    reporter = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="reports_made")  # null: a visitor
    player = models.ForeignKey(Player, models.CASCADE, related_name="reports")
    name = models.CharField(_("name at the time"), max_length=MAX_NAME_LENGTH)
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")  # null: it is about the name
    note = models.CharField(_("note"), max_length=MAX_NOTE_LENGTH, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.OPEN, db_index=True)
    created_at = models.BigIntegerField(default=now_ms)
    closed_at = models.BigIntegerField(null=True)
    bans = models.BooleanField(default=False)  # upholding it banned the player

    def __str__(self) -> str:
        return f"Report {self.pk}"

    def of_the_same(self) -> "models.QuerySet[Report]":
        """Everyone's reports of the same run, or the same name."""
        if self.entry_id:
            return Report.objects.filter(entry=self.entry_id)
        return Report.objects.filter(player=self.player_id, entry=None, name=self.name)


class DeviceLink(models.Model):
    """A code that makes one other browser this player. Only its hash is stored."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="device_links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.BigIntegerField()


class ResetRequest(Delivery):
    """A password reset link that is yet to be mailed. The link itself is made as it is sent, and never stored."""

    email = models.CharField(max_length=254)  # as typed: it may have no account
    language = models.CharField(max_length=16)
    created_at = models.BigIntegerField(default=now_ms)
    failure = models.TextField(blank=True)  # of the last try
