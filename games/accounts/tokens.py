"""The API tokens that a player makes for themselves."""

from django.utils.translation import gettext as _

from games.errors import Refused
from games.players.identity import refuse_if_banned
from games.players.models import Player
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
