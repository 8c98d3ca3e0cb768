"""Moving a race along with no server, for tests that use the `clock` fixture."""

from games.players.services import create_guest
from games.races.models import Race
from games.races.rooms.seating import start_race
from games.races.running.lifecycle import commit_ending, settle
from games.races.running.opponents import checked_steps
from games.races.running.pauses import PAUSE_WAITS_MS
from games.races.storage.log import Addition, append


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
    assert commit_ending(race.pk, Addition(race.entries.get(player=player).pk, 0, steps), "won")
    return Race.objects.get(pk=race.pk)


def play_moves(race, player, moves, time_ms=1000):
    """The first moves of a run, which do not end it."""
    steps = checked_steps(race.new_game(), ((move, time_ms) for move in moves))
    assert append([Addition(race.entries.get(player=player).pk, 0, steps)]) == [True]


def finish(clock, race):
    """Start the race if need be, and let its time run out."""
    race = run(clock, race) if race.status == "waiting" else race
    race = advance(clock, race, race.time_limit_ms + 1000)
    return advance(clock, race, PAUSE_WAITS_MS) if race.paused_at else race
