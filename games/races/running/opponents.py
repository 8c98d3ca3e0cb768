"""Bots and ghosts. Each gets a script, checked by the rules now and played into the log on the race's clock."""

import random
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.players.models import Player
from games.players.names import BOT_NAMES
from games.races.models import Entry, Race, Result, Script
from games.races.storage.log import Step, read_log
from games.rules import DRAW, Game
from games.solver import standing_line
from games.solver.lines import spell_out_autoplay

# By pace: a bot's median pause before an ordinary move.
PAUSES_MS = {"relaxed": 4200, "steady": 2400, "fast": 1200, "expert": 550}
_QUICKEST_MS = 350


def bot_player(pace: str) -> Player:
    return Player.objects.get_or_create(kind=Player.Kind.BOT, name=BOT_NAMES[pace])[0]


def ghost_player(person: Player) -> Player:
    return Player.objects.get_or_create(ghost_of=person, defaults={"kind": Player.Kind.GHOST, "name": person.name})[0]


def script_bot(race: Race, entry: Entry) -> None:
    if not race.deal.solution:
        raise Refused("no_solution", _("A bot can only race a deal that is known to be winnable."))
    pause_ms = next(PAUSES_MS[pace] for pace, name in BOT_NAMES.items() if name == entry.player.name)
    moves = (race.deal.bot_line or race.deal.solution).split()
    if not (race.undo and race.autoplay):
        moves = standing_line(moves)
    if not race.autoplay:
        moves = list(spell_out_autoplay(race.deal.variant, race.deal.start, moves))
    steps = checked_steps(race.new_game(), zip(moves, human_times(moves, pause_ms, random.Random()), strict=True))
    script = {"steps": steps, "result": Result.WON, "ended_ms": steps[-1].time_ms}
    Script.objects.update_or_create(entry=entry, defaults=script)


def script_ghost(race: Race, entry: Entry, original: Entry) -> None:
    entry.original, entry.assisted = original, original.assisted
    entry.par_ms = original.par_ms if race.handicap else None
    timed_out = original.result == Result.TIMEOUT
    Script.objects.create(
        entry=entry,
        steps=checked_steps(race.new_game(), read_log(original.pk)),
        result="" if timed_out else original.result,
        ended_ms=None if timed_out else original.ended_ms,
    )


def checked_steps(game: Game, timed_moves: Iterable[tuple[str, int]]) -> list[Step]:
    steps = []
    for move, time_ms in timed_moves:
        game.replay([move])
        steps.append(Step.last_of(game, time_ms))
    return steps


def human_times(moves: list[str], pause_ms: int, chance: random.Random) -> Iterator[int]:
    """Times that look human: a first look at the deal, then bursts of moves between pauses for thought."""
    clock = pause_ms * chance.uniform(1.5, 3)
    for move in moves:
        effort = 0.3 if move.endswith("h") or move == str(DRAW) else 3.5 if chance.random() < 0.12 else 1
        clock += max(_QUICKEST_MS, pause_ms * effort * chance.lognormvariate(0, 0.45))
        yield round(clock)
