import re
from collections import Counter
from importlib import import_module
from types import SimpleNamespace

import httpx
import pytest
from django.test import Client
from prometheus_client import REGISTRY
from websockets import ConnectionClosed

from games.clock import now_ms
from games.common import limits
from games.deals import workers
from games.races.challenges import issue_challenge
from games.races.live.consumer import FRAME_BURST, SOCKETS_PER_ADDRESS, SOCKETS_PER_PLAYER
from games.races.options import Options
from games.races.rooms.hosting import create_race
from tests.clients import Guest, Visitor, shuffling, start_race
from tests.races.shortcuts import guest, run, win
from tests.server import ASGI_SERVERS, Server, after

BURST = 50  # since using up the real allowances would take a minute
_LOWERED = f"""
from games.common.limits import GUESTS, ROOMS
GUESTS.burst = ROOMS.burst = {BURST}
GUESTS.per_hour = ROOMS.per_hour = 6
"""


@pytest.fixture(scope="module", params=ASGI_SERVERS)
def site(tmp_path_factory, request):
    env = {"SOLITAIRE_RATE_LIMITS": "on", "SOLITAIRE_BEHIND_PROXY": "on", "SOLITAIRE_METRICS": "on"}
    with Server(tmp_path_factory.mktemp("limited"), after(_LOWERED), on=request.param, **env) as running:
        yield running


def behind(address, visitor):
    return Visitor(visitor.server, visitor.headers | {"X-Forwarded-For": address})


def statuses_until_refused(attempt, most):
    statuses = []
    while 429 not in statuses:
        assert len(statuses) < most
        statuses.append(attempt(len(statuses)).status_code)
    return statuses[:-1]


def test_a_party_of_thirty_is_not_refused(site):
    party = [Guest(site) for _ in range(30)]
    for host, friend in zip(party[::2], party[1::2], strict=True):
        code = host.host()
        assert friend.refusal("GET", "races/AAAAAA") == (404, "not_found")
        friend.post(f"races/{code}/join")
        assert host.connect(code).next("state")
        assert friend.connect(code).next("state")


@pytest.mark.django_db
def test_five_hundred_at_one_address_can_take_any_one_link(clock, monkeypatch):
    host = guest()
    room = create_race(host, Options(game="tuxedo", deal=1, seats=8)).code
    solo = win(run(clock, create_race(host, Options(game="tuxedo", deal=1, seats=1))), host, 60_000)
    challenge = issue_challenge(solo, host).code
    spent = Counter()
    monkeypatch.setattr(limits.Limit, "spend", lambda limit, caller, cost=1: spent.update({limit: cost}))
    for page, route in [
        (f"/r/{room}", f"rooms/{room}/join"),
        (f"/c/{challenge}", f"challenges/{challenge}/accept"),
        ("/daily", "daily/tuxedo"),
    ]:
        spent.clear()
        newcomer = Client()
        assert newcomer.get(page).status_code == 200
        for path in ("session", route):
            assert newcomer.post(f"/api/v1/{path}", {}, content_type="application/json").status_code == 200
        assert spent[limits.GUESTS] == 1
        assert [limit.message for limit, cost in spent.items() if 500 * cost > limit.burst] == []
    assert SOCKETS_PER_ADDRESS >= 500


@pytest.mark.parametrize(("per_hour", "advice"), [(7200, "1 second"), (240, "15 seconds"), (3, "20 minutes")])
def test_a_refusal_says_truly_how_long_to_wait(settings, monkeypatch, per_hour, advice):
    settings.RATE_LIMITS, now = True, [0.0]
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: now[0]))
    limit = limits.Limit(1, per_hour, "Too many.")
    limit.spend("ann")
    with pytest.raises(limits.TooSoon, match=f"^Too many. Try again in {advice}.$") as refusal:
        limit.spend("ann")
    now[0] += refusal.value.wait_s - 1
    with pytest.raises(limits.TooSoon, match="in 1 second"):
        limit.spend("ann")
    now[0] += 1.001
    limit.spend("ann")


def test_guests_are_limited_by_the_address_that_the_proxy_saw(site):
    def attempt(number):
        return behind(f"198.51.100.{number}, 192.0.2.1", Visitor(site)).request("POST", "guests")

    assert len(statuses_until_refused(attempt, 200)) >= BURST
    refused = attempt(0)
    minutes = int(re.fullmatch(r"Too many new players .* Try again in (\d+) minutes\.", refused.json()["message"])[1])
    assert minutes * 60 - 60 < int(refused.headers["Retry-After"]) <= minutes * 60 <= 600
    assert behind("192.0.2.2", Visitor(site)).post("guests")["token"]


