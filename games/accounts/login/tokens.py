"""The API tokens that a player makes for themselves."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from games.accounts.models import DeviceLink
from games.common.errors import Refused
from games.notices.models import Subscription
from games.players.identity import refuse_if_banned
from games.players.models import Player, Token
from games.players.names import clean_name
from games.players.services import issue_token

MAX_TOKENS = 20


def make_token(player: Player, label: str) -> str:
    refuse_if_banned(player)
    if player.tokens.count() >= MAX_TOKENS:
        message = _("You can have at most %(count)d tokens. Revoke one first.") % {"count": MAX_TOKENS}
        raise Refused("too_many_tokens", message)
    return issue_token(player, clean_name(label))


def revoke_token(player: Player, token_id: int) -> None:
    if not player.tokens.filter(pk=token_id).delete()[0]:
        raise Refused("not_found", _("You have no such token."), 404)


class RevokeWithPassword:
    """Revokes the ways in that someone who knew the old password may have made.

    It is a password validator only because Django tells those of every change of password.
    """

    def password_changed(self, password: str, user: User | None = None) -> None:
        for model in (Token, DeviceLink, Subscription):
            model.objects.filter(player__user=user, player__user__isnull=False).delete()

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return _("A new password also revokes the account’s API tokens.")
