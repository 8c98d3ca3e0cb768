"""What the pages say to a client that runs no scripts, such as a chat app fetching a preview."""

import io
import re

import httpx
import pytest
import segno
from django.template.loader import render_to_string

from games.common.errors import Refused
from games.pages.templatetags.pages import race_time
from games.rules import VARIANTS
from tests.clients import Guest, start_race


@pytest.fixture
def get(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=30) as http:
        yield http.get


def test_a_link_preview_names_the_host_as_text_takes_no_seat_and_shows_no_deal(server, get):
    host = Guest(server, '"><script>Ann')
    code = host.host(deal=123456789)
    page = get(f"/r/{code}").text
    assert 'og:title" content="&quot;&gt;&lt;script&gt;Ann invites you to race at Tuxedo"' in page
    assert "<script>Ann" not in page
    assert "123456789" not in page
    assert get(re.search(r'og:image" content="([^"]+)', page)[1]).headers["Content-Type"] == "image/png"
    assert len(host.get(f"races/{code}")["players"]) == 1


def test_a_code_is_found_however_it_is_typed(server, get):
    code = Guest(server).host()
    for typed in (code.lower(), f" {code[:3]} {code[3:]} ", f"{server.url}/r/{code}/?from=chat"):
        assert get("/join", params={"code": typed}).headers["Location"] == f"/r/{code}"
    assert get(f"/r/{code.lower()}-").headers["Location"] == f"/r/{code}"
    wrong = get("/join", params={"code": "<nope>"})
    assert wrong.status_code == 404
    assert "There is no race with that code." in wrong.text
    assert 'value="&lt;nope&gt;"' in wrong.text


def test_the_qr_code_holds_the_address_that_the_host_came_by(server, get):
    code = Guest(server).host()
    expected = io.BytesIO()
    segno.make_qr(f"http://den.test:8000/r/{code}", error="m").save(expected, kind="svg")
    drawn = get(f"/r/{code}/qr.svg", headers={"Host": "den.test:8000"}).text
    assert re.findall(r' d="([^"]+)"', expected.getvalue().decode())[-1] in drawn


def test_the_manifest_lists_icons_of_the_stated_sizes(get):
    icons = get("/manifest.webmanifest").json()["icons"]
    assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}
    for icon in icons:
        width = int.from_bytes(get(icon["src"]).content[16:20])
        assert icon["sizes"] == f"{width}x{width}"


@pytest.mark.parametrize("game", VARIANTS.values(), ids=VARIANTS)
def test_a_rules_page_has_the_guide_and_the_notes(get, game):
    page = get(f"/rules/{game.key}").text
    assert [line for line in (*game.guide, *game.notes) if line not in page] == []


def test_the_catalogue_filters_and_forgives_odd_parameters(get):
    assert set(re.findall(r"<small>(\w+)</small>\s*</button>", get("/practice/skippy?difficulty=%20Hard").text)) == {
        "Hard"
    }
    for query in ("page=0", "page=x", f"page={'9' * 5000}", "difficulty=%00"):
        assert "No. " in get(f"/practice/tuxedo?{query}").text


@pytest.mark.parametrize("path", ["/nowhere", "/r/%00", "/r/nope/qr.svg", "/c/nope", "/rules/poker", "/practice/%00"])
def test_a_missing_page_is_a_designed_404(get, path):
    response = get(path)
    assert response.status_code == 404
    assert "This page is not in the deck" in response.text


@pytest.mark.parametrize("name", ["403", "403_csrf", "500", "refused"])
def test_error_pages_need_no_request_and_no_database(name):
    page = render_to_string(f"{name}.html", {"refusal": Refused("unavailable", "Away", 503)})
    assert "Back to the home page" in page


def test_times_are_written_as_on_the_race_page():
    assert [race_time(ms) for ms in (0, 65_499, 3_723_000)] == ["0:00.0", "1:05.4", "1:02:03.0"]


def test_a_profile_tells_apart_the_rivals_of_a_race(server, get):
    ann = Guest(server, "Ann")
    _code, sockets = start_race(ann, Guest(server, "Sam"), Guest(server, "Sam"))
    for socket in sockets:
        socket.play(["1-a"])
        socket.send("resign")
    sockets[0].state("finished")
    assert "<bdi>Sam (2)</bdi>" in get(f"/players/{ann.id}").text
