import subprocess
import sys
from pathlib import Path

import pytest

from tests.release_1 import names
from tests.server import ROOT


def test_every_public_name_is_still_there_and_takes_the_same_calls():
    recorded = (Path(__file__).parent / "recorded" / "names.txt").read_text()
    gone = "games.clock:sundial()"  # shows that the whole list was read
    check = [sys.executable, names.__file__, "check"]
    result = subprocess.run(check, input=recorded + gone, cwd=ROOT, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    *faults, last = result.stdout.splitlines()
    assert not faults, "\n".join(faults)
    assert last.startswith(gone)


@pytest.mark.parametrize(
    ("function", "holds"),
    [
        (lambda race, player=None, *, ready=False: 0, True),
        (lambda race, player=None, more=1, ready=False: 0, True),
        (lambda *args, **kwargs: 0, True),
        (lambda race, player, *, ready=False: 0, False),
        (lambda race, player=None: 0, False),
        (lambda race, player=None, *, ready=False, more: 0, False),
        (lambda race, more=1, player=None, *, ready=False: 0, False),
        (lambda room, player=None, *, ready=False: 0, False),
    ],
)
def test_a_changed_signature_holds_only_if_it_takes_every_old_call(function, holds):
    assert (names.broken_call("(race, player=..., *, ready=...)", function) is None) == holds
