"""The solver's help in solo practice."""

from django.utils.translation import gettext as _
from typing_extensions import TypedDict

from games import solver
from games.common.errors import Refused
from games.deals import workers
from games.players.models import Player
from games.races.models import Entry, HintLine, Race, Status
from games.races.running.lifecycle import changing
from games.races.storage.log import read_log
from games.races.visibility import secrecy
from games.rules import Game, Position


class Hint(TypedDict):
    seq: int
    verdict: str
    move: str | None


class WayBack(TypedDict):
    undos: int
    to_deal: bool
    proven: bool


class Check(TypedDict):
    seq: int
    verdict: str
    lost_since: int | None
    undos: int | None
    lost_seq: int | None
    way_back: WayBack | None


def give_hint(race: Race, player: Player) -> Hint:
    entry = _assistable_entry(race, player)
    game, visited = _game_so_far(race, entry)
    last = HintLine.objects.filter(entry=entry).first()
    known_line = (last.moves if last else race.deal.solution).split()
    found = workers.analysis.run(
        solver.hint, game.variant, game.position, autoplay=race.autoplay, known_line=known_line
    )
    move = found.moves[0] if found.moves else None
    if found.verdict == "unknown":
        move = workers.analysis.run(
            solver.guess_move, game.variant, game.start, game.position, autoplay=race.autoplay, visited=visited
        )
    _mark_assisted(race, entry)
    if found.moves:
        HintLine.objects.update_or_create(entry=entry, defaults={"moves": " ".join(found.moves)})
    return {"seq": len(game.log), "verdict": found.verdict, "move": move}


def check_game(race: Race, player: Player) -> Check:
    entry = _assistable_entry(race, player)
    log = [move for move, _time in read_log(entry.pk)]
    found = workers.analysis.run(
        solver.find_losing_move, race.deal.variant, race.deal.start, log, autoplay=race.autoplay
    )
    _mark_assisted(race, entry)
    lost_since = found.losing_move.number if found.losing_move else None
    doomed = solver.standing_seqs(log)[lost_since - 1 :] if lost_since else []
    return {
        "seq": len(log),
        "verdict": found.verdict,
        "lost_since": lost_since,
        "undos": len(doomed) or None,
        "lost_seq": doomed[0] if doomed else None,
        "way_back": _way_back(race, found, len(solver.standing_line(log))),
    }


def _way_back(race: Race, found: solver.PostMortem, standing_moves: int) -> WayBack | None:
    """How to get back to the last position that is proven winnable, or else to the deal, unless that is lost too."""
    kept = found.winnable_after or 0
    if kept == standing_moves or found.lost_after == 0:
        return None
    proven = found.winnable_after is not None or race.deal.verdict == "winnable"
    return {"undos": standing_moves - kept, "to_deal": kept == 0, "proven": proven}


def _assistable_entry(race: Race, player: Player) -> Entry:
    entry = race.entries.filter(player=player).first()
    if entry is None:
        raise Refused("not_seated", _("You have no seat in this race."), 403)
    if not race.allows.hints:
        raise Refused("not_practice", _("The solver helps only in practice. After a race, use “Play from here”."), 403)
    if race.status != Status.RUNNING:
        raise Refused("not_running", _("This deal is not in play."))
    secrecy.require(secrecy.access(race.deal, player.pk, apart_from=race).wins)
    return entry


def _game_so_far(race: Race, entry: Entry) -> tuple[Game, set[Position]]:
    """The game as it stands, with every position that it has passed through."""
    game = race.new_game()
    visited = {game.position}
    for move, _time in read_log(entry.pk):
        game.replay([move])
        visited.add(game.position)
    return game, visited


def _mark_assisted(race: Race, entry: Entry) -> None:
    """Call before giving help. It refuses once the run has ended, since the run may by then be on a leaderboard."""
    if entry.assisted and not entry.only_paused:
        return
    with changing(race.pk) as locked:
        if locked.race.status != Status.RUNNING:
            raise Refused("not_running", _("This deal is not in play."))
        helped = locked.require_entry(entry.player_id)
        helped.assisted, helped.only_paused = True, False
