"""How much a club or an event may hold. docs/clubs.md states these."""

from django.utils.translation import gettext as _

from games.clock import DAY_MS
from games.common.errors import Refused
from games.players.names import refuse_forbidden_words, visible

NAME_LENGTH = 60
MEMBERS = 1000
CLUBS_PER_PLAYER = 30
SEASONS = 200
ENTRANTS = 500
COMING_EVENTS = 50  # for a club, or for one organiser outside clubs
DEALS = 20
WEBHOOKS = 5
FURTHEST_MS = 730 * DAY_MS
LONGEST_WINDOW_MS = 92 * DAY_MS


def title(text: str) -> str:
    """The name that a club, a season or an event gets by typing this, if it may have it."""
    name = visible(text)
    if not name:
        raise Refused("name_empty", _("A name needs at least one visible character."), 422)
    if len(name) > NAME_LENGTH:
        raise Refused("name_too_long", _("A name can have at most %(count)d characters.") % {"count": NAME_LENGTH}, 422)
    refuse_forbidden_words(name)
    return name
