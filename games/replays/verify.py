"""Checks a replay against the rules. Needs no Django."""

import unicodedata
from itertools import pairwise

from games.races.results.places import Outcome, places
from games.replays.file import Replay, ReplayError, ReplayPlayer, parse_replay
from games.replays.solution import is_solution, parse_solution
from games.rules import IllegalLogError, progress
from games.rules.text import gettext_noop as _

_ENDINGS = {
    "won": _("the result is %(result)s, but the moves win the game"),
    "blocked": _("the result is %(result)s, but the moves end blocked with undo off"),
    None: _("the result is %(result)s, but the moves leave the game still in play"),
}
_STEERING = ("Cc", "Cs", "Zl", "Zp")
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def read_checked(content: bytes) -> Replay:
    """The replay in a file or a FreeCell solution. Raises ReplayError at its first fault."""
    replay = parse_solution(content) if is_solution(content) else parse_replay(content)
    check_replay(replay)
    return replay


def check_replay(replay: Replay) -> None:
    """Raise ReplayError at the first move, time, result or place that cannot be right."""
    if len({player.par_ms is None for player in replay.players}) > 1:
        raise ReplayError(_("Either every player has a par_ms, or none has."))
    outcomes = []
    for number, player in enumerate(replay.players, 1):
        try:
            outcomes.append(_check_run(replay, player))
        except ReplayError as fault:
            raise _about(number, player, fault) from None
    if len(outcomes) == 1 and replay.players[0].result != "won":
        return  # a run cut out of a race: with no rivals its place is not shown, and cannot be worked out
    # Older files place a race against a ghost like any other.
    against_ghost = any(player.kind == "ghost" for player in replay.players)
    if against_ghost and [player.place for player in replay.players] == places(outcomes, live=False):
        return
    if any(player.result == "resigned" and player.ended_ms is None for player in replay.players):
        # Nothing says who resigned first, so the stated order among them stands.
        outcomes = [
            outcome._replace(ended_ms=-player.place) if outcome.result == "resigned" else outcome
            for outcome, player in zip(outcomes, replay.players, strict=True)
        ]
    for number, (player, place) in enumerate(zip(replay.players, places(outcomes, live=True), strict=True), 1):
        if player.place != place:
            message = _("the place is %(stated)d, but the results make it %(due)d")
            raise _about(number, player, ReplayError(message, stated=player.place, due=place))


def printable(name: str) -> str:
    """The name without control characters, which could give a terminal commands."""
    return "".join("\ufffd" if _steers(char) else char for char in name)


def _steers(char: str) -> bool:
    return unicodedata.category(char) in _STEERING or unicodedata.bidirectional(char) in _REORDERING


def _about(number: int, player: ReplayPlayer, fault: ReplayError) -> ReplayError:
    message = _("Player %(number)d (%(name)s): %(fault)s.")
    return ReplayError(message, number=number, name=printable(player.name), fault=fault)


def _check_run(replay: Replay, player: ReplayPlayer) -> Outcome:
    game = replay.new_game()
    try:
        game.replay(player.moves)
    except IllegalLogError as error:
        raise ReplayError(
            _("move %(number)d (%(move)s) is illegal: %(rule)s"),
            number=error.number,
            move=repr(player.moves[error.number - 1][:20]),
            rule=ReplayError(error.refusal.message, **dict(error.refusal.values)),
        ) from None
    _check_times(replay, player)
    if game.result != (player.result if player.result in ("won", "blocked") else None):
        raise ReplayError(_ENDINGS[game.result], result=player.result)
    last_ms = player.times_ms[-1] if player.times_ms else 0
    if player.ended_ms is not None and (player.ended_ms != last_ms if game.result else player.ended_ms < last_ms):
        message = _("the game ends at %(end)d ms, but its last move is at %(last)d ms")
        raise ReplayError(message, end=player.ended_ms, last=last_ms)
    done = progress(game.variant, game.start, game.position) if replay.placed_by else None
    ended_ms = last_ms if player.ended_ms is None else player.ended_ms
    return Outcome(player.result, ended_ms, game.position.home, done, player.par_ms)


def _check_times(replay: Replay, player: ReplayPlayer) -> None:
    if len(player.times_ms) != len(player.moves):
        message = _("there are %(moves)d moves but %(times)d times")
        raise ReplayError(message, moves=len(player.moves), times=len(player.times_ms))
    for number, (earlier, later) in enumerate(pairwise([0, *player.times_ms]), 1):
        if later < earlier:
            message = _("move %(number)d is at %(time)d ms, before the move that it follows at %(earlier)d ms")
            raise ReplayError(message, number=number, time=later, earlier=earlier)
        if replay.time_limit_s and later > replay.time_limit_s * 1000:
            raise ReplayError(_("move %(number)d is at %(time)d ms, after the time limit"), number=number, time=later)
    if replay.time_limit_s and (player.ended_ms or 0) > replay.time_limit_s * 1000:
        raise ReplayError(_("the game ends at %(end)d ms, after the time limit"), end=player.ended_ms)
