import pytest
from playwright.sync_api import sync_playwright

from tests.browser.player import CHROMIUM_FLAGS, Person, find_chromium

# Chromium's own reports of a refused request or a lost connection, which tests bring about on purpose.
_NETWORK_NOISE = ("Failed to load resource", "WebSocket connection to")
# Emulating one would cost a tenth more CPU.
_NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]


# Per package: Playwright runs an event loop in this thread, and Django refuses queries beside one.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS + _NO_GPU)


@pytest.fixture
def person(browser, server):
    """Makes people, each with a browser profile of their own. None of them may meet a script or CSP error."""
    people = []

    def make(*arguments, origin=server.url, moving=False, **options):
        options["reduced_motion"] = "no-preference" if moving else "reduce"  # stillness is much quicker
        options.setdefault("service_workers", "block")  # each would fetch the whole table
        people.append(Person(browser, origin, *arguments, **options))
        return people[-1]

    yield make
    for each in people:
        each.context.close()
    assert [error for each in people for error in each.errors if not error.startswith(_NETWORK_NOISE)] == []
