"""The key in a member's own address for the club's calendar. It is signed, so nothing is stored."""

from django.core.signing import BadSignature, Signer
from django.utils.translation import gettext as _

from games.clubs import access
from games.clubs.models import Club, Membership
from games.common.errors import Refused


def _signer() -> Signer:
    return Signer(salt="club calendar", sep=".")


def key_of(membership: Membership) -> str:
    return _signer().sign(f"{membership.pk}-{membership.calendar_number}")


def club_of(key: str) -> Club:
    try:
        pk, number = _signer().unsign(key).split("-")
    except BadSignature:
        pk = number = "0"
    club = Club.objects.filter(memberships=int(pk)).first()
    if club is None or not access.members(club.pk).filter(pk=pk, calendar_number=number).exists():
        raise Refused("not_found", _("This calendar’s address has been replaced, or its member has left."), 404)
    return club
