"""The order in which the tests run, and how `scripts/test` shares them among its workers."""

import pytest
from xdist.scheduler import LoadFileScheduling

# These mostly wait, on outages and countdowns. One worker takes each whole folder, while others keep the cores busy.
# That also spares most workers a cluster, which costs CPU even when it is idle.
_WAITING = ("tests/faults/", "tests/races/")
# The slow ones go first, so that no worker begins one when the others are done. The solver's need no database, so
# they can run while that is being prepared.
_FIRST = ("tests/solver/", "tests/deals/", *_WAITING, "tests/browser/", "tests/site/", "tests/release_")


class _ByFileOrFolder(LoadFileScheduling):
    def _split_scope(self, nodeid):
        return next(filter(nodeid.startswith, _WAITING), None) or super()._split_scope(nodeid)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    return _ByFileOrFolder(config, log) if config.getoption("dist") == "loadfile" else None


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [*map(item.nodeid.startswith, _FIRST), True].index(True))
