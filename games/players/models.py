from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from games.clock import now_ms
from games.players.names import MAX_NAME_LENGTH, spelling


class Player(models.Model):
    """Anyone who can hold a seat. A human with no user is a guest."""

    class Kind(models.TextChoices):
        HUMAN = "human"
        BOT = "bot"
        GHOST = "ghost"

    # Matches the people who have no account, and so are known only by a session or a cookie.
    IS_GUEST = models.Q(user=None, deleted=False, merged_into=None)

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.HUMAN)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="player")
    # A ghost is its own player, so that people can race their own runs.
    ghost_of = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="ghost")
    banned = models.BooleanField(default=False)
    # A merged or deleted player keeps their row, so that the races they sat in stay whole.
    deleted = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.BigIntegerField(default=now_ms)
    seen_at = models.BigIntegerField(null=True, blank=True)  # to within an hour: see `visits`

    class Meta:
        constraints = [models.UniqueConstraint("name", condition=models.Q(kind="bot"), name="one_bot_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def listed(self) -> bool:
        """May stand on leaderboards."""
        return not (self.banned or self.deleted or self.merged_into_id)


class Token(models.Model):
    """An API token. Only its hash is stored."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    label = models.CharField(max_length=60, blank=True)
    created_at = models.BigIntegerField(default=now_ms)

    def __str__(self) -> str:
        return self.label or f"Token {self.pk}"


class Block(models.Model):
    """Neither of the two is paired with the other. Only the one who asked for it is told."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "blocked"], name="one_block_per_pair")]


class BarredName(models.Model):
    """A name that the host took from this player, who may not take it again."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="barred_names")
    name = models.CharField(max_length=MAX_NAME_LENGTH)

    def __str__(self) -> str:
        return self.name


class ForbiddenWord(models.Model):
    """A word or a phrase that the host allows in no name."""

    word = models.CharField(
        _("word"),
        max_length=60,
        unique=True,
        help_text=_("Case, accents, spacing and look-alike letters or digits make no difference."),
    )
    anywhere = models.BooleanField(
        _("inside other words too"),
        default=False,
        help_text=_("Take care with a short word, which innocent names may contain."),
    )

    class Meta:
        ordering = ["word"]

    def __str__(self) -> str:
        return self.word

    def clean(self) -> None:
        if self.word and not spelling(self.word):
            raise ValidationError({"word": _("A word needs a letter, a digit or a symbol.")})
