from django.conf import settings
from django.db import models

from games.clock import now_ms
from games.players.names import MAX_NAME_LENGTH


class Player(models.Model):
    """Anyone who can hold a seat. A human with no user is a guest."""

    class Kind(models.TextChoices):
        HUMAN = "human"
        BOT = "bot"
        GHOST = "ghost"

    # Of people: those whom a session or a cookie may stand for with no login.
    IS_GUEST = models.Q(user=None, deleted=False, merged_into=None)

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.HUMAN)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="player")
    # A ghost is its own player, so that people can race their own runs.
    ghost_of = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="ghost")
    banned = models.BooleanField(default=False)
    # Both keep their rows, so that the races they sat in stay whole.
    deleted = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    created_at = models.BigIntegerField(default=now_ms)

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
