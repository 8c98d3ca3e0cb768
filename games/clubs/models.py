import secrets
from base64 import b64encode
from datetime import date, datetime, timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.db import models

from games.clock import now_ms
from games.clubs.limits import NAME_LENGTH
from games.deals.models import Deal
from games.outbound.deliveries import Delivery
from games.players.models import Player
from games.races.codes import new_code
from games.races.models import Race, Room

# Each kind of code has its own length, so that a typed one says what it is for.
EVENT_CODE_LENGTH, CLUB_CODE_LENGTH, INVITE_LENGTH = 9, 8, 12


def new_club_code() -> str:
    return new_code(CLUB_CODE_LENGTH)


def new_event_code() -> str:
    return new_code(EVENT_CODE_LENGTH)


def new_invite() -> str:
    return new_code(INVITE_LENGTH)


def new_webhook_secret() -> str:
    return "whsec_" + b64encode(secrets.token_bytes(24)).decode()


class Club(models.Model):
    """Change one, its members or its seasons only inside `locking.locked_club`."""

    code = models.CharField(max_length=CLUB_CODE_LENGTH, unique=True, default=new_club_code)
    name = models.CharField(max_length=NAME_LENGTH)
    time_zone = models.CharField(max_length=64, default="UTC")
    invite = models.CharField(max_length=INVITE_LENGTH, default=new_invite)
    public = models.BooleanField(default=False)
    created_at = models.BigIntegerField(default=now_ms)
    daily_game = models.CharField(max_length=32, blank=True)  # change it with `weeks.keeping.set_game`
    posted_day = models.DateField(null=True, blank=True)  # the last day on which its morning's post was due
    # The room that it was made from.
    room = models.ForeignKey(Room, models.SET_NULL, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        return f"/clubs/{self.code}"

    @property
    def invite_path(self) -> str:
        return f"{self.path}?invite={self.invite}"

    def day_of(self, moment: int) -> date:
        """The date on the club's clocks."""
        return datetime.fromtimestamp(moment // 1000, ZoneInfo(self.time_zone)).date()


class Role(models.TextChoices):
    """The most senior first."""

    OWNER = "owner"
    ORGANISER = "organiser"
    MEMBER = "member"
    REMOVED = "removed"  # the invite no longer lets them in


class Membership(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="club_memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.MEMBER)
    joined_at = models.BigIntegerField(default=now_ms)
    calendar_number = models.PositiveIntegerField(default=0)  # rises when they replace their calendar's address

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "player"], name="one_membership_per_club")]


class Season(models.Model):
    """It holds the club's events and weeks that start from `starts_at` and before `ends_at`."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=NAME_LENGTH)
    starts_at = models.BigIntegerField()
    ends_at = models.BigIntegerField()
    best_of = models.PositiveSmallIntegerField(null=True, blank=True)
    closed = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["ends_at"], condition=models.Q(closed=False), name="open_seasons")]

    def __str__(self) -> str:
        return self.name

    @property
    def first_day(self) -> date:
        return self.club.day_of(self.starts_at)

    @property
    def last_day(self) -> date:
        return self.club.day_of(self.ends_at - 1)


class SeasonPlace(models.Model):
    """A member's row in a closed season. It stays if they leave the club, and is hidden if they played no event."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="places")
    player = models.ForeignKey(Player, models.CASCADE, related_name="season_places")
    rank = models.PositiveSmallIntegerField()
    points = models.PositiveIntegerField()
    events = models.PositiveIntegerField()


class Week(models.Model):
    """Seven daily deals of one game. Change one only inside `locking.locked_club`."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="weeks", db_index=False)
    monday = models.DateField()
    game = models.CharField(max_length=32)
    starts_at = models.BigIntegerField()  # which decides its season
    due_at = models.BigIntegerField()  # when Sunday's deal closes
    closed = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "monday"], name="one_week_per_monday")]
        indexes = [models.Index(fields=["due_at"], condition=models.Q(closed=False), name="open_weeks")]

    @property
    def days(self) -> list[date]:
        return [self.monday + timedelta(number) for number in range(7)]

    @property
    def path(self) -> str:
        return f"{self.club.path}/week?day={self.monday}"


class WeekPlace(models.Model):
    """A member's row in a finished week. It stays when they leave the club, and is hidden if no day counts."""

    week = models.ForeignKey(Week, models.CASCADE, related_name="places")
    player = models.ForeignKey(Player, models.CASCADE, related_name="week_places")
    scores = models.JSONField()  # by day, from the daily boards. Ranks and points are computed from these.
    par_share = models.FloatField(null=True, blank=True)  # their winning times as a share of their par
    rank = models.PositiveSmallIntegerField()
    points = models.PositiveIntegerField()
    days = models.PositiveSmallIntegerField()
    season_points = models.PositiveSmallIntegerField()


class Webhook(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="webhooks")
    url = models.CharField(max_length=2000)  # a secret: whoever has it can post to the chat
    format = models.CharField(max_length=8)
    secret = models.CharField(max_length=40, default=new_webhook_secret)
    muted = models.JSONField(default=list)  # of `day`, `week`, `season` and `event`
    active = models.BooleanField(default=True)
    # A post is not an answer to a request, so these are kept from the request that added the webhook.
    language = models.CharField(max_length=20)
    origin = models.CharField(max_length=300)
    last_status = models.PositiveSmallIntegerField(null=True, blank=True)
    last_at = models.BigIntegerField(null=True, blank=True)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_chat(self) -> bool:
        return self.format != "json"


