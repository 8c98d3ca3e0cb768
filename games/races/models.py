from django.db import models

from games.clock import now_ms
from games.deals.models import Deal
from games.players.models import Player
from games.rules import Game


class Series(models.TextChoices):
    OPEN = "open"
    BEST_OF = "best_of"
    POINTS = "points"


class Status(models.TextChoices):
    WAITING = "waiting"
    COUNTDOWN = "countdown"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


UNFINISHED = (Status.WAITING, Status.COUNTDOWN, Status.RUNNING)


class Result(models.TextChoices):
    WON = "won"
    BLOCKED = "blocked"
    RESIGNED = "resigned"
    TIMEOUT = "timeout"


class Room(models.Model):
    """A chain of races with one score."""

    series = models.CharField(max_length=8, choices=Series, default=Series.OPEN)
    length = models.PositiveSmallIntegerField(null=True, blank=True)
    # Hosts whichever of the room's races they are present for.
    owner = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    removed = models.ManyToManyField(Player, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"Room {self.pk}"


class Race(models.Model):
    """Change one only inside `locking.locked`."""

    class Kind(models.TextChoices):
        RACE = "race"
        QUICK = "quick"
        PRACTICE = "practice"
        DAILY = "daily"
        CHALLENGE = "challenge"

    code = models.CharField(max_length=8, unique=True)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.RACE)
    room = models.ForeignKey(Room, models.CASCADE, related_name="races")
    round = models.PositiveIntegerField(default=1)
    rematch = models.BooleanField(default=False)
    next = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    challenge = models.ForeignKey("Challenge", models.SET_NULL, null=True, blank=True, related_name="races")
    host = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")

    game = models.CharField(max_length=32)
    deal = models.ForeignKey(Deal, models.PROTECT, related_name="races")
    secret = models.BooleanField(default=True)
    difficulty = models.CharField(max_length=8, blank=True)  # the band that the host asked for
    seats = models.PositiveSmallIntegerField(default=2)
    autoplay = models.BooleanField(default=True)
    undo = models.BooleanField(default=True)
    countdown_s = models.PositiveSmallIntegerField(default=3)
    time_limit_s = models.PositiveSmallIntegerField(default=900)
    public = models.BooleanField(default=False)
    open_boards = models.BooleanField(default=False)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    version = models.PositiveIntegerField(default=1)
    voided = models.BooleanField(default=False)
    created_at = models.BigIntegerField(default=now_ms)
    starts_at = models.BigIntegerField(null=True, blank=True)
    finished_at = models.BigIntegerField(null=True, blank=True)
    due_at = models.BigIntegerField(null=True, blank=True, db_index=True)  # when the present status runs out

    class Meta:
        indexes = [models.Index(fields=["-finished_at"], condition=models.Q(public=True), name="recent_public_races")]

    def __str__(self) -> str:
        return self.code

    @property
    def dealt(self) -> bool:
        """The cards have been shown."""
        return self.status in (Status.RUNNING, Status.FINISHED)

    @property
    def time_limit_ms(self) -> int:
        return self.time_limit_s * 1000

    def clock_at(self, moment: int) -> int:
        """The race's clock at a time since the epoch."""
        assert self.starts_at is not None
        return moment - self.starts_at

    def new_game(self) -> Game:
        return Game(self.deal.variant, self.deal.start, autoplay=self.autoplay, undo=self.undo)


class Entry(models.Model):
    """A player's seat in a race, and how their run stands."""

    race = models.ForeignKey(Race, models.CASCADE, related_name="entries", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    ready = models.BooleanField(default=False)
    held = models.BooleanField(default=False)  # kept from the room's last race, and not yet accepted
    left = models.BooleanField(default=False)  # not to be carried to the room's next race
    seq = models.PositiveIntegerField(default=0)
    home = models.PositiveSmallIntegerField(default=0)
    result = models.CharField(max_length=10, choices=Result, blank=True)
    ended_ms = models.PositiveIntegerField(null=True, blank=True)
    place = models.PositiveSmallIntegerField(null=True, blank=True)
    first_sight = models.BooleanField(default=False)
    assisted = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["race", "player"], name="one_seat_per_player")]

    def __str__(self) -> str:
        return f"Entry {self.pk}"

    @property
    def time_ms(self) -> int | None:
        return self.ended_ms if self.result == Result.WON else None

    @property
    def human(self) -> bool:
        return self.player.kind == Player.Kind.HUMAN


class Move(models.Model):
    """One entry of the append-only log: a move, `undo` or `restart`."""

    pk = models.CompositePrimaryKey("entry_id", "seq")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="moves", db_index=False)
    seq = models.PositiveIntegerField()
    move = models.CharField(max_length=8)
    time_ms = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.seq}. {self.move}"


class Script(models.Model):
    """The run that a bot or a ghost will make. Any process plays the steps that are due."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="script")
    steps = models.JSONField()  # [move, time_ms, home] for each log entry
    result = models.CharField(max_length=10, choices=Result, blank=True)  # blank: plays on until time is up
    ended_ms = models.PositiveIntegerField(null=True, blank=True)
    due_at = models.BigIntegerField(null=True, blank=True, db_index=True)

    def __str__(self) -> str:
        return f"Script for entry {self.pk}"


class Challenge(models.Model):
    """A link to race a finished run. It has its own code because the race's code would give the deal away."""

    code = models.CharField(max_length=12, unique=True)
    entry = models.OneToOneField(Entry, models.CASCADE, related_name="challenge")

    def __str__(self) -> str:
        return self.code


class Sighting(models.Model):
    """The player has met the deal: played, watched or replayed it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="sightings", db_index=False)
    deal = models.ForeignKey(Deal, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "deal"], name="one_sighting_per_deal")]

    def __str__(self) -> str:
        return f"Sighting {self.pk}"


class HintLine(models.Model):
    """The winning line that a practice game's hints follow, so that they never go in circles."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="hint_line")
    moves = models.TextField()

    def __str__(self) -> str:
        return f"Hints for entry {self.pk}"
