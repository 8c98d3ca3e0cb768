"""Moving a race along with no server, for tests that use the `clock` fixture."""

from games.players.services import create_guest
from games.races.lifecycle import commit_last_run, settle
from games.races.log import Run, append_runs
from games.races.models import Race
from games.races.opponents import checked_steps
from games.races.seating import start_race


def guest(name=""):
    return create_guest(name)


def run(clock, race):
    """Start the race and let its countdown pass."""
    start_race(race.pk, race.host_id)
    return advance(clock, race, race.countdown_s * 1000)


def advance(clock, race, milliseconds):
    clock.advance(milliseconds)
    settle(race.pk)
    return Race.objects.get(pk=race.pk)


def win(race, player, time_ms):
    """Play the deal's solution at an even pace."""
    moves = race.deal.solution.split()
    times = [time_ms * number // len(moves) for number in range(1, len(moves) + 1)]
    steps = checked_steps(race.new_game(), zip(moves, times, strict=True))
    assert commit_last_run(race.pk, Run(race.entries.get(player=player).pk, 0, steps), "won")
    return Race.objects.get(pk=race.pk)


def play_moves(race, player, moves, time_ms=1000):
    """The first moves of a run, which do not end it."""
    steps = checked_steps(race.new_game(), ((move, time_ms) for move in moves))
    assert append_runs([Run(race.entries.get(player=player).pk, 0, steps)]) == [True]


def finish(clock, race):
    """Start the race if need be, and let its time run out."""
    race = run(clock, race) if race.status == "waiting" else race
    return advance(clock, race, race.time_limit_ms + 1000)
