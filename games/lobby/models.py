from django.db import models

from games.players.models import Player
from games.races.models import Race


class Seek(models.Model):
    """Someone who pressed "Race now" and is waiting in a race of their own."""

    race = models.OneToOneField(Race, models.CASCADE, primary_key=True, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    rating = models.FloatField()
    seen_at = models.BigIntegerField(db_index=True)  # when they last asked
