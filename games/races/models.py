from django.db import models

from games.clock import now_ms
from games.deals.models import Deal
from games.players.models import Player
from games.races.codes import new_race_code
from games.races.kinds import KINDS, Allows
from games.races.results.places import Outcome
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
DEALT = (Status.RUNNING, Status.FINISHED)  # the cards have been shown


class Result(models.TextChoices):
    WON = "won"
    BLOCKED = "blocked"
    RESIGNED = "resigned"
    TIMEOUT = "timeout"


class Review(models.TextChoices):
    HELD = "held"
    REJECTED = "rejected"


class Scoring(models.IntegerChoices):
    """The edition of the rules for wins, ratings and boards. A race keeps the one that it finished under."""

    FIRST = 1
    SECOND = 2  # a win is first place alone, and beating newcomers lifts a rating only so far
    THIRD = 3  # unfinished runs are placed by progress, and an event's run with no move is not played


class Room(models.Model):
    """People who race deal after deal. Change one only inside `rooms.membership.changing_room`."""

    # The same as its first race's code, so that the first invite link keeps working for later deals.
    code = models.CharField(max_length=8, unique=True, default=new_race_code)
    owner = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")  # the host; others only stand in
    # Set when the owner leaves: the first `Member` with an id up to this one who is seen in the room becomes its owner.
    heirs_up_to = models.BigIntegerField(null=True, blank=True)

    @property
    def latest_race(self) -> "Race":
        """The race that is waiting or running, or else the last."""
        return self.races.select_related("deal").order_by(models.F("due_at").asc(nulls_last=True), "-pk")[0]


class Member(models.Model):
    """Someone who has taken a seat in a room."""

    class Status(models.TextChoices):
        IN = "in"  # a seat is held for them at the next deal
        OUT = "out"  # a deal began without them, or they were gone too long; they may sit again
        LEFT = "left"
        REMOVED = "removed"

    room = models.ForeignKey(Room, models.CASCADE, related_name="members", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    status = models.CharField(max_length=8, choices=Status, default=Status.IN)
    changed_at = models.BigIntegerField(default=now_ms)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "player"], name="one_membership_per_room")]


class Race(models.Model):
    """One deal, and the people who race it. Change one only inside `storage.locking.lock_race`."""

    class Kind(models.TextChoices):
        RACE = "race"
        QUICK = "quick"
        PRACTICE = "practice"
        DAILY = "daily"
        CHALLENGE = "challenge"
        EVENT = "event"
        WINDOW = "window"
        MATCH = "match"
        RECORDED = "recorded"

    code = models.CharField(max_length=8, unique=True)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.RACE)
    room = models.ForeignKey(Room, models.CASCADE, related_name="races")
    # The room's races with the same number share a score.
    series_number = models.PositiveIntegerField(default=1, db_column="match")
    round = models.PositiveIntegerField(default=1)
    rematch = models.BooleanField(default=False)  # begins once those seated are ready, even beside open seats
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
    last_call_s = models.PositiveSmallIntegerField(null=True, blank=True)
    public = models.BooleanField(default=False)
    open_boards = models.BooleanField(default=False)
    handicap = models.BooleanField(
        default=False, db_default=False
    )  # winners are placed by their time against their par
    series = models.CharField(max_length=8, choices=Series, default=Series.OPEN)
    length = models.PositiveSmallIntegerField(null=True, blank=True)

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    version = models.PositiveIntegerField(default=1)
    voided = models.BooleanField(default=False)
    fresh = models.BooleanField(default=True)  # nobody had met the deal when the cards were shown
    # The result counts between the player and the ghost's person, as if they had raced. Set before the ghost sits down.
    against_person = models.BooleanField(default=False, db_default=False)
    scoring = models.PositiveSmallIntegerField(choices=Scoring, default=Scoring.THIRD)
    created_at = models.BigIntegerField(default=now_ms)
    # Of a public or scheduled race: when a player last had it open.
    attended_at = models.BigIntegerField(default=now_ms)
    starts_at = models.BigIntegerField(null=True, blank=True)
    paused_at = models.BigIntegerField(null=True, blank=True)  # going on again moves `starts_at` by the pause's length
    last_call_ms = models.PositiveIntegerField(null=True, blank=True)  # when a last call runs out, on the race's clock
    extended_ms = models.PositiveIntegerField(null=True, blank=True)  # how long a handicap keeps the race open
    finished_at = models.BigIntegerField(null=True, blank=True)
    due_at = models.BigIntegerField(null=True, blank=True, db_index=True)  # when the present status runs out
    places_due_at = models.BigIntegerField(null=True, blank=True)  # when a winner's place becomes certain
    # When the site was last down, on the race's clock.
    outage_from_ms = models.IntegerField(null=True, blank=True)
    outage_until_ms = models.IntegerField(null=True, blank=True)
    ended_in_outage = models.BooleanField(default=False, db_default=False)  # true of at least one of its runs

    class Meta:
        indexes = [
            models.Index(fields=["-finished_at"], condition=models.Q(public=True), name="recent_public_races"),
            models.Index(fields=["places_due_at"], condition=models.Q(places_due_at__isnull=False), name="places_due"),
        ]

    def __str__(self) -> str:
        return self.code

    @property
    def dealt(self) -> bool:
        return self.status in DEALT

    @property
    def time_limit_ms(self) -> int:
        return self.time_limit_s * 1000

    @property
    def called_ms(self) -> int:
        """When the last call runs out, or else the time limit."""
        return self.time_limit_ms if self.last_call_ms is None else self.last_call_ms

    @property
    def closes_ms(self) -> int:
        """The last instant on the race's clock at which a move counts."""
        return max(self.called_ms, self.extended_ms or 0)

    @property
    def allows(self) -> Allows:
        return KINDS[self.kind]

    def clock_at(self, moment: int) -> int:
        """The race's clock at a time since the epoch."""
        assert self.starts_at is not None
        return min(moment, self.paused_at or moment) - self.starts_at

    def new_game(self) -> Game:
        return Game(self.deal.variant, self.deal.start, autoplay=self.autoplay, undo=self.undo)


