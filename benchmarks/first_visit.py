"""From an invite link to its socket on a slow phone line, beside release 2. Run `python -m benchmarks.first_visit`."""

import contextlib
import sys
import tempfile
import time
from argparse import ArgumentParser
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.load.release import release_2
from benchmarks.options import parse_with_server
from tests.browser.player import CHROMIUM_FLAGS, PHONE, Person, find_chromium
from tests.server import Server

LINE = {"offline": False, "latency": 150, "downloadThroughput": 1_600_000 / 8, "uploadThroughput": 750_000 / 8}
ROUNDS = 7
AIM = 0.6
SETTLE_S = 4  # for the table's files and the service worker

_NOTE_THE_SOCKET = """
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("open", () => (window.socketAt ??= performance.now()));
    }
  };
"""
_REQUESTS_BEFORE = "1 + performance.getEntriesByType('resource').filter((each) => each.startTime < socketAt).length"


def visit(browser: Browser, link: str) -> tuple[Person, float, int]:
    """A new phone, the milliseconds until its socket opened, and the requests that it made before then."""
    guest = Person(browser, link, PHONE)
    guest.context.add_init_script(_NOTE_THE_SOCKET)
    devtools = guest.context.new_cdp_session(guest.page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", LINE)
    guest.page.goto(link, wait_until="commit")
    guest.sees("Your name")
    return guest, guest.page.evaluate("socketAt"), guest.page.evaluate(_REQUESTS_BEFORE)


def second_visit(browser: Browser, link: str) -> str:
    guest, _, _ = visit(browser, link)
    time.sleep(SETTLE_S)
    guest.page.goto("about:blank")
    guest.page.goto(link)
    guest.sees("Your name")
    time.sleep(SETTLE_S)
    fetched = guest.page.evaluate("performance.getEntriesByType('resource').filter((each) => each.transferSize)")
    return f"{guest.page.evaluate('socketAt'):.0f} ms, and {len(fetched)} files from the network"


def main() -> None:
    parse_with_server(ArgumentParser(description=__doc__))
    with contextlib.ExitStack() as running:
        old_command = [sys.executable, str(running.enter_context(release_2()) / "manage.py")]
        old, new = (running.enter_context(tempfile.TemporaryDirectory()) for _ in range(2))
        servers = [Server(old, old_command, empty=True, on="daphne", PYTHONPATH=""), Server(new)]
        browser = running.enter_context(sync_playwright()).chromium.launch(
            executable_path=find_chromium(), args=CHROMIUM_FLAGS
        )
        hosts = [Person(browser, running.enter_context(server).url) for server in servers]
        links = [f"{host.origin}/r/{host.host()}" for host in hosts]
        visits: list[list[tuple[float, int]]] = [[], []]
        for _ in range(ROUNDS):
            for link, seen in zip(links, visits, strict=True):
                guest, ms, requests = visit(browser, link)
                guest.context.close()
                seen.append((ms, requests))
        times = [median(ms for ms, _ in seen) for seen in visits]
        for name, ms, seen in zip(("Release 2", "Today"), times, visits, strict=True):
            print(f"{name}: {ms:.0f} ms, {median(requests for _, requests in seen):.0f} requests")
        print(f"Ratio {times[1] / times[0]:.2f} (aim {AIM}). A second visit: {second_visit(browser, links[1])}")


if __name__ == "__main__":
    main()
