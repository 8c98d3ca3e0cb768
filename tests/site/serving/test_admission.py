import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from games.common.costly import Cost
from games.deals.workers import Busy
from solitaire_site.serving import admission
from solitaire_site.serving.admission import Admission, cost_of_request


def run(scenario):
    with ThreadPoolExecutor(1) as apart:  # Playwright may have a loop running in this thread
        return apart.submit(asyncio.run, scenario).result()


@pytest.mark.parametrize(
    ("cost", "paths"),
    [
        (Cost.SOLVER, "races/BBBBBB/hint races/BBBBBB/check replays/open puzzle-attempts/7"),
        (Cost.PASSWORD, "me/deletion /admin/login/ /admin/password_change/ /account/signup /account/login"),
        (Cost.PASSWORD, "/account/reset /account/password /account/email /account/delete"),
        (None, "races races/BBBBBB/join puzzles/tuxedo/next /account/name /nowhere"),
    ],
)
def test_a_route_says_what_a_post_to_it_costs(cost, paths):
    for path in paths.split():
        scope = {"path": path if path.startswith("/") else f"/api/v1/{path}"}
        assert [cost_of_request({**scope, "method": method}) for method in ("POST", "GET")] == [cost, None], path


def test_requests_that_wait_for_the_solver_shut_out_only_each_other(monkeypatch):
    monkeypatch.setattr(admission, "_LONGEST_TURN_S", 600)

    async def scenario():
        admit, solved = Admission(), threading.Event()
        hints = asyncio.gather(*(admit.run(lambda: solved.wait(30), Cost.SOLVER) for _ in range(6)))
        await asyncio.sleep(0)
        with pytest.raises(Busy):
            await admit.run(str, Cost.SOLVER)
        await admit.run(solved.set, None)
        return await hints, await admit.run(lambda: "later", Cost.SOLVER)

    assert run(scenario()) == ([True] * 6, "later")


def test_passwords_are_hashed_two_at_a_time_and_hold_up_no_page():
    async def scenario():
        admit, hashed, entered = Admission(), threading.Event(), []

        def hash_slowly():
            entered.append(1)
            return hashed.wait(30)

        crowd = asyncio.gather(*(admit.run(hash_slowly, Cost.PASSWORD) for _ in "12345"))
        while len(entered) < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        meanwhile = await admit.run(lambda: len(entered), None)
        hashed.set()
        return meanwhile, await crowd

    assert run(scenario()) == (2, [True] * 5)


def test_a_slow_request_that_burns_cpu_keeps_its_turn(monkeypatch):
    monkeypatch.setattr(admission, "_BUSY_SHARE", 1e-9)  # on a busy machine it may get very little,
    monkeypatch.setattr(admission, "_LOOK_EVERY_S", 0.25)  # and seldom
    monkeypatch.setattr(admission, "_LONGEST_TURN_S", 600)
    steps = []

    def burn():
        until = time.monotonic() + 0.6
        while time.monotonic() < until:
            pass
        steps.append("burnt")

    async def scenario():
        admit = Admission()
        await asyncio.gather(admit.run(burn, None), admit.run(lambda: steps.append("next"), None))

    run(scenario())
    assert steps == ["burnt", "next"]