class Entry(models.Model):
    """A player's seat in a race, and how their run stands."""

    race = models.ForeignKey(Race, models.CASCADE, related_name="entries", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="entries")
    ready = models.BooleanField(default=False)
    held = models.BooleanField(default=False)  # kept from the room's last race, and not yet accepted
    away = models.BooleanField(default=False)  # their page is closed or hidden, so the race must not begin
    # The guest who played this run before logging in. Their rating, and not the account's, rests on it.
    played_as = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+")
    original = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="ghosts")  # a ghost's run
    par_ms = models.PositiveIntegerField(null=True, blank=True)  # with a handicap: their usual time
    par_chosen = models.BooleanField(default=False, db_default=False)  # by the host
    seq = models.PositiveIntegerField(default=0)
    home = models.PositiveSmallIntegerField(default=0)
    progress = models.PositiveSmallIntegerField(default=0)
    result = models.CharField(max_length=10, choices=Result, blank=True)
    ended_ms = models.PositiveIntegerField(null=True, blank=True)
    place = models.PositiveSmallIntegerField(null=True, blank=True)
    first_sight = models.BooleanField(default=False)
    assisted = models.BooleanField(default=False)  # by a hint, a check, a head start or a pause
    only_paused = models.BooleanField(default=False, db_default=False)  # a pause was the only help
    head_start = models.PositiveIntegerField(default=0)  # log entries that were given, not played
    idle = models.BooleanField(default=False)  # the race finished, and they had not moved a card
    # Copied from `standings.Flag`. A held run is off the boards, and a rejected one counts as if it had not been there.
    review = models.CharField(max_length=8, choices=Review, blank=True, default="", db_default="")

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["race", "player"], name="one_seat_per_player")]
        indexes = [models.Index(fields=["player"], condition=models.Q(result=""), name="unfinished_runs")]

    @property
    def time_ms(self) -> int | None:
        return self.ended_ms if self.result == Result.WON else None

    @property
    def under_review(self) -> bool:
        return bool(self.review)

    def outcome(self, scoring: int) -> Outcome:
        progress = self.progress if scoring >= Scoring.THIRD else None
        return Outcome(self.result, self.ended_ms or 0, self.home, progress, self.par_ms)

    @property
    def human(self) -> bool:
        return self.player.kind == Player.Kind.HUMAN


class LoggedMove(models.Model):
    """One entry of the append-only log: a move, `undo` or `restart`."""

    pk = models.CompositePrimaryKey("entry_id", "seq")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="moves", db_index=False)
    seq = models.PositiveIntegerField()
    move = models.CharField(max_length=8)
    time_ms = models.PositiveIntegerField()

    class Meta:
        db_table = "races_move"
        verbose_name = "move"

    def __str__(self) -> str:
        return f"{self.seq}. {self.move}"


class Script(models.Model):
    """The run that a bot or a ghost will make. Any process plays the steps that are due."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="script")
    steps = models.JSONField()  # the fields of a `log.Step` for each log entry
    result = models.CharField(max_length=10, choices=Result, blank=True)  # blank: plays on until time is up
    ended_ms = models.PositiveIntegerField(null=True, blank=True)
    due_at = models.BigIntegerField(null=True, blank=True, db_index=True)


class Challenge(models.Model):
    """A link to race a finished run. It has its own code because the race's code would give the deal away."""

    code = models.CharField(max_length=12, unique=True)
    entry = models.OneToOneField(Entry, models.CASCADE, related_name="challenge")
    results_seen = models.PositiveIntegerField(default=0, db_default=0)  # how many the sender has been shown

    def __str__(self) -> str:
        return self.code


class Sighting(models.Model):
    """The player has met the deal: played, watched or replayed it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="sightings", db_index=False)
    deal = models.ForeignKey(Deal, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "deal"], name="one_sighting_per_deal")]


class Heartbeat(models.Model):
    """One row: when a server process was last known to be serving. See `outages`."""

    at = models.BigIntegerField(default=now_ms)

    def __str__(self) -> str:
        return f"Heartbeat at {self.at}"


class HintLine(models.Model):
    """The winning line that a practice game's hints follow, so that they never go in circles."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="hint_line")
    moves = models.TextField()
