from django.db import models

from games.races.models import Race


class PostMortem(models.Model):
    """A finished race's study. It holds no names, so it outlives renames and deletions."""

    race = models.OneToOneField(Race, models.CASCADE, primary_key=True, related_name="post_mortem")
    study = models.JSONField(null=True, blank=True)
    claimed_until = models.BigIntegerField(default=0)  # some process is working on it until then
