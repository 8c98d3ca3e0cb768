from django.db import models

from games.deals.models import Deal
from games.players.models import Player
from games.races.models import Entry, Race, Result
from games.standings.skill import NEWCOMER, PROVISIONAL_RACES


class Ladder(models.Model):
    """The lock on one game's ratings, and how far back they need working out again. See `locks`."""

    game = models.CharField(max_length=32, primary_key=True)
    stale_from = models.BigIntegerField(null=True, blank=True)  # races that finished since then need rating again

    def __str__(self) -> str:
        return self.game


class Unfiled(models.Model):
    """A race that finished while its ladder was locked, and is not in the standings yet."""

    race = models.OneToOneField(Race, models.CASCADE, primary_key=True, related_name="+")


class _OwnRuns(models.Manager["Finish"]):
    """For anything that counts deals played, and not races between people."""

    def get_queryset(self) -> models.QuerySet["Finish"]:
        return super().get_queryset().filter(by_ghost=False)


class Finish(models.Model):
    """A person's run in a finished race that was not voided, and what it counts for."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="finish")
    race = models.ForeignKey(Race, models.CASCADE, related_name="finishes", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="finishes", db_index=False)
    deal = models.ForeignKey(Deal, models.CASCADE, related_name="+", db_index=False)
    game = models.CharField(max_length=32)
    kind = models.CharField(max_length=10, choices=Race.Kind)
    autoplay = models.BooleanField()
    finished_at = models.BigIntegerField()
    hidden_until = models.BigIntegerField()  # the deal's
    difficulty = models.CharField(max_length=8, blank=True, db_default="")  # the deal's
    solver_moves = models.PositiveIntegerField(db_default=0)  # in the deal's solution, if it has one

    # Their ghost raced someone. The run itself has a row of its own, so this one counts only as a race between two.
    by_ghost = models.BooleanField(default=False, db_default=False)
    result = models.CharField(max_length=10, choices=Result)
    place = models.PositiveSmallIntegerField()
    home = models.PositiveSmallIntegerField()
    progress = models.PositiveSmallIntegerField(null=True, blank=True)  # null if it was placed by cards home alone
    moves = models.PositiveIntegerField()
    time_ms = models.PositiveIntegerField(null=True, blank=True)
    contested = models.BooleanField()  # it was a contest with another person
    won = models.BooleanField(default=False)
    first_sight = models.BooleanField()
    assisted = models.BooleanField()
    held = models.BooleanField()  # flagged, and not cleared by the host
    ranked = models.BooleanField()  # it counts for the fastest wins
    rated = models.BooleanField()
    day = models.DateField(null=True, blank=True)  # set on a daily's first try, and on a later try that wins

    # Whose rating a rated run moves: the player's, or that of the guest who played it before logging in.
    rated_as = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    idle = models.BooleanField(default=False)
    ceiling = models.FloatField(null=True, blank=True)  # the highest that beating newcomers could lift them to

    # For a rated race: the rating before it, and how the player stood after it.
    before = models.FloatField(default=NEWCOMER.rating)
    rating = models.FloatField(default=NEWCOMER.rating)
    deviation = models.FloatField(default=NEWCOMER.deviation)
    rated_races = models.PositiveIntegerField(default=0)

    objects = models.Manager["Finish"]()
    own_runs = _OwnRuns()

    class Meta:
        verbose_name_plural = "finishes"
        indexes = [
            models.Index(fields=["race", "player", "place"], name="finishes_of_race"),
            # These two indexes and the last cover all that a profile reads, so a long history needs no table rows.
            models.Index(
                fields=["player", "finished_at", "race", "game", "kind", "result", "won", "contested", "rated"],
                name="finishes_of_player",
            ),
            models.Index(
                fields=["player", "game", "autoplay", "time_ms", "first_sight", "assisted", "held", "day"],
                name="times_of_player",
            ),
            models.Index(fields=["game", "finished_at", "race"], condition=models.Q(rated=True), name="rating_order"),
            models.Index(
                fields=["rated_as", "game", "finished_at", "race", "rated_races", "rating", "rated"],
                condition=models.Q(rated=True),
                name="rating_history",
            ),
        ]

    @property
    def provisional(self) -> bool:
        return self.rated_races < PROVISIONAL_RACES

    @property
    def change(self) -> int:
        """The difference between the two figures that people saw."""
        return round(self.rating) - round(self.before)


class Record(models.Model):
    """A player's row on a board, for every period that begins after `since` and no later than `until`.

    A player has a row for each run that no later run of theirs has beaten. Exactly one of these matches any period, so
    a board is a plain filter, with no grouping.
    """

    board = models.CharField(max_length=64)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    finish = models.ForeignKey(Finish, models.CASCADE, related_name="records")
    score = models.BigIntegerField()  # lower is better
    since = models.BigIntegerField()
    until = models.BigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["board", "score", "until", "player", "since"], name="board_order"),
            models.Index(fields=["player", "board", "until", "since", "score"], name="records_of_player"),
        ]


class Rivalry(models.Model):
    """A player's score against another. Each pair has two rows."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    rival = models.ForeignKey(Player, models.CASCADE, related_name="+")
    races = models.PositiveIntegerField()
    wins = models.PositiveIntegerField()
    losses = models.PositiveIntegerField()

    class Meta:
        verbose_name_plural = "rivalries"
        constraints = [models.UniqueConstraint(fields=["player", "rival"], name="one_score_per_rival")]
        indexes = [models.Index(fields=["player", "-races", "rival"], name="closest_rivals")]


class Flag(models.Model):
    """A win that was faster than hands can move, and what the host made of it."""

    class Review(models.TextChoices):
        PENDING = "pending"
        CLEARED = "cleared"
        REJECTED = "rejected"

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="flag")
    mean_ms = models.PositiveIntegerField("mean ms a move")
    median_ms = models.PositiveIntegerField("median ms between moves")
    review = models.CharField(max_length=10, choices=Review, default=Review.PENDING, db_index=True)

    class Meta:
        verbose_name = "flagged run"

    def __str__(self) -> str:
        return f"Flagged run {self.pk}"
