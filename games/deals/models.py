from django.db import models

from games.deals.bands import DIFFICULTIES
from games.rules import VARIANTS, Position, Variant


class Verdict(models.TextChoices):
    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"


class Deal(models.Model):
    game = models.CharField(max_length=32)
    # A secret deal with hidden cards has no number, or the visible cards would reveal it. `digest` identifies it.
    number = models.PositiveIntegerField(null=True, blank=True)
    digest = models.CharField(max_length=64, blank=True)
    layout = models.JSONField()
    # The verdict and the solution hold with autoplay on. The solution's moves are separated by spaces.
    verdict = models.CharField(max_length=12, choices=Verdict, default=Verdict.UNKNOWN)
    solution = models.TextField(blank=True)
    bot_line = models.TextField(blank=True)  # with hidden cards: a win by the model player who cannot see them
    verdict_due_at = models.BigIntegerField(null=True, blank=True, editable=False)  # set while a verdict is owed
    difficulty = models.CharField(max_length=8, choices=DIFFICULTIES, blank=True)
    in_catalogue = models.BooleanField(default=False)
    # A daily deal's number and replays are kept from those who have not played it until this time.
    hidden_until = models.BigIntegerField(default=0)
    # The deal of an event or a duel, until all have finished it. `races.visibility.secrecy` says what is withheld.
    sealed = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_deal_per_number"),
            models.UniqueConstraint(
                fields=["game", "digest"], condition=models.Q(number=None), name="one_deal_per_layout"
            ),
        ]
        indexes = [
            models.Index(
                fields=["verdict_due_at"], condition=models.Q(verdict_due_at__isnull=False), name="owed_verdicts"
            )
        ]

    def __str__(self) -> str:
        return f"{self.game} deal {self.pk}"  # never the number, which may be secret

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.game]

    @property
    def start(self) -> Position:
        return Position.from_json(self.layout)


class DailyDeal(models.Model):
    game = models.CharField(max_length=32)
    day = models.DateField()
    deal = models.OneToOneField(Deal, models.PROTECT, related_name="daily")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "day"], name="one_daily_deal_per_day")]

    def __str__(self) -> str:
        return f"{self.game} on {self.day}"


class PooledDeal(models.Model):
    """A proven secret deal that waits for a race. It becomes a Deal only when it is drawn."""

    game = models.CharField(max_length=32)
    number = models.PositiveIntegerField(null=True, blank=True)
    layout = models.JSONField(null=True, blank=True)  # for a deal with no number
    difficulty = models.CharField(max_length=8, choices=DIFFICULTIES)
    solution = models.TextField()
    bot_line = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"pooled {self.game} deal {self.pk}"


class OwnCatalogue(models.Model):
    """This row exists if the host loaded their own catalogue. Start-up then does not load the shipped one."""

    file = models.TextField()

    def __str__(self) -> str:
        return self.file
