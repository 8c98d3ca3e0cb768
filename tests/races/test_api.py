import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets import InvalidStatus

from games.races.codes import ALPHABET, normalize_code
from games.races.results.places import Outcome, places
from tests.clients import Guest, Socket, Visitor


def test_a_new_race_has_the_stated_defaults(server):
    ann = Guest(server, "Ann")
    race = ann.post("races", game="tuxedo")
    defaults = {"seats": 2, "autoplay": True, "undo": True, "countdown_s": 3, "time_limit_s": 900, "public": False}
    assert race | defaults | {"status": "waiting", "deal": None, "starts_at": None, "rated": True} == race
    assert race["url"] == f"{server.url}/r/{race['code']}"
    assert Visitor(server).get(f"races/ {' '.join(race['code'].lower())}") == race


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"game": "chess"}, "tuxedo, skippy, skippy-cells"),
        ({"game": None}, "game"),
        ({"deal": 0}, "deal"),
        ({"deal": 2**31}, "deal"),
        ({"deal": True}, "deal"),
        ({"deal": "1,5"}, "deal"),
        ({"seats": 9}, "seats"),
        ({"countdown_s": 0}, "countdown_s"),
        ({"time_limit_s": 4}, "time_limit_s"),
        ({"difficulty": "brutal"}, "difficulty"),
        ({"series": "best_of", "length": 4}, "3, 5 or 7"),
        ({"moves": ["1-a"]}, "practice"),
    ],
)
def test_a_bad_option_is_named(server, options, named):
    answer = Guest(server).request("POST", "races", json={"game": "tuxedo", **options})
    assert (answer.status_code, answer.json()["error"]) == (422, "invalid")
    assert named in answer.json()["message"]


def test_every_refusal_has_one_shape(server):
    ann, nobody = Guest(server), Visitor(server)
    assert nobody.refusal("POST", "races", game="tuxedo") == (401, "unauthorized")
    assert Visitor(server, {"Authorization": "Bearer x"}).refusal("GET", "me") == (401, "bad_token")
    assert ann.refusal("GET", "races/%00") == ann.refusal("GET", "nothing") == (404, "not_found")
    assert ann.refusal("DELETE", "guests") == (405, "method_not_allowed")
    for body in (b"{", b"\xff\xfe", b"[]", b"[" * 100_000, b'{"game": "\\ud800"}'):
        answer = ann.request("POST", "races", content=body)
        assert (answer.status_code in (400, 422), set(answer.json())) == (True, {"error", "message"})


def test_odd_headers_are_read_or_refused(servers):
    server, csrf = servers[0], {"Cookie": f"csrftoken={'t' * 32}", "X-CSRFToken": "t" * 32}
    damaged = {"Cookie": r'sessionid="abcdefgh\000"'}
    for headers, status in [
        ({"Content-Type": "application/x-www-form-urlencoded; charset=utf-16"}, 200),
        ({"Content-Type": "text/plain; charset*=nope''%41"}, 200),
        ({"Content-Type": "multipart/form-data; boundary=x; charset=rot13"}, 400),
        ({"Host": "a b"}, 400),
        (damaged, 400),
    ]:
        answer = httpx.post(f"{server.url}/account/login?a=%41", headers=csrf | headers, trust_env=False)
        assert answer.status_code == status, headers
    with pytest.raises(InvalidStatus, match="HTTP 403"):
        Socket(server, Guest(server).host(), damaged, origin=server.url)


@pytest.mark.parametrize("content", [b" " * 5_000_000, iter([b" " * 100_000] * 50)], ids=["declared", "chunked"])
def test_a_large_body_is_refused(server, content):
    answer = Visitor(server).request("POST", "guests", content=content)
    assert (answer.status_code, answer.json()["error"]) == (413, "too_large")


def test_a_cookie_needs_csrf_and_the_sites_own_origin(server):
    with httpx.Client(base_url=server.url, trust_env=False) as browser:
        assert browser.post("/api/v1/session", json={}).json()["error"] == "csrf"
        browser.cookies["csrftoken"] = token = "t" * 32
        me = browser.post("/api/v1/session", json={"name": "Ann"}, headers={"X-CSRFToken": token}).json()
        assert browser.post("/api/v1/races", json={"game": "tuxedo"}).json()["error"] == "csrf"
        code = browser.post("/api/v1/races", json={"game": "tuxedo"}, headers={"X-CSRFToken": token}).json()["code"]
        cookie = {"Cookie": f"sessionid={browser.cookies['sessionid']}"}
    for origin in ("http://elsewhere.example", f"http://127.0.0.1:{server.port + 1}", "null", None):
        with pytest.raises(InvalidStatus, match=r"HTTP 40[03]"):
            Socket(server, code, cookie, origin=origin)
    assert Socket(server, code, cookie, origin=server.url).next("state")["connected"] == [me["id"]]


@given(st.text(ALPHABET, min_size=6, max_size=6), st.sampled_from(["", " ", "-", "\u00a0"]))
def test_a_code_survives_typing(code, separator):
    assert normalize_code(f" {separator.join(code.lower())}\n") == code


def test_codes_have_no_look_alikes():
    for group in ("0OQ", "1IL", "2Z", "5S", "8B", "UV"):
        assert len(set(group) & set(ALPHABET)) <= 1
    assert normalize_code("zsbu") == "258V"


def test_places():
    outcomes = [
        Outcome("resigned", 10, 50),
        Outcome("timeout", 900, 7),
        Outcome("won", 500, 52),
        Outcome("blocked", 30, 7),
        Outcome("won", 500, 52),
        Outcome("resigned", 20, 0),
        Outcome("blocked", 5, 9),
        Outcome("won", 501, 52),
    ]
    assert places(outcomes, live=True) == [8, 5, 1, 5, 1, 7, 4, 3]