def test_rooms_are_limited(site):
    host = behind("192.0.2.3", Guest(site))
    made = statuses_until_refused(lambda _: host.request("POST", "races", json={"game": "tuxedo", "deal": 1}), 400)
    assert (len(made) >= BURST, set(made)) == (True, {200})


def test_a_guesser_learns_nothing_and_locks_no_player_out(site):
    ann = Guest(site)
    club = ann.post("clubs", name="Third floor", public=True)["code"]
    codes = {
        "races": ann.host(),
        "matches": ann.post("matches", game="tuxedo")["code"],
        "clubs": club,
        "events": ann.post("events", name="Friday", game="tuxedo", format="live", starts_at=now_ms() + 10**7)["code"],
    }
    guesser = behind("192.0.2.4", Visitor(site))
    assert set(statuses_until_refused(lambda _: guesser.request("GET", "races/AAAAAA"), 200)) == {404}

    def right_code_is_refused(kind):
        # The allowance grows back, and a wrong code uses up what has.
        guesser.request("GET", f"{kind}/AAAAAA")
        return guesser.request("GET", f"{kind}/{codes[kind]}").status_code == 429

    for kind, code in codes.items():
        assert any(right_code_is_refused(kind) for _ in range(5)), kind
        assert behind("192.0.2.4", ann).get(f"{kind}/{code}")["code"] == code


def test_a_reconnecting_burst_passes_and_a_flood_is_closed(site):
    flooder, neighbour = Guest(site), Guest(site)
    code, (flooding, calm) = start_race(flooder, neighbour)
    acked = flooding.play(shuffling(500))["seq"]
    with pytest.raises(ConnectionClosed) as closed:
        flooding.play(shuffling(2 * FRAME_BURST), first=acked + 1)
    assert closed.value.rcvd.code == 4429
    assert calm.play(["1-a"])["seq"] == 1
    assert flooder.connect(code).next("state")["you"]["seq"] >= FRAME_BURST - 1


def test_sockets_per_player(site):
    ann = Guest(site)
    code = ann.host()
    for _ in range(SOCKETS_PER_PLAYER):
        ann.connect(code).next("state")
    assert ann.connect(code).next("error")["error"] == "too_many_sockets"


def test_metrics_are_off_unless_asked_for(site, server):
    assert httpx.get(f"{server.url}/metrics", trust_env=False).status_code == 404
    _, (socket,) = start_race(Guest(site))
    socket.play(["1-a"])
    assert Visitor(site).open("/nowhere").status_code == 404
    lines = httpx.get(f"{site.url}/metrics", trust_env=False).text.splitlines()
    figures = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    for name in ("sockets", "races", "moves_total", "commit_seconds_count", "http_request_seconds_count"):
        assert float(figures[f"solitaire_{name}"]) >= 1
    ok, missing, failed = (float(figures[f'solitaire_http_responses_total{{status="{n}"}}']) for n in (200, 404, 500))
    assert (ok >= 2, missing >= 1, failed) == (True, True, 0)


def test_the_solvers_queues_are_measured(monkeypatch):
    import_module("solitaire_site.serving.metering")
    monkeypatch.setattr(workers.WorkerPool, "waiting", property(lambda pool: 3 if pool is workers.dealing else 0))
    queues = ("analysis", "dealing", "studies")
    assert [REGISTRY.get_sample_value("solitaire_solver_waiting", {"queue": name}) for name in queues] == [0, 3, 0]


def test_no_secret_reaches_the_log(site):
    ann = Guest(site)
    ann.refusal("GET", f"races/{ann.token}")
    Visitor(site, {"Authorization": f"Bearer {ann.token}x"}).refusal("GET", "me")
    assert site.log.splitlines() == [f"Solitaire Race is running at {site.url}/ (Ctrl+C stops it)"]


@pytest.mark.parametrize(
    ("address", "network"),
    [("192.0.2.1", "192.0.2.1"), ("::ffff:192.0.2.1", "192.0.2.1"), ("2001:db8::1:2", "2001:db8::/64"), ("", "")],
)
def test_an_ipv6_network_counts_as_one_address(address, network):
    assert limits.network_of(address) == network
