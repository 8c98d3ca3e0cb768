"""What the host can do. Ratings and boards follow each of these."""

import contextlib
from collections.abc import Collection

from games.clubs import upkeep as clubs
from games.errors import Refused
from games.players.models import Player
from games.players.names import random_name
from games.players.services import rename_player
from games.races.lifecycle import resign
from games.races.locking import locked
from games.races.log import read_log
from games.races.models import UNFINISHED, Entry, Room
from games.races.seating import leave_race
from games.standings.filing import refile
from games.standings.models import Finish, Flag
from games.standings.pace import pace_of


def set_banned(player: Player, banned: bool) -> None:
    """A banned player leaves the boards, and their races count as if they had not been there."""
    player.banned = banned
    player.save(update_fields=["banned"])
    clubs.follow_ban(player)
    if banned:
        withdraw_from_races(player)
    shared = Finish.objects.filter(race__entries__player=player).exclude(player=player)
    refile(set(shared.values_list("race_id", flat=True)), [player.pk])


def set_voided(race_ids: Collection[int], voided: bool) -> None:
    for race_id in race_ids:
        with locked(race_id) as table:
            table.race.voided = voided
    refile(race_ids)
    clubs.follow_races(race_ids)


def review_flags(entry_ids: Collection[int], review: Flag.Review) -> None:
    Flag.objects.filter(pk__in=entry_ids).update(review=review)
    refile(set(Entry.objects.filter(pk__in=entry_ids).values_list("race_id", flat=True)))


def reject_runs(entry_ids: Collection[int]) -> None:
    """Flag runs that the site itself found nothing wrong with, as rejected. They are cleared like any other."""
    flags = []
    for entry_id in entry_ids:
        pace = pace_of(read_log(entry_id))
        flags.append(Flag(entry_id=entry_id, mean_ms=pace.mean_ms, median_ms=pace.median_ms))
    if flags:
        Flag.objects.bulk_create(flags, ignore_conflicts=True)
        review_flags(entry_ids, Flag.Review.REJECTED)


def replace_name(player: Player) -> None:
    player.name = random_name()
    rename_player(player, player.name)


def withdraw_from_races(player: Player) -> None:
    """So that nobody waits for a player who is gone."""
    seats = Entry.objects.filter(player=player, result="", race__status__in=UNFINISHED)
    for race_id in list(seats.values_list("race_id", flat=True)):
        try:
            leave_race(race_id, player)
        except Refused:
            with contextlib.suppress(Refused):  # a seat in a countdown resigns as the cards are shown
                resign(race_id, player.pk)
    Room.objects.filter(owner=player).update(owner=None)  # whoever sits down next takes it over
