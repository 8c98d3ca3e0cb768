from django.db import models

from games.clock import now_ms
from games.outbound.deliveries import Delivery
from games.players.models import Player


class Kind(models.TextChoices):
    YOUR_TURN = "your_turn"
    INVITED = "invited"
    BEATEN = "beaten"
    RATED = "rated"
    EVENT_SOON = "event_soon"
    EVENT_RESULT = "event_result"
    MODERATION = "moderation"
    CLUB = "club"


class Notice(models.Model):
    """Something that happened. Its words are made when it is read, so they follow renames and the reader's language."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="notices", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)
    wording = models.CharField(max_length=20)  # a key of `wording.WORDINGS`
    actor = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")  # who did it
    details = models.JSONField(default=dict)
    path = models.CharField(max_length=100)  # of the page that shows it
    created_at = models.BigIntegerField(default=now_ms)
    read = models.BooleanField(default=False)
    pushed = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["player", "-id"], name="notices_of_player"),
            models.Index(fields=["player", "path"], condition=models.Q(read=False), name="unread_notices"),
            models.Index(fields=["player", "created_at"], condition=models.Q(pushed=True), name="pushed_notices"),
        ]


class Mute(models.Model):
    """The player wants no pushes of this kind."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="mutes")
    kind = models.CharField(max_length=12, choices=Kind)


class Subscription(models.Model):
    """A browser that takes pushes."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="subscriptions")
    endpoint = models.CharField(max_length=2000, unique=True)
    p256dh = models.CharField(max_length=100)
    auth = models.CharField(max_length=40)
    # A push is not an answer to a request, so these are kept from the request that subscribed.
    language = models.CharField(max_length=20)
    origin = models.CharField(max_length=300)
    created_at = models.BigIntegerField(default=now_ms)


class Push(Delivery):
    """A notice that has yet to reach one browser."""

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="+")
    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="+")


class PushKey(models.Model):
    """One row: the site's VAPID key. A new one would end every subscription, so it is kept where backups find it."""

    private_pem = models.TextField()
