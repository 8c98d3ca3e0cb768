"""Addresses, codes and numbers as people type and paste them."""

import httpx
import pytest

from tests.clients import TUXEDO_WIN, Guest, start_race


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=30, follow_redirects=True) as client:
        yield client


def test_case_and_stray_slashes_are_forgiven_on_every_page(server, http):
    host = Guest(server)
    pages = ["/daily", "/lobby", "/leaderboards", "/leaderboards/skippy", "/rules/skippy", "/practice/skippy", "/new"]
    pages += ["/join", "/replays", "/replays/open", "/account/login", f"/players/{host.id}/rivals", f"/r/{host.host()}"]
    for page in pages:
        for typed in (f"{page}/", page.upper(), f"{page.title()}//"):
            found = http.get(typed)
            assert (found.status_code, found.url.path.lower().rstrip("/")) == (200, page.lower()), typed
    assert http.get("/Leaderboards/?by=time&x=%C3%A9").url.raw_path == b"/leaderboards?by=time&x=%C3%A9"


@pytest.mark.parametrize("path", ["/Nowhere/", "/r/NOPE", "/api/v1/Replays/", "//daily.test/", "/Daily/%0d%0a"])
def test_what_is_not_a_page_is_not_redirected(server, http, path):
    assert http.get(server.url + path, follow_redirects=False).status_code == 404


def test_a_race_or_a_challenge_is_found_among_words(server, http):
    ann = Guest(server)
    race, [socket] = start_race(ann)
    socket.play(TUXEDO_WIN)
    socket.state("finished")
    challenge = ann.post(f"races/{race}/challenge")["code"]
    for folder, code in (("r", race), ("c", challenge)):
        link, half = f"{server.url}/{folder}/{code}", len(code) // 2
        for typed in (
            code.lower(),
            f"{code[:half]}-{code[half:]}",
            f"Thanks, the code is {code}!",
            f"try {code[:half]} {code[half:]} now",
            f"{link} see you there",
            f"{'Come and play. ' * 20}({link.upper()}).",
            f"{link}/?from=chat#top",
            f"{link}-see you",
        ):
            found = http.get("/join", params={"code": typed}, follow_redirects=False)
            assert found.headers.get("Location") == f"/{folder}/{code}", typed
    assert http.get("/join", params={"code": f"{server.url}/replays/{race}?ms=5"}).url.path == f"/replays/{race}"
    assert "There is no challenge with that code." in http.get("/join", params={"code": "/c/NOPE"}).text


@pytest.mark.parametrize("typed", ["12x", "0", "99999999999", "-4"])
def test_a_mistyped_deal_number_is_answered_in_its_form(http, typed):
    page = http.get("/leaderboards/tuxedo", params={"deal": typed, "by": "moves"}).text
    assert "A deal number is from 1 to 2,147,483,647." in page
    assert f'name="deal" value="{typed}"' in page
    assert f"deal={typed}" not in page


def test_a_mistyped_day_is_answered_in_its_form(http):
    page = http.get("/leaderboards/tuxedo?day=soon").text
    assert "Write the day as year, month and day" in page
    assert 'name="day"' in page
