"""What the host can do. Each of these also updates the ratings and boards."""

import contextlib
from collections.abc import Collection

from games.clubs import upkeep as clubs
from games.clubs.weeks import keeping as weeks
from games.common.errors import Refused
from games.followups.tasks import task
from games.matches import upkeep as matches
from games.notices.services import notify
from games.players.models import Player
from games.races.models import UNFINISHED, Entry, Review
from games.races.rooms.membership import give_up_rooms
from games.races.rooms.seating import leave_race
from games.races.running.lifecycle import resign
from games.races.storage.locking import lock_race
from games.races.storage.log import read_log
from games.standings.filing import refile
from games.standings.models import Finish, Flag
from games.standings.pace import pace_of

_ON_THE_RUN = {Flag.Review.PENDING: Review.HELD, Flag.Review.CLEARED: "", Flag.Review.REJECTED: Review.REJECTED}
_TOLD = {Flag.Review.CLEARED: "run_cleared", Flag.Review.REJECTED: "run_rejected"}


def set_banned(player: Player, banned: bool) -> None:
    """A banned player leaves the boards, and their races count as if they had not been there."""
    with _follow_ban.after(player.pk):
        player.banned = banned
        player.save(update_fields=["banned"])
        notify(player.pk, "banned" if banned else "unbanned", "/account")


@task("follow_ban")
def _follow_ban(player_id: int) -> None:
    player = Player.objects.get(pk=player_id)
    clubs.follow_ban(player)
    if player.banned:
        withdraw_from_races(player)
    shared = Finish.objects.filter(race__entries__player=player).exclude(player=player)
    by_ghost = Entry.objects.filter(original__player=player, race__against_person=True)
    against_ghosts = player.entries.filter(race__against_person=True)
    refile(
        {pk for rows in (shared, by_ghost, against_ghosts) for pk in rows.values_list("race_id", flat=True)},
        [player.pk],
    )
    weeks.follow_players([player.pk])


def set_voided(race_ids: Collection[int], voided: bool) -> None:
    for race_id in race_ids:
        with _follow_race.after(race_id), lock_race(race_id) as locked:
            for entry in locked.humans if voided and not locked.race.voided else ():
                notify(entry.player_id, "race_voided", f"/r/{locked.race.code}", game=locked.race.game)
            locked.race.voided = voided


def review_flags(entry_ids: Collection[int], review: Flag.Review) -> None:
    """A rejected run counts as if it had not been there, so the ratings that it moved go back."""
    for entry_id, race_id in list(Entry.objects.filter(flag__in=entry_ids).values_list("pk", "race_id")):
        with _follow_race.after(race_id), lock_race(race_id) as locked:
            Flag.objects.filter(pk=entry_id).update(review=review)
            entry = next(entry for entry in locked.entries if entry.pk == entry_id)
            if review in _TOLD and entry.review != _ON_THE_RUN[review]:
                notify(entry.player_id, _TOLD[review], f"/r/{locked.race.code}", game=locked.race.game)
            entry.review = _ON_THE_RUN[review]


@task("follow_race")
def _follow_race(race_id: int) -> None:
    refile([race_id])
    clubs.follow_races([race_id])


def reject_runs(entry_ids: Collection[int]) -> None:
    """Reject runs, giving a flag to those that have none, so that the host can clear them again like any other."""
    flags = [Flag(entry_id=entry_id, **pace_of(read_log(entry_id))._asdict()) for entry_id in entry_ids]
    if flags:
        Flag.objects.bulk_create(flags, ignore_conflicts=True)
        review_flags(entry_ids, Flag.Review.REJECTED)


def withdraw_from_races(player: Player) -> None:
    """Take a banned or deleted player out of their races, so that nobody waits for them."""
    matches.withdraw(player)
    seats = Entry.objects.filter(player=player, result="", race__status__in=UNFINISHED)
    for race_id in list(seats.values_list("race_id", flat=True)):
        try:
            leave_race(race_id, player)
        except Refused:
            with contextlib.suppress(Refused):  # a seat in a countdown resigns as the cards are shown
                resign(race_id, player.pk)
    give_up_rooms(player)
