"""From all that a stranger can read, no chain of links and codes leads to a private room or a private club's event."""

import random
import re

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from games.accounts.moderation.actions import set_banned
from games.accounts.services import delete_account
from games.clubs.membership import members
from games.races.challenges import issue_challenge
from games.races.codes import ALPHABET
from games.races.models import Race, Room
from games.races.options import Options
from games.races.rooms import membership
from games.races.rooms.hosting import create_race
from games.races.rooms.rematches import accept_rematch, enter_room
from games.races.rooms.seating import join_race, leave_race
from games.races.visibility.result_codes import race_id_in, result_code
from tests.clients import Browser, Guest, start_race
from tests.clubs.shortcuts import call, held, new_club, people
from tests.races.shortcuts import finish, guest, run, win
from tests.standings.shortcuts import board, client_of, get

CODE = re.compile(rf"(?<![\w-])[{ALPHABET}]{{6,16}}(?![\w-])")
READS = [
    *(f"/api/v1/races/%s{tail}" for tail in ("", "/replay", "/ratings")),
    *("/api/v1/rooms/%s", "/api/v1/challenges/%s", "/api/v1/events/%s/runs", "/api/v1/clubs/%s/events"),
    *("/r/%s", "/r/%s/latest", "/replays/%s", "/c/%s", "/e/%s", "/join?code=%s", "/leaderboards/tuxedo?race=%s"),
]
WRITES = ["races/%s/join", "races/%s/rematch", "rooms/%s/join", "events/%s/join"]


def crawl(viewer, paths):
    """Every code that these pages lead to."""
    client, found, unread = client_of(viewer), set(), list(paths)
    while unread:
        response = client.get(unread.pop())
        codes = set(CODE.findall(response.text + response.get("Location", ""))) - found
        found |= codes
        unread += [path % code for code in codes for path in READS]
    return found


def play_an_evening(clock, chance, players):
    """Gives its races. The last is waiting, with a seat free."""
    race = create_race(players[0], Options(game="tuxedo", seats=4))
    for player in players[1:]:
        join_race(race.pk, player)
    races = [race]
    for _ in range(chance.randint(1, 2)):
        race = finish(clock, win(run(clock, race), chance.choice(players), chance.randrange(60_000, 90_000)))
        races += [race := accept_rematch(race, player) for player in players[:1]]
        for player in players[1:]:
            join_race(race.pk, player)
    return races


@pytest.mark.parametrize("seed", range(3))
def test_no_chain_of_codes_leads_a_stranger_in(site, settings, seed):
    settings.RATE_LIMITS = False
    chance, (ann, bob, cy, removed, stranger) = random.Random(seed), people("Ann Bob Cy Dee Eve")
    private = [race for players in ([ann, bob], [cy, ann, bob]) for race in play_an_evening(site, chance, players)]
    club = new_club(ann, bob, removed)
    event = held(site, ann, {ann: 70.0, bob: 80.0}, club=club)
    members.remove(club.pk, ann, removed.pk)
    runs = list(Race.objects.filter(event_run__round__event=event))
    shared = issue_challenge(Race.objects.get(pk=private[0].pk), ann)

    paths = ["/", "/replays", "/lobby", "/api/v1/lobby", "/api/v1/replays", f"/c/{shared.code}"]
    paths += [f"{root}/leaderboards/tuxedo?by={by}" for root in ("", "/api/v1") for by in ("time", "rating", "daily")]
    paths += [f"/api/v1/leaderboards/tuxedo?deal={race.deal.number}" for race in [*private, *runs]]
    paths += [path % each.pk for each in (ann, bob, cy) for path in ("/players/%s", "/api/v1/players/%s/races")]
    viewer = [None, stranger, removed][seed]
    found = crawl(viewer, paths)
    assert any(map(race_id_in, found))
    assert not found & {club.code, club.invite, event.code, *(race.code for race in [*private, *runs])}
    assert {call(stranger, "POST", route % code)[0] for code in found for route in WRITES} == {404}
    assert crawl(ann, paths) >= {event.code, *(race.code for race in private)}

    old_links = [path % race.code for race in runs for path in ("/r/%s", "/replays/%s", "/api/v1/races/%s/replay")]
    assert {client_of(viewer).get(path).status_code for path in old_links} == {403}


def test_a_boards_code_opens_the_result_and_the_replay(site):
    ann, bob = people("Ann Bob")
    first, *_later = play_an_evening(site, random.Random(1), [ann, bob])
    (row,) = board(by="time")["items"]
    race = get(f"races/{row['race'].lower()}")
    assert (race["code"], race["next"], race["room"]["members"]) == (row["race"], None, [])
    assert [player["name"] for player in race["players"]] == ["Ann", "Bob"]
    assert all("Bob" in client_of().get(path).text for path in (row["replay_url"], f"/r/{row['race']}"))
    assert board(ann, by="time")["items"][0]["race"] == first.code
    assert race_id_in(result_code(first.pk + 1)[:7] + row["race"][7:]) is None


@pytest.mark.django_db
@pytest.mark.parametrize("goes", [delete_account, lambda host: set_banned(host, True), "leaves"])
def test_a_room_passes_to_a_regular_who_is_there(clock, goes):
    host, absent, present, stranger = (guest() for _ in range(4))
    race = create_race(host, Options(game="tuxedo", deal=1, seats=4))
    for player in (absent, present):
        join_race(race.pk, player)
    finish(clock, race)
    leave_race(race.pk, host) if goes == "leaves" else goes(host)
    following = enter_room(Room.objects.get(), stranger, ready=False)
    assert call(stranger, "POST", f"races/{following.code}/remove", player=present.pk) == (403, "not_host")
    membership.note_present(following.pk, {stranger.pk, present.pk})
    membership.note_present(following.pk, {absent.pk})
    race = get(f"rooms/{race.code}")
    assert race["host"] == race["room"]["host"] == present.pk


def test_a_leaving_host_hands_over_to_someone_whose_tab_is_open(ann, bob):
    cy = Guest(bob.server)
    code, (hers, closed, open_) = start_race(ann, bob, cy)
    for socket in (hers, closed, open_):
        socket.send("resign")
    closed.state("finished")
    closed.close()
    open_.next("presence", lambda frame: frame["connected"] == [ann.id, cy.id])
    ann.post(f"races/{code}/leave")
    open_.next("state", lambda frame: frame["race"]["room"]["host"] == cy.id)
    with pytest.raises(InvalidStatus):
        Guest(ann.server).connect("2" * 16)


@pytest.mark.parametrize("frame", [{"kind": "move", "seq": 1, "move": "1-a"}, {"kind": "resign"}])
def test_a_tab_does_nothing_after_a_logout(server, frame):
    player = Browser(server)
    player.submit("/account/signup", username=f"u{random.getrandbits(40)}", password="a long enough phrase")
    code, (socket,) = start_race(player.as_guest())
    assert player.submit("/account/logout").status_code == 302
    with pytest.raises(ConnectionClosed) as closed:  # noqa: PT012
        socket.send(**frame)
        socket.next("never")
    assert closed.value.rcvd.code == 4403
    assert [(each["seq"], each["result"]) for each in Guest(server).get(f"races/{code}")["players"]] == [(0, None)]
