"""What pages offer to choose from, and the games as the browser's board needs them."""

from functools import cache
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.coach.lessons import games_taught_with
from games.common.errors import Refused
from games.deals.bands import DIFFICULTIES
from games.players.names import BOT_NAMES
from games.races.kinds import MAX_SEATS
from games.rules import VARIANTS, UnknownGameError, Variant, face_up, get_variant
from games.rules.export import export_rules

PACES = {"relaxed": _("Relaxed"), "steady": _("Steady"), "fast": _("Fast"), "expert": _("Expert")}
TIME_LIMITS_IN_MINUTES = (2, 5, 10, 15, 30, 60, 120)

_SAMPLE_DEAL = 1


def choices() -> dict[str, Any]:
    return {
        "games": list(VARIANTS.values()),
        "difficulties": DIFFICULTIES.items(),
        "paces": PACES.items(),
        "time_limits": TIME_LIMITS_IN_MINUTES,
        "seat_counts": range(1, MAX_SEATS + 1),
        "series_lengths": range(2, 21),
    }


def game_names() -> dict[str, str]:
    return {key: gettext(variant.name) for key, variant in VARIANTS.items()}


def chosen_game(request: HttpRequest) -> Variant | None:
    """The one game that this browser has chosen. lib/choices.js writes the cookie."""
    return VARIANTS.get(request.COOKIES.get("game", ""))


def game_or_404(request: HttpRequest, key: str = "") -> Variant:
    """The game that an address names, or else the chosen one, or else the first."""
    try:
        return get_variant(key) if key else chosen_game(request) or next(iter(VARIANTS.values()))
    except UnknownGameError as error:
        raise Refused("not_found", gettext("There is no such game."), 404) from error


def board_data(variant: Variant) -> dict[str, Any]:
    """The rules, and a sample deal that shows the table's shape."""
    return {
        "rules": export_rules(variant, gettext),
        "sample": face_up(variant.deal(_SAMPLE_DEAL)).to_json(),
        "base_varies": _base_varies(variant),
        "names": game_names(),
        "band_names": DIFFICULTIES,
        "bot_names": {name: gettext(name) for name in BOT_NAMES.values()},
        "taught_with": games_taught_with(variant),
        "is_own": variant.family.is_own,
    }


@cache
def _base_varies(variant: Variant) -> bool:
    return len({variant.deal(number).base for number in range(1, 5)}) > 1
