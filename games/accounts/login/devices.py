"""Continuing as the same player in another browser, with no password."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.accounts.backends import log_in_as
from games.accounts.login.guest_offer import has_history, may_add
from games.accounts.login.merging import merge_guest
from games.accounts.models import DeviceLink
from games.clock import now_ms
from games.common import limits
from games.common.errors import Refused
from games.notices.push.subscriptions import end_with_login
from games.players.identity import bearer_token, become_guest, current_player
from games.players.models import Player
from games.races.codes import new_code, normalize_code

LASTS_MS = 10 * 60_000
CODE_LENGTH = 12
GUESSES = limits.Limit(20, 600, gettext_lazy("Too many wrong codes from your network."))


def issue_link(request: HttpRequest, player: Player) -> tuple[str, int]:
    """The code, and when it expires. It replaces any earlier one of the player's."""
    _require_browser(request)
    code, expires_at = new_code(CODE_LENGTH), now_ms() + LASTS_MS
    with transaction.atomic():
        (player.device_links.all() | DeviceLink.objects.filter(expires_at__lt=now_ms())).delete()
        DeviceLink.objects.create(player=player, digest=_digest(code), expires_at=expires_at)
    return code, expires_at


def owner_of(request: HttpRequest, code: str) -> Player:
    """Whom a code stands for. Asking does not use it up."""
    link = _links(code).select_related("player__user").first()
    GUESSES.spend(limits.address_of(request), cost=int(link is None))
    if link is None or not link.player.listed or (link.player.user and not link.player.user.is_active):
        raise _spent()
    return link.player


def use_link(request: HttpRequest, code: str, add_guest: bool | None) -> Player:
    """If this browser has a guest of its own who has played, `add_guest` must say what becomes of them."""
    _require_browser(request)
    owner, own = owner_of(request, code), current_player(request)
    if own == owner:
        return owner
    if own is not None and own.user_id:
        raise Refused("logged_in", _("This browser is logged in as someone else. Log out first."))
    has_played = own is not None and has_history(own)
    if has_played and add_guest is None:
        message = _("This browser has played as %(name)s. Say whether to add that history, with `add_guest`.")
        raise Refused("own_guest", message % {"name": own})
    if not _links(code).delete()[0]:
        raise _spent()
    if own is not None and (add_guest or not has_played) and may_add(own, owner):
        merge_guest(own, owner)
    end_with_login(request)
    if owner.user:
        log_in_as(request, owner.user)
    else:
        become_guest(request, owner)
    return owner


def _links(code: str) -> QuerySet[DeviceLink]:
    return DeviceLink.objects.filter(digest=_digest(normalize_code(code.rpartition("#")[2])), expires_at__gt=now_ms())


def _digest(code: str) -> str:
    return salted_hmac("device link", code, algorithm="sha256").hexdigest()


def _require_browser(request: HttpRequest) -> None:
    # Otherwise a token, which can be revoked, could be turned into a login, which cannot.
    if bearer_token(request) is not None:
        raise Refused("browser_only", _("A device link is made and used by a browser, and not with a token."), 403)


def _spent() -> Refused:
    return Refused("not_found", _("This code is wrong, used, or over ten minutes old. Make a new one."), 404)
