"""On a site for members only, every player is a member, since nobody becomes a player without an invitation."""

from django.conf import settings
from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.players.identity import refuse_if_banned
from games.players.models import Player


def require_member(player: Player | None) -> None:
    if not settings.MEMBERS_ONLY:
        return
    if player is None:
        raise members_only()
    refuse_if_banned(player)


def members_only() -> Refused:
    return Refused("members_only", _("This site is for its members. Ask its host for an invitation."), 403)
