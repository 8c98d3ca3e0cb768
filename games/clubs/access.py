"""Who may see and who may run a club or an event. A deal's own secrets are decided in `races`."""

import secrets

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.clubs.models import Club, Event, Membership, Role
from games.common.errors import Refused
from games.players.models import Player
from games.races.models import Race, Status

INSIDE = (Role.OWNER, Role.ORGANISER, Role.MEMBER)
ORGANISING = (Role.OWNER, Role.ORGANISER)


def members(club_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(club=club_id, role__in=INSIDE, player__banned=False)


def clubs_of(player: Player | None) -> QuerySet[Club]:
    if not player or player.banned:
        return Club.objects.none()
    return Club.objects.filter(memberships__player=player, memberships__role__in=INSIDE).order_by("name", "pk")


def role_in(club_id: int | None, player: Player | None) -> str | None:
    """None for a banned player, whose membership is kept for when the ban is lifted."""
    if club_id is None or player is None or player.banned:
        return None
    return Membership.objects.filter(club=club_id, player=player).values_list("role", flat=True).first()


def is_member(club_id: int | None, player: Player | None) -> bool:
    return role_in(club_id, player) in INSIDE


def is_open_to_all(club: Club | None) -> bool:
    """An event with no club is open to whoever has its link."""
    return club is None or club.public


def may_see(club: Club | None, player: Player | None) -> bool:
    return club is None or is_open_to_all(club) or is_member(club.pk, player)


def is_invited(club: Club, player: Player) -> bool:
    """Whether the player is in the club, or was sent the invite that it has now."""
    return is_member(club.pk, player) or player.notices.filter(path=club.invite_path).exists()


def opens_screen(event: Event, key: str) -> bool:
    """Whether this is the key of the link that an organiser made for a TV."""
    return bool(event.screen_key) and secrets.compare_digest(key.encode(), event.screen_key.encode())


def run_refusal(race: Race, viewer: Player | None, key: str) -> Refused | None:
    """Why the viewer may not see a run in an event. In a private club, only its members and the run's player may.

    If the round was played again on new cards, only the player may. A big screen's `key` opens a run with open boards
    while it is being played.
    """
    if not race.allows.event or (viewer and race.entries.filter(player=viewer).exists()):
        return None
    event = Event.objects.filter(rounds__runs=race.pk).select_related("club").first()
    if event and race.open_boards and race.status == Status.RUNNING and opens_screen(event, key):
        return None
    return None if event and may_see(event.club, viewer) else not_a_member()


def may_enter(event: Event, player: Player | None) -> bool:
    return event.club_id is None or is_member(event.club_id, player)


def organises(event: Event, player: Player | None) -> bool:
    if event.club_id:
        return role_in(event.club_id, player) in ORGANISING
    return player is not None and player.pk == event.organiser_id


def require_sight(club: Club | None, player: Player | None) -> None:
    if not may_see(club, player):
        raise not_a_member()


def require_entry(event: Event, player: Player | None) -> None:
    if not may_enter(event, player):
        raise not_a_member()


def require_organiser(of: Club | Event, player: Player | None) -> None:
    if not (organises(of, player) if isinstance(of, Event) else role_in(of.pk, player) in ORGANISING):
        raise Refused("not_organiser", _("Only an organiser can do that."), 403)


def require_owner(club: Club, player: Player) -> None:
    if role_in(club.pk, player) != Role.OWNER:
        raise Refused("not_owner", _("Only the club’s owner can do that."), 403)


def not_a_member() -> Refused:
    return Refused("not_member", _("This is for the club’s members. Ask an organiser for an invite."), 403)
