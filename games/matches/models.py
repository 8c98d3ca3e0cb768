from django.db import models

from games.clock import now_ms
from games.deals.models import Deal
from games.players.models import Player
from games.races.codes import new_code
from games.races.models import Race

MATCH_CODE_LENGTH = 11


def new_match_code() -> str:
    return new_code(MATCH_CODE_LENGTH)


class Match(models.Model):
    """Two people who play the same deals, each when they are free. Change one only inside `playing.locked_match`."""

    # One that grew out of a room has that room's code, so the link that was sent still works.
    code = models.CharField(max_length=MATCH_CODE_LENGTH, unique=True, default=new_match_code)
    game = models.CharField(max_length=32)
    handicap = models.BooleanField(default=False)
    starter = models.ForeignKey(Player, models.CASCADE, related_name="started_matches")
    joiner = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="joined_matches")
    invited = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")  # only they may join
    created_at = models.BigIntegerField(default=now_ms)
    active_at = models.BigIntegerField(default=now_ms)
    ended_at = models.BigIntegerField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "matches"

    @property
    def path(self) -> str:
        return f"/m/{self.code}"

    @property
    def player_ids(self) -> list[int]:
        return [self.starter_id, *filter(None, [self.joiner_id])]

    def is_played_by(self, player: Player | None) -> bool:
        return player is not None and player.pk in self.player_ids

    def rival_of(self, player_id: int | None) -> int | None:
        return self.joiner_id if player_id == self.starter_id else self.starter_id


class Duel(models.Model):
    """A secret deal that two people play, usually at different times. The deal is sealed until both have finished.

    Each has a race of their own. The one that finishes second has the other's ghost in it, and so holds the result.
    """

    match = models.ForeignKey(Match, models.CASCADE, null=True, blank=True, related_name="duels")  # None: "Race now"
    deal = models.ForeignKey(Deal, models.PROTECT, related_name="+")
    live = models.BooleanField(default=False)  # they play it together, in one race
    # The race that finished first.
    first_race = models.OneToOneField(Race, models.SET_NULL, null=True, blank=True, related_name="+")
    deciding_race = models.OneToOneField(Race, models.SET_NULL, null=True, blank=True, related_name="+")
    # Of "Race now": until when its first run waits for a second.
    waits_until = models.BigIntegerField(null=True, blank=True, db_index=True)


class Turn(models.Model):
    """A race that belongs to a duel. Its player is the race's host."""

    race = models.OneToOneField(Race, models.CASCADE, primary_key=True, related_name="turn")
    duel = models.ForeignKey(Duel, models.CASCADE, related_name="turns")
