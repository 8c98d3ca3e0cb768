"""Updates clubs and events when a player is merged, deleted or banned, a race is voided, or the site is pruned."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q

from games.clubs import access
from games.clubs.events import entering
from games.clubs.events.organising import refile
from games.clubs.locking import locked_club, locked_event
from games.clubs.membership import members
from games.clubs.models import UNFINISHED, Club, Entrant, Event, Role, Run
from games.clubs.weeks import keeping
from games.followups.tasks import task
from games.players.models import Player
from games.races.models import DEALT, Entry, Race, Status


def merge(guest: Player, owner: Player) -> None:
    """Move a guest's clubs and events to their account.

    If the account had been removed from a club, it stays out. If the guest had been, the account is removed too, unless
    it was already a member.
    """
    for club_id in list(guest.club_memberships.values_list("club", flat=True)):
        with locked_club(club_id) as club:
            both = club.memberships.filter(player__in=[guest, owner])
            role = min(both.values_list("role", flat=True), key=Role.values.index)
            if access.role_in(club.pk, owner) == Role.REMOVED and role not in access.ORGANISING:
                role = Role.REMOVED
                members.leave_events(club, guest)
            both.exclude(pk=both.earliest("pk").pk).delete()
            both.update(player=owner, role=role)
    for event_id in list(guest.event_entries.values_list("event", flat=True)):
        with locked_event(event_id) as event:
            _merge_entrants(event, guest, owner)
    guest.season_places.filter(season__in=owner.season_places.values("season")).delete()
    guest.season_places.update(player=owner)
    guest.week_places.exclude(week__in=owner.week_places.values("week")).update(player=owner)


def follow_merge(guest: Player, owner: Player) -> None:
    """Call once the guest's runs have moved, and the boards have been updated."""
    keeping.follow_players([guest.pk, owner.pk])
    runs = Run.objects.filter(Q(race__entries__player=guest) | Q(race__entries__finish__rated_as=guest))
    refile([*runs.values_list("round__event", flat=True), *guest.event_entries.values_list("event", flat=True)])


def _merge_entrants(event: Event, guest: Player, owner: Player) -> None:
    """Keep whichever of the two entries has played. If both have, keep the account's."""
    theirs, own = (event.entrants.filter(player=each).first() for each in (guest, owner))
    if theirs is None:
        return
    if own is not None:
        has_played = [each.runs.filter(race__status__in=DEALT).exists() for each in (theirs, own)]
        kept, spare = (theirs, own) if has_played == [True, False] else (own, theirs)
        left = kept.left and (spare.left or spare.struck)
        Entrant.objects.filter(pk=kept.pk).update(struck=kept.struck or own.struck, left=left)
        spare.struck = False
        spare.save(update_fields=["struck"])
        entering.withdraw(spare)
        if kept is own:
            return
    Entrant.objects.filter(pk=theirs.pk).update(player=owner)


def follow_ban(player: Player) -> None:
    if player.banned:
        _leave_events(player)
    for club_id in list(player.club_memberships.values_list("club", flat=True)):
        with locked_club(club_id) as club:
            members.keep_owned(club)
    refile(player.event_entries.values_list("event", flat=True))


def forget(player: Player) -> None:
    """Take a deleted player out of their clubs.

    Their runs stay, with no name, so that their rivals keep their points.
    """
    _leave_events(player)
    for club_id in list(player.club_memberships.values_list("club", flat=True)):
        with locked_club(club_id) as club:
            members.part_with(club, player)
    player.organised_events.update(organiser=None)


def follow_races(race_ids: Collection[int]) -> None:
    """Call once the boards have been updated."""
    dailies = Entry.objects.filter(race__in=race_ids, race__deal__daily__isnull=False)
    keeping.follow_players(list(dailies.values_list("player", flat=True)))
    refile(Run.objects.filter(race__in=race_ids).values_list("round__event", flat=True))


def follow_amendment(race: Race) -> None:
    """Waits for the commit, since nothing that holds a race's lock may take an event's."""
    if race.allows.event:
        _follow_amended_run.on_commit(race.pk)


@task("follow_amended_run")
def _follow_amended_run(race_id: int) -> None:
    follow_races([race_id])


def prune(before: int) -> None:
    """Delete events that were called off unplayed, and clubs with neither members nor a past."""
    played = Run.objects.filter(round__event=OuterRef("pk")).exclude(race__status=Status.CANCELLED)
    unplayed = Event.objects.filter(~Exists(played), status=Event.Status.CANCELLED, finished_at__lt=before)
    unplayed = unplayed.filter(Q(club=None) | Q(starts_at__lt=before))  # a club lists it as called off until then
    for event_id, next_id in list(unplayed.exclude(next=None).order_by("pk").values_list("pk", "next")):
        Event.objects.filter(next=event_id).update(next=next_id)  # so that a series stays joined up
    unplayed.delete()
    Club.objects.filter(events=None).exclude(memberships__role__in=access.INSIDE).delete()


def _leave_events(player: Player) -> None:
    for event_id in list(player.event_entries.filter(event__status__in=UNFINISHED).values_list("event", flat=True)):
        entering.leave(event_id, player)
