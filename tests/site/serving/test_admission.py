import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from solitaire_site.serving.admission import Admission


async def statuses_behind_six_hints(path):
    """Of a request to this path while six hints wait for the solver, and of another once they are answered."""
    solved, sent = asyncio.Event(), []

    async def application(scope, _receive, send):
        if scope.get("waits"):
            await solved.wait()
        else:
            await send({"status": 200})

    async def send(message):
        sent.append(message.get("status"))

    admit = Admission(application)
    hints = asyncio.gather(*(admit({"path": "/api/v1/races/AAAAAA/hint", "waits": True}, None, send) for _ in range(6)))
    await asyncio.sleep(0)
    await admit({"path": path}, None, send)
    solved.set()
    await hints
    await admit({"path": path}, None, send)
    return [status for status in sent if status]


@pytest.mark.parametrize(
    ("route", "status"),
    [
        *[(route, 429) for route in ("races/BBBBBB/hint", "races/BBBBBB/check", "replays/open", "puzzle-attempts/7")],
        *[(route, 200) for route in ("races", "races/BBBBBB/join", "puzzles/tuxedo/next")],
    ],
)
def test_requests_that_wait_for_the_solver_shut_out_only_each_other(route, status):
    with ThreadPoolExecutor(1) as apart:  # Playwright may have a loop running in this thread
        assert apart.submit(asyncio.run, statuses_behind_six_hints(f"/api/v1/{route}")).result() == [status, 200]


async def entered_while_hashes_wait(path):
    hashed, entered = asyncio.Event(), []

    async def application(scope, _receive, _send):
        entered.append(scope["method"])
        if scope["method"] == "POST":
            await hashed.wait()

    admit = Admission(application)
    crowd = asyncio.gather(*(admit({"path": path, "method": "POST"}, None, None) for _ in range(5)))
    await asyncio.sleep(0)
    await admit({"path": path, "method": "GET"}, None, None)
    meanwhile = list(entered)
    hashed.set()
    await crowd
    return meanwhile, len(entered)


@pytest.mark.parametrize("path", ["/account/signup", "/account/login", "/admin/login/", "/api/v1/me/deletion"])
def test_passwords_are_hashed_two_at_a_time_and_hold_up_no_page(path):
    with ThreadPoolExecutor(1) as apart:
        assert apart.submit(asyncio.run, entered_while_hashes_wait(path)).result() == (["POST", "POST", "GET"], 6)
