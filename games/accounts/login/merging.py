"""Moving a guest's history into the account that they have logged in to. Every step is safe to repeat."""

import contextlib

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from games.clubs import upkeep as clubs
from games.common.errors import Refused
from games.followups.tasks import task
from games.matches import upkeep as matches
from games.players.blocks import drop_blocks_that_would_repeat
from games.players.models import Player
from games.players.references import references_to_players
from games.players.services import rename_player
from games.races.models import UNFINISHED, Entry, Member, Room, Sighting, Status
from games.races.rooms.seating import leave_race
from games.races.storage import bulk
from games.races.storage.locking import lock_race
from games.standings.filing import in_turns, refile
from games.standings.models import Finish

_ROWS_AT_ONCE = 500
# Every other column that points at the guest is simply changed to point at the owner.
NOT_SIMPLY_MOVED = {
    *("players.Player.ghost_of", "players.Player.merged_into", "players.Token.player"),
    *("races.Entry.player", "races.Entry.played_as", "races.Sighting.player"),
    *("standings.Finish.player", "standings.Finish.rated_as", "standings.Record.player"),
    *("standings.Rivalry.player", "standings.Rivalry.rival"),
    *("clubs.Membership.player", "clubs.Entrant.player", "clubs.SeasonPlace.player", "clubs.WeekPlace.player"),
}


def merge_guest(guest: Player, owner: Player) -> None:
    """The guest's row stays, and points to the owner. It keeps its ghost, and its seat in any race that both were in.

    Where the owner has a rating, the guest keeps its own. Otherwise anyone could race as a new guest each time, and log
    in only after a win.
    """
    _merge.run(guest.pk, owner.pk)


@task("merge_guest")
def _merge(guest_id: int, owner_id: int) -> None:
    guest, owner = Player.objects.get(pk=guest_id), Player.objects.get(pk=owner_id)
    # A token that someone left on a shared computer's guest must not become a key to the account.
    guest.tokens.all().delete()
    guest.subscriptions.all().delete()  # the guest's other browsers must not get the account's pushes
    guest.device_links.all().delete()
    matches.end_shared_matches(guest, owner)
    clubs.merge(guest, owner)
    _merge_sightings(guest, owner)
    _revise_waiting_seats(guest, owner)
    for race_id in list(guest.entries.filter(race__status__in=UNFINISHED).values_list("race_id", flat=True)):
        _take_over_seat(race_id, guest, owner)
    for batch in in_turns(list(_apart(guest, owner).values_list("pk", flat=True)), _ROWS_AT_ONCE):
        bulk.give_runs(batch, guest, owner)
    with transaction.atomic():
        _bring_ratings(guest, owner)
        _merge_memberships(guest, owner)
        drop_blocks_that_would_repeat(guest, owner)
        for field in references_to_players():
            if str(field) not in NOT_SIMPLY_MOVED:
                field.model._base_manager.filter(**{field.name: guest}).update(**{field.name: owner})
        Player.objects.filter(Q(pk=guest.pk) | Q(merged_into=guest)).update(merged_into=owner)
        rename_player(owner, owner.name)
    # What has changed is read from the rows, since an earlier try may have done part of the work.
    no_longer_first = Q(player=owner, first_sight=False, finish__first_sight=True)
    changed = Entry.objects.filter(
        Q(player=guest) | Q(played_as=guest) | Q(finish__rated_as=guest) | Q(finish__player=guest) | no_longer_first
    )
    refile(set(changed.values_list("race_id", flat=True)), [guest.pk, owner.pk])
    clubs.follow_merge(guest, owner)


def _apart(player: Player, other: Player) -> QuerySet[Entry]:
    """The player's seats in races that the other was not in."""
    return player.entries.exclude(Exists(Entry.objects.filter(race=OuterRef("race"), player=other)))


def _merge_sightings(guest: Player, owner: Player) -> None:
    """If both had met a deal, the later of their runs on it is no longer a first sight."""
    for first, second in ((guest, owner), (owner, guest)):
        for race_id in list(runs_no_longer_first(first, second).values_list("race_id", flat=True)):
            with lock_race(race_id) as locked:
                if entry := locked.entry_of(second.pk):
                    entry.first_sight = False
    known = Sighting.objects.filter(player=owner, deal=OuterRef("deal"))
    Sighting.objects.filter(~Exists(known), player=guest).update(player=owner)


def _revise_waiting_seats(guest: Player, owner: Player) -> None:
    """A waiting seat stops being a first sight if the other of the two has met its deal."""
    met = Sighting.objects.filter(player=owner).values("deal")
    seats = Entry.objects.filter(player__in=(guest, owner), first_sight=True, race__deal__in=met)
    waiting = seats.filter(race__status__in=(Status.WAITING, Status.COUNTDOWN))
    for race_id, player_id in list(waiting.values_list("race_id", "player_id")):
        with lock_race(race_id) as locked:
            if not locked.race.dealt and (entry := locked.entry_of(player_id)):
                entry.first_sight = False


def _merge_memberships(guest: Player, owner: Player) -> None:
    """If both were in a room, keep the owner's membership, unless the guest was removed or is the only one still in."""
    # A host who removed this guest from their own room must not lose the room by it.
    removed_from = guest.memberships.filter(status=Member.Status.REMOVED).exclude(room__owner=owner).values("room")
    owner.memberships.filter(room__in=removed_from).delete()
    still_in = guest.memberships.filter(status=Member.Status.IN).values("room")
    owner.memberships.filter(room__in=still_in, status__in=(Member.Status.OUT, Member.Status.LEFT)).delete()
    guest.memberships.filter(room__in=owner.memberships.values("room")).delete()


def _take_over_seat(race_id: int, guest: Player, owner: Player) -> None:
    with lock_race(race_id) as locked:
        entry, seated_twice = locked.entry_of(guest.pk), locked.entry_of(owner.pk) is not None
        if entry is not None and not seated_twice:
            entry.player, entry.played_as = owner, guest if locked.race.dealt else None
        if locked.race.host_id == guest.pk:
            locked.race.host_id = owner.pk
    if seated_twice:
        Room.objects.filter(races=race_id, owner=guest).update(owner=owner)
        with contextlib.suppress(Refused):  # once it has started, the seat stays until time is up
            leave_race(race_id, guest)


def _bring_ratings(guest: Player, owner: Player) -> None:
    """In games where the owner has no rating, they take the guest's. Signing up as that guest would give the same."""
    bulk.give_ratings(guest, games_rated_for(guest) - games_rated_for(owner))


def games_rated_for(player: Player) -> set[str]:
    return set(Finish.objects.filter(rated_as=player, rated=True).values_list("game", flat=True).distinct())


def runs_no_longer_first(first: Player, second: Player) -> QuerySet[Entry]:
    """The runs of `second` that count as first sights, although `first` had met their deals earlier."""
    earlier = Sighting.objects.filter(player=first, deal=OuterRef("deal"), pk__lt=OuterRef("pk"))
    repeats = Sighting.objects.filter(Exists(earlier), player=second).values("deal")
    # In a race that both sat in, the cards were new to both: a merge must not unrate it for the others.
    return _apart(second, first).filter(first_sight=True, race__deal__in=repeats)
