from django.db import models

from games.clock import now_ms
from games.players.models import Player
from games.races.models import Entry
from games.rules import Position
from games.standings.skill import NEWCOMER


class Puzzle(models.Model):
    """A winnable position, with its proven moves. It is shipped (a "seed"), or from a player's game."""

    game = models.CharField(max_length=32)
    key = models.CharField(max_length=64, unique=True)
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, blank=True, related_name="puzzles")
    seq = models.PositiveIntegerField(null=True, blank=True)  # of the losing move
    autoplay = models.BooleanField(default=True)
    layout = models.JSONField()
    wins = models.JSONField()  # winning lines, their moves separated by spaces
    losses = models.JSONField()  # moves
    rating = models.FloatField(default=NEWCOMER.rating)
    deviation = models.FloatField(default=NEWCOMER.deviation)

    @property
    def position(self) -> Position:
        return Position.from_json(self.layout)


class Attempt(models.Model):
    """A puzzle set to a player. Their first decisive answer settles it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="puzzle_attempts")
    puzzle = models.ForeignKey(Puzzle, models.CASCADE, related_name="attempts")
    created_at = models.BigIntegerField(default=now_ms)
    solved = models.BooleanField(null=True, blank=True)
    # Only if rated: its number among the player's attempts at this game, their rating before, and their skill after.
    number = models.PositiveIntegerField(null=True, blank=True)
    before = models.FloatField(default=NEWCOMER.rating)
    rating = models.FloatField(default=NEWCOMER.rating)
    deviation = models.FloatField(default=NEWCOMER.deviation)
