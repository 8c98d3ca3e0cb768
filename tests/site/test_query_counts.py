"""What each step of a race asks of the database. A count may fall; think twice before letting one rise."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from games.deals import pool
from games.races.live.view import Asked, load_view
from games.races.models import Race
from games.races.rooms.seating import set_ready
from games.races.running.lifecycle import settle
from games.rules import VARIANTS
from tests.races.shortcuts import win


@pytest.mark.django_db
def test_the_steps_of_a_race(clock):
    pool.prove_deal(VARIANTS["tuxedo"], "easy").save()
    counts, host, friend = {}, Client(), Client()

    def step(name, action):
        with CaptureQueriesContext(connection) as queries:
            answer = action()
        counts[name] = sum("SAVEPOINT" not in query["sql"] for query in queries)
        return answer

    def post(client, route, **body):
        return client.post(f"/api/v1/{route}", body, "application/json").json()

    step("home", lambda: host.get("/"))
    step("new guest", lambda: post(host, "session"))
    step("me", lambda: host.get("/api/v1/me"))
    code = step("new room", lambda: post(host, "races", game="tuxedo", difficulty="easy"))["code"]
    step("room page", lambda: host.get(f"/r/{code}"))
    post(friend, "session")
    step("join", lambda: post(friend, f"races/{code}/join"))
    race = Race.objects.get()
    first, second = (entry.player for entry in race.entries.order_by("pk"))
    step("snapshot", lambda: load_view(Asked(race.pk, {}, {first.pk})))
    step("ready", lambda: set_ready(race.pk, first.pk, True))
    set_ready(race.pk, second.pk, True)
    clock.advance(3000)
    step("start", lambda: settle(race.pk))
    win(race, first, 60_000)
    step("finish", lambda: win(race, second, 70_000))
    step("ratings", lambda: host.get(f"/api/v1/races/{code}/ratings"))
    step("lobby", lambda: host.get("/api/v1/lobby"))
    step("leaderboard", lambda: host.get("/leaderboards"))
    step("profile", lambda: host.get(f"/players/{first.pk}"))
    step("replay", lambda: host.get(f"/replays/{code}"))
    assert counts == {
        "home": 1,
        "new guest": 3,
        "me": 2,
        "new room": 17,
        "room page": 7,
        "join": 14,
        "snapshot": 2,
        "ready": 5,
        "start": 8,
        "finish": 20,
        "ratings": 2,
        "lobby": 2,
        "leaderboard": 9,
        "profile": 22,
        "replay": 14,
    }
