import re
from dataclasses import asdict, replace

import pytest
from django.core.exceptions import ImproperlyConfigured

from games.common.waits import Waits, read_waits
from tests.server import ROOT


def test_only_the_named_waits_change():
    assert read_waits("") == Waits()
    assert read_waits(" sweep = 0.5, host_away=10,") == replace(Waits(), sweep=0.5, host_away=10)


@pytest.mark.parametrize("setting", ["nap=1", "sweep", "sweep=", "sweep=soon", "sweep=0", "sweep=-1", "sweep=inf"])
def test_a_wrong_wait_is_refused(setting):
    with pytest.raises(ImproperlyConfigured, match="SOLITAIRE_WAITS"):
        read_waits(setting)


def test_the_manual_lists_every_wait_with_its_default():
    section = (ROOT / "docs" / "hosting.md").read_text().partition("## Waits")[2].partition("\n## ")[0]
    listed = {name: float(seconds) for name, seconds in re.findall(r"^\| `(\w+)` \| ([\d.]+) \|", section, re.M)}
    assert listed == asdict(Waits())
