"""What to call each of several players, so that no two look alike. Reads no database."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, count
from typing import TYPE_CHECKING

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.players.names import BOT_NAMES, DELETED_NAME, is_reserved, look, visible

if TYPE_CHECKING:
    from games.players.models import Player


def labels(players: Sequence["Player"]) -> dict[int, str]:
    """Each player's label, by id. A label depends only on those before it, so a newcomer changes nobody's."""
    unique = {player.pk: player for player in players}
    own = (_own_label(player.name, player.kind, deleted=player.deleted) for player in unique.values())
    return dict(zip(unique, _told_apart(own), strict=True))


def label_names(players: Iterable[tuple[str, str]]) -> list[str]:
    """The same for pairs of a name and a kind, which is all that a replay file holds."""
    return _told_apart(_own_label(name, kind, deleted=name == DELETED_NAME) for name, kind in players)


def label_people(people: Iterable[tuple[int, str]]) -> dict[int, str]:
    """Labels by id, for pairs of a person's id and name. Of two namesakes, the newer player is numbered."""
    names = dict(sorted(people))
    return dict(zip(names, label_names((name, "human") for name in names.values()), strict=True))


def _own_label(name: str, kind: str, *, deleted: bool) -> str:
    return _label_in(get_language(), name, kind, deleted)


@lru_cache(maxsize=4096)
def _label_in(_language: str, name: str, kind: str, deleted: bool) -> str:
    is_sites_own = name in (DELETED_NAME, *BOT_NAMES.values()) and (deleted or kind == "bot")
    shown = _(name) if is_sites_own else visible(name) or _("Nameless")
    if kind == "ghost":
        return _("%(name)s (ghost)") % {"name": shown}
    if kind != "bot" and not deleted and is_reserved(shown):
        return _("%(name)s (player)") % {"name": shown}
    return shown


def _told_apart(names: Iterable[str]) -> list[str]:
    by_look: dict[str, str] = {}
    for name in names:
        for label in chain([name], (f"{name} ({number})" for number in count(2))):
            if (shape := look(label)) not in by_look:
                by_look[shape] = label
                break
    return list(by_look.values())
