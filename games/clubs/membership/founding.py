"""A club's beginning from a room, and its end."""

import contextlib

from django.utils.translation import gettext as _

from games.clubs import access
from games.clubs.events import rounds
from games.clubs.locking import locked_club, locked_event
from games.clubs.membership.members import create_club, join
from games.clubs.models import Club, Event, new_club_code
from games.clubs.terms import NewClub
from games.common.errors import Refused
from games.followups.tasks import task
from games.notices.services import notify
from games.players.models import Player
from games.races.models import Member, Race, Room
from games.races.storage.locking import one_at_a_time


def club_from_room(race: Race, player: Player, terms: NewClub) -> Club:
    """Its daily is the room's game. A room has one club, so whoever asks after that joins it."""
    people = race.room.members.exclude(status=Member.Status.REMOVED).filter(player__kind=Player.Kind.HUMAN)
    if not (race.allows.room and people.filter(player=player).exists()):
        raise Refused("not_seated", _("Only someone who has played in this room can make it a club."), 403)
    with one_at_a_time(player):
        Room.objects.select_for_update(no_key=True).get(pk=race.room_id)  # two people may ask at once
        clubs = Club.objects.filter(room=race.room_id)
        if club := (access.clubs_of(player) & clubs).first() or clubs.first():
            if not access.is_invited(club, player):
                raise Refused("not_member", _("This room has a club already. Ask its owner for an invite."), 403)
            join(club.pk, player, club.invite)
            return club
        if "daily_game" not in terms.model_fields_set:
            terms.daily_game = race.room.latest_race.game
        club = create_club(player, terms, room_id=race.room_id)
        for player_id in people.filter(player__deleted=False).values_list("player", flat=True):
            notify(player_id, "club_invite", club.invite_path, player.pk, club=club.name)
    return club


def delete_club(club_id: int, owner: Player) -> None:
    """The club is hidden at once, and its rows are deleted afterwards. Its members keep their own runs."""
    with _erase.after(club_id), locked_club(club_id) as club:
        access.require_owner(club, owner)
        club.memberships.all().delete()
        club.webhooks.all().delete()
        club.weeks.filter(closed=False).delete()
        Club.objects.filter(pk=club.pk).update(code=new_club_code(), public=False, daily_game="", room=None)


@task("erase_club")
def _erase(club_id: int) -> None:
    """An event at a time, so that a long past does not hold up other people's moves."""
    while earliest := Event.objects.filter(club=club_id).order_by("pk").first():
        # Another process takes over a task that is slow, and may delete the event first.
        with contextlib.suppress(Refused), locked_event(earliest.pk) as event:
            if not event.is_over:
                rounds.call_off_for_good(event)
            earliest.delete()
    Club.objects.filter(pk=club_id).delete()
