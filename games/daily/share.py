"""The text that a player pastes into a chat. It names no card and no move."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.common.durations import whole_time
from games.races.models import Entry
from games.races.storage.log import read_log
from games.rules import VARIANTS, progress

_BLOCKS = "▁▂▃▄▅▆▇█"
_SLICES = 12


def share_text(
    entry: Entry, *, number: int, rank: int | None, count: int, streak: int, link: str, won_later: bool
) -> str:
    variant = VARIANTS[entry.race.game]
    if entry.time_ms is not None:
        outcome = _("Won in %(time)s") % {"time": whole_time(entry.time_ms)}
    else:
        outcome = _("%(home)d of %(goal)d cards home") % {"home": entry.home, "goal": variant.goal}
    standing = [
        rank and _("Rank %(rank)d of %(count)d") % {"rank": rank, "count": count},
        streak and ngettext("%(days)d-day streak", "%(days)d-day streak", streak) % {"days": streak},
    ]
    lines = [
        _("%(game)s daily #%(number)d") % {"game": _(variant.name), "number": number},
        f"{outcome} · " + ngettext("%(moves)d move", "%(moves)d moves", entry.seq) % {"moves": entry.seq},
        _("Won on a later try") if won_later else "",
        " · ".join(part for part in standing if part),
        run_in_blocks(entry),
        _("Race my ghost: %(link)s") % {"link": link},
    ]
    return "\n".join(filter(None, lines))


def run_in_blocks(entry: Entry) -> str:
    """Progress at even steps of the run's time. Only a win reaches the full block."""
    game, log = entry.race.new_game(), read_log(entry.pk)
    length_ms = log[-1][1] if log else 0
    blocks = ""
    for step in range(1, _SLICES + 1):
        game.replay(move for move, time_ms in log[len(game.log) :] if time_ms * _SLICES <= length_ms * step)
        blocks += _BLOCKS[progress(game.variant, game.start, game.position) * (len(_BLOCKS) - 1) // 100]
    return blocks
