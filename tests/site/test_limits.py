import httpx
import pytest
from websockets import ConnectionClosed

from games import limits
from games.races.live.consumer import FRAME_BURST, SOCKETS_PER_PLAYER
from tests.clients import Guest, Visitor, shuffling, start_race
from tests.server import Server


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    env = {"SOLITAIRE_RATE_LIMITS": "on", "SOLITAIRE_BEHIND_PROXY": "on", "SOLITAIRE_METRICS": "on"}
    with Server(tmp_path_factory.mktemp("limited"), **env) as running:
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


def test_guests_are_limited_by_the_address_that_the_proxy_saw(site):
    def attempt(number):
        return behind(f"198.51.100.{number}, 192.0.2.1", Visitor(site)).request("POST", "guests")

    assert len(statuses_until_refused(attempt, 200)) >= limits.GUESTS.burst
    assert behind("192.0.2.2", Visitor(site)).post("guests")["token"]


def test_rooms_are_limited(site):
    host = behind("192.0.2.3", Guest(site))
    made = statuses_until_refused(lambda _: host.request("POST", "races", json={"game": "tuxedo", "deal": 1}), 400)
    assert (len(made) >= limits.ROOMS.burst, set(made)) == (True, {200})


def test_a_guesser_learns_nothing_and_locks_no_player_out(site):
    ann = Guest(site)
    code, guesser = ann.host(), behind("192.0.2.4", Visitor(site))
    assert set(statuses_until_refused(lambda _: guesser.request("GET", "races/AAAAAA"), 200)) == {404}

    def right_code_is_refused():
        # The allowance grows back, and a wrong code uses up what has.
        guesser.request("GET", "races/AAAAAA")
        return guesser.request("GET", f"races/{code}").status_code == 429

    assert any(right_code_is_refused() for _ in range(5))
    assert behind("192.0.2.4", ann).get(f"races/{code}")["code"] == code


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
    lines = httpx.get(f"{site.url}/metrics", trust_env=False).text.splitlines()
    figures = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
    for name in ("sockets", "races", "moves_total", "commit_seconds_count"):
        assert float(figures[f"solitaire_{name}"]) >= 1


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