class Post(Delivery):
    """News that has yet to reach one webhook."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="posts")
    type = models.CharField(max_length=20)
    data = models.JSONField()
    created_at = models.BigIntegerField(default=now_ms)


class Format(models.TextChoices):
    LIVE = "live"
    WINDOW = "window"
    KNOCKOUT = "knockout"


class Event(models.Model):
    """Change one, its rounds, entrants or runs only inside `locking.locked_event`."""

    class Status(models.TextChoices):
        SCHEDULED = "scheduled"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    class Reason(models.TextChoices):
        ORGANISER = "organiser"
        NOBODY = "nobody"  # nobody entered, or nobody played
        OUTAGE = "outage"

    code = models.CharField(max_length=EVENT_CODE_LENGTH, unique=True, default=new_event_code)
    name = models.CharField(max_length=NAME_LENGTH)
    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="events")
    organiser = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="organised_events")

    game = models.CharField(max_length=32)
    format = models.CharField(max_length=8, choices=Format)
    starts_at = models.BigIntegerField()
    ends_at = models.BigIntegerField(null=True, blank=True)  # of a window
    deals = models.PositiveSmallIntegerField()
    break_s = models.PositiveSmallIntegerField()
    time_limit_s = models.PositiveSmallIntegerField()
    autoplay = models.BooleanField()
    undo = models.BooleanField()
    difficulty = models.CharField(max_length=8, blank=True)
    open_boards = models.BooleanField(default=False)
    repeat = models.CharField(max_length=6, blank=True)
    # The start and the end as the club's clocks show them. Later repeats follow these, so moving this event
    # alone, starting it early, or an hour that daylight saving skips does not move them.
    local_start = models.CharField(max_length=32, blank=True)
    local_end = models.CharField(max_length=32, blank=True)
    next = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="+")
    # What its repeats go back to, if this one was changed alone.
    usual_terms = models.JSONField(default=dict, blank=True)
    # For a repeat: the first event's code, and how many turns after it this one comes. They make its calendar id.
    series = models.CharField(max_length=EVENT_CODE_LENGTH, blank=True)
    turn = models.PositiveIntegerField(default=0)
    screen_key = models.CharField(max_length=INVITE_LENGTH, blank=True)  # opens its big screen to a stranger
    announced_start = models.BigIntegerField(null=True, blank=True)  # the start that the last `event.soon` post was for

    status = models.CharField(max_length=10, choices=Status, default=Status.SCHEDULED)
    reason = models.CharField(max_length=10, choices=Reason, blank=True)  # why it was cancelled
    round = models.PositiveSmallIntegerField(default=1)  # of a live event: the one in play, or the next
    version = models.PositiveIntegerField(default=1)
    created_at = models.BigIntegerField(default=now_ms)
    finished_at = models.BigIntegerField(null=True, blank=True)
    # When `live/clock.py` must next look at it. It stays in the past while a live deal is in play.
    due_at = models.BigIntegerField(null=True, blank=True, db_index=True)

    def __str__(self) -> str:
        return self.name

    @property
    def path(self) -> str:
        return f"/e/{self.code}"

    @property
    def is_over(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def is_window(self) -> bool:
        return self.format == Format.WINDOW

    @property
    def is_knockout(self) -> bool:
        return self.format == Format.KNOCKOUT

    @property
    def planned_deals(self) -> int | None:
        """A knockout takes as many as it needs."""
        return None if self.is_knockout else self.deals

    def has_deal(self, number: int) -> bool:
        return self.is_knockout or number <= self.deals


UNFINISHED = (Event.Status.SCHEDULED, Event.Status.RUNNING)


class Round(models.Model):
    """One of an event's deals. The cards are drawn when the first player asks for them."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        CLOSING = "closing"  # time has been called, and the last runs are being stored
        CLOSED = "closed"

    event = models.ForeignKey(Event, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    deal = models.ForeignKey(Deal, models.PROTECT, null=True, blank=True, related_name="+")
    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    starts_at = models.BigIntegerField(null=True, blank=True)  # unknown until the deal before it has closed
    gives_up_at = models.BigIntegerField(null=True, blank=True)  # set while all who are still racing seem to be gone

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="one_round_per_number")]

    @property
    def races(self) -> models.QuerySet[Race]:
        return Race.objects.filter(event_run__round=self)


class Entrant(models.Model):
    IS_IN = models.Q(left=False, struck=False)

    event = models.ForeignKey(Event, models.CASCADE, related_name="entrants", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="event_entries")
    first_round = models.PositiveSmallIntegerField(default=1)
    left = models.BooleanField(default=False)  # set only for someone who had played; otherwise their row is deleted
    struck = models.BooleanField(default=False)
    out_after = models.PositiveSmallIntegerField(null=True, blank=True)  # the deal that knocked them out
    reminded_of = models.BigIntegerField(null=True, blank=True)  # the start that their last reminder was for
    entered_at = models.BigIntegerField(default=now_ms)  # 0 if they were carried over from the previous repeat
    missed = models.PositiveSmallIntegerField(default=0)  # how many repeats in a row they had missed before this one

    # A copy of a finished event's table, for seasons and trophies: see `tables.file_results`.
    season_points = models.PositiveSmallIntegerField(default=0)
    medal = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "player"], name="one_entry_per_event")]


class Run(models.Model):
    """An entrant's race on one deal."""

    race = models.OneToOneField(Race, models.CASCADE, primary_key=True, related_name="event_run")
    round = models.ForeignKey(Round, models.CASCADE, related_name="runs", db_index=False)
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="runs")
    struck = models.BooleanField(default=False)
    abandoned = models.BooleanField(default=False)  # they left the event without moving a card

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "entrant"], name="one_run_per_deal")]
