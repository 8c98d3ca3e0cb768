"""A club's settings, and who is in it."""

import secrets
from typing import Any
from urllib.parse import parse_qs, urlsplit

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.clubs import access, limits
from games.clubs.events import entering, repeats, rounds
from games.clubs.locking import locked_club, locked_event
from games.clubs.models import UNFINISHED, Club, Membership, Role, new_invite
from games.clubs.terms import ClubChanges, NewClub
from games.clubs.weeks import keeping
from games.common.errors import Refused
from games.notices.services import note_seen
from games.players.models import Player
from games.races.codes import normalize_code
from games.races.storage.locking import one_at_a_time


def create_club(owner: Player, terms: NewClub, room_id: int | None = None) -> Club:
    with one_at_a_time(owner):
        _require_room_for(owner)
        club = Club.objects.create(room_id=room_id)
        _apply(club, terms.model_dump())
        Membership.objects.create(club=club, player=owner, role=Role.OWNER)
    return club


def _apply(club: Club, changes: dict[str, Any]) -> None:
    for name in changes.keys() - {"daily_game"}:
        setattr(club, name, limits.title(changes[name]) if name == "name" else changes[name])
    if "daily_game" in changes:
        keeping.set_game(club, changes["daily_game"] or "")
    club.save()


def change_club(club_id: int, organiser: Player, changes: ClubChanges) -> None:
    with locked_club(club_id) as club:
        access.require_organiser(club, organiser)
        zone = club.time_zone
        _apply(club, changes.model_dump(exclude_unset=True))
        for event_id in _coming_events(club):
            with locked_event(event_id) as event:  # the new version makes open sockets check their access again
                if club.time_zone != zone and event.starts_at > now_ms():
                    repeats.change_zone(event, zone, club.time_zone)


def replace_invite(club_id: int, organiser: Player) -> None:
    with locked_club(club_id) as club:
        access.require_organiser(club, organiser)
        club.invite = new_invite()
        club.save(update_fields=["invite"])


def replace_calendar(club_id: int, player: Player) -> None:
    if not access.members(club_id).filter(player=player).update(calendar_number=F("calendar_number") + 1):
        raise access.not_a_member()


def is_invite(club: Club, typed: str) -> bool:
    """Whether the text is the club's invite, or a link that carries it."""
    query = urlsplit("?" + typed.strip().partition("?")[2]).query
    return secrets.compare_digest(
        normalize_code(parse_qs(query).get("invite", [typed])[0]).encode(), club.invite.encode()
    )


def join(club_id: int, player: Player, invite: str) -> None:
    with locked_club(club_id) as club:
        role = access.role_in(club.pk, player)
        if role in access.INSIDE:
            return
        if role == Role.REMOVED:
            raise Refused("removed", _("An organiser has removed you from this club."), 403)
        if not is_invite(club, invite):
            raise Refused("bad_invite", _("This invite is wrong or has been replaced. Ask for a new one."), 403)
        if (count := access.members(club.pk).count()) >= limits.MEMBERS:
            raise Refused("full", _("A club holds at most %(count)d members.") % {"count": limits.MEMBERS})
        _require_room_for(player)
        Membership.objects.create(club=club, player=player)
        note_seen(player, club.invite_path)
        if not count:  # its owner is banned, and had nobody to pass it to
            keep_owned(club)


def leave(club_id: int, player: Player) -> None:
    with locked_club(club_id) as club:
        role = access.role_in(club.pk, player)
        if role == Role.OWNER and access.members(club.pk).exclude(player=player).exists():
            raise Refused("owner", _("Hand the club on to another member before you leave."))
        if role in access.INSIDE:
            part_with(club, player)


def remove(club_id: int, organiser: Player, player_id: int, *, removed: bool = True) -> None:
    """Put a member out, or let one who was put out use the invite again."""
    with locked_club(club_id) as club:
        access.require_organiser(club, organiser)
        membership = _find(club.memberships.all(), player_id)
        if not removed:
            club.memberships.filter(pk=membership.pk, role=Role.REMOVED).delete()
            return
        if membership.role == Role.OWNER:
            raise Refused("not_removable", _("The club’s owner cannot be removed."), 403)
        if membership.role == Role.ORGANISER:
            access.require_owner(club, organiser)
        club.memberships.filter(pk=membership.pk).update(role=Role.REMOVED)
        leave_events(club, membership.player)


def set_role(club_id: int, owner: Player, player_id: int, role: str) -> None:
    """Making another member the owner hands the club on, and its last owner stays as an organiser."""
    with locked_club(club_id) as club:
        access.require_owner(club, owner)
        membership = _find(access.members(club.pk), player_id)
        if player_id == owner.pk and role != Role.OWNER:
            raise Refused("owner", _("Hand the club on to another member first."))
        if role == Role.OWNER:
            club.memberships.filter(role=Role.OWNER).update(role=Role.ORGANISER)
        club.memberships.filter(pk=membership.pk).update(role=role)


def part_with(club: Club, player: Player) -> None:
    """The caller holds the club's lock. A club that is left empty closes, and keeps its past events."""
    club.memberships.filter(player=player).delete()
    keep_owned(club)
    leave_events(club, player)
    if not club.memberships.filter(role__in=access.INSIDE).exists():
        club.webhooks.all().delete()
        _apply(club, {"invite": new_invite(), "daily_game": None})
        for event_id in _coming_events(club):
            with locked_event(event_id) as event:
                rounds.call_off_for_good(event)


def keep_owned(club: Club) -> None:
    """If its owner is gone or banned, the club goes to its longest-serving organiser, or else member."""
    members = access.members(club.pk).order_by("pk")
    if members.filter(role=Role.OWNER).exists():
        return
    if heir := members.filter(role=Role.ORGANISER).first() or members.first():
        club.memberships.filter(role=Role.OWNER).update(role=Role.MEMBER)
        club.memberships.filter(pk=heir.pk).update(role=Role.OWNER)


def _find(memberships: QuerySet[Membership], player_id: int) -> Membership:
    if membership := memberships.filter(player=player_id).first():
        return membership
    raise Refused("not_found", _("That player is not in this club."), 404)


def _require_room_for(player: Player) -> None:
    if access.clubs_of(player).count() >= limits.CLUBS_PER_PLAYER:
        message = _("You can be in at most %(count)d clubs. Leave one first.") % {"count": limits.CLUBS_PER_PLAYER}
        raise Refused("too_many_clubs", message)


def _coming_events(club: Club) -> list[int]:
    return list(club.events.filter(status__in=UNFINISHED).order_by("pk").values_list("pk", flat=True))


def leave_events(club: Club, player: Player) -> None:
    for event_id in _coming_events(club):
        entering.leave(event_id, player)
