import sys

from tests.clients import TUXEDO_WIN, Guest, start_race
from tests.server import ROOT, Server

# As on a busy machine, the thread that has committed a change is held up just after announcing it.
_SLOW_TO_RETURN = f"""
import sys, time
sys.path.insert(0, {str(ROOT)!r})
from games.races.storage import announcements
class Listeners(list):
    def __iter__(self):
        yield from super().__iter__()
        time.sleep(0.3)
announcements.listeners = Listeners()
from solitaire_site.cli import main
main()
"""


def test_the_state_that_announces_a_win_holds_the_winning_move(tmp_path):
    with Server(tmp_path, [sys.executable, "-c", _SLOW_TO_RETURN]) as site:
        _, (socket,) = start_race(Guest(site))
        socket.play(TUXEDO_WIN[:-1])
        socket.send_moves(TUXEDO_WIN[-1:], first=len(TUXEDO_WIN))
        assert socket.state("finished")["you"]["moves"] == TUXEDO_WIN
