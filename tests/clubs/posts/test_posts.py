import json
from datetime import datetime, timedelta

import pytest

from games.clock import DAY_MS, now_ms
from games.clubs.events.reminders import remind_entrants
from games.clubs.models import Post
from games.clubs.posts import news
from games.clubs.posts.sending import send
from games.common.waits import WAITS
from tests.clients import Guest
from tests.clubs.posts.services import is_signed, refusal
from tests.clubs.shortcuts import MINUTE, call, new_club, new_event, people, play_deal, tick
from tests.clubs.weeks.shortcuts import MONDAY, go_to, play_daily
from tests.matches.shortcuts import notices, post
from tests.outbound.stand_in import HANG, StandIn
from tests.races.shortcuts import guest
from tests.server import Server, wait_until
from tests.standings.shortcuts import get

pytestmark = pytest.mark.django_db(transaction=True)  # a sender gives its connection back while it waits


@pytest.fixture
def service(settings):
    with StandIn(refusal) as running:
        settings.OUTBOUND_ALLOW = {running.host}
        yield running


@pytest.fixture
def club(site):
    go_to(site, MONDAY)
    made = new_club(owner := guest("Ann"), daily_game="tuxedo")
    made.owner, made.hooks = owner, f"clubs/{made.code}/webhooks"
    return made


def add(club, service, kind):
    return post(club.owner, club.hooks, url=f" {service.url}/{kind} ", format=kind.upper())


def deliver():
    """What the sender does, in this thread."""
    for row in Post.objects.filter(due_at__lte=now_ms()).order_by("pk"):
        Post.objects.filter(pk=row.pk).update(tries=row.tries + 1)
        send(row)


def bodies(service, path):
    return [json.loads(each.body) for each in service.at(path)]


def test_names_ping_nobody_and_format_nothing(site, club, service):
    names = ["@everyone <@1> **hi**", "<!channel> & https://a.example", "`x` _y_ ||z|| [a](b)"]
    for kind in ("discord", "slack", "json"):
        add(club, service, kind)
    for seconds, name in enumerate(names, 60):
        post(player := guest(name), f"clubs/{club.code}/join", invite=club.invite)
        play_daily(site, player, MONDAY, float(seconds))
    for hour in (7.9, 8, 9):
        go_to(site, MONDAY + timedelta(1), hour)
        news.post_mornings()
        assert Post.objects.count() == (3 if hour >= 8 else 0)
    deliver()
    link = f"http://testserver/clubs/{club.code}/today"
    (discord,), (slack,) = bodies(service, "/discord?wait=true"), bodies(service, "/slack")
    assert discord == {
        "allowed_mentions": {"parse": []},
        "content": "Yesterday’s Tuxedo at Third floor:\n"
        "🥇 \\@everyone \\<\\@1\\> \\*\\*hi\\*\\* · 1:00.0\n"
        "🥈 \\<\\!channel\\> \\& https\\:\\/\\/a\\.example · 1:01.0\n"
        "🥉 \\`x\\` \\_y\\_ \\|\\|z\\|\\| \\[a\\]\\(b\\) · 1:02.0\n"
        f"Play today’s: {link}",
    }
    assert (slack["mrkdwn"], slack["text"].split("\n")[2]) == (
        False,
        "🥈 &lt;!channel&gt; &amp; https://a.example · 1:01.0",
    )
    (body,) = bodies(service, "/json")
    assert (body["type"], body["data"]["url"]) == ("day.finished", link)
    assert [row["name"] for row in body["data"]["standings"]] == names
    assert datetime.fromisoformat(body["timestamp"]).isoformat() == "2031-03-04T08:00:00+00:00"


def test_the_longest_post_fits_each_service(site, club, service):
    for kind in ("discord", "slack", "json"):
        add(club, service, kind)
    field = {guest(f"{number:02}" + "*&🂡" * 10): 60.0 for number in range(22)}
    for player in field:
        post(player, f"clubs/{club.code}/join", invite=club.invite)
    play_deal(site, new_event(club.owner, *field, club=club, name="*&" * 30), field)
    deliver()
    assert [each["last_status"] for each in get(club.hooks, club.owner)["items"]] == [201] * 3
    assert len(bodies(service, "/json")[-1]["data"]["standings"]) == 20


def test_an_events_and_a_seasons_news_and_what_is_muted(site, club, service):
    ann, _chat, muted = club.owner, add(club, service, "slack"), add(club, service, "discord")
    add(club, service, "json")
    call(ann, "PATCH", f"{club.hooks}/{muted['id']}", muted=["event"])
    post(ann, f"clubs/{club.code}/seasons", name="Spring", starts_at=now_ms() + 1, ends_at=now_ms() + DAY_MS)
    event = new_event(ann, ann, club=club, repeat="weekly")
    call(ann, "PATCH", f"events/{event.code}", starts_at=now_ms() + 2 * MINUTE)
    remind_entrants()
    remind_entrants()
    play_deal(site, event, {ann: 60.0})
    deliver()
    post(ann, f"events/{club.events.latest('pk').code}/cancel", stop_repeating=True)
    deliver()
    tick(site, DAY_MS)
    deliver()
    types = "event.scheduled event.changed event.soon event.scheduled event.finished event.cancelled season.finished"
    assert [body["type"] for body in bodies(service, "/json")] == types.split()
    assert (len(service.at("/slack")), len(service.at("/discord?wait=true"))) == (6, 1)


def test_failures_are_retried_with_growing_pauses_under_one_id(site, club, service, monkeypatch):
    monkeypatch.setattr(WAITS, "outbound", 1)
    added = add(club, service, "json")
    service.answers["/json"] = [
        500,
        (302, {"Location": service.url + "/elsewhere"}),
        HANG,
        (429, {"Retry-After": "900"}),
    ]
    post(club.owner, f"{club.hooks}/{added['id']}/test")
    pauses = []
    for _ in range(4):
        deliver()
        pauses.append((Post.objects.get().due_at - now_ms()) // 1000)
        site.advance(pauses[-1] * 1000)
    deliver()
    assert (pauses, Post.objects.count()) == ([5, 20, 80, 900], 0)
    assert all(each.path == "/json" and is_signed(each, added["secret"]) for each in service.posted)
    headers = [{each.headers[name] for each in service.posted} for name in ("webhook-id", "webhook-timestamp")]
    assert [len(values) for values in headers] == [1, len(service.posted)]


@pytest.mark.parametrize(("kind", "path", "status"), [("discord", "/discord?wait=true", 404), ("json", "/json", 410)])
def test_an_address_that_is_gone_is_turned_off_and_the_organisers_told(club, service, kind, path, status):
    add(club, service, kind)
    service.answers[path] = [status]
    for _ in range(2):
        new_event(club.owner, club=club)
        deliver()
    (listed,) = get(club.hooks, club.owner)["items"]
    assert (len(service.posted), listed["active"], listed["last_status"]) == (1, False, status)
    assert notices(club.owner, "url") == [(f"http://testserver/clubs/{club.code}/settings",)]


def test_who_may_add_what(club, service, settings):
    (bob,) = people("Bob")
    post(bob, f"clubs/{club.code}/join", invite=club.invite)
    first = add(club, service, "slack")
    for method, path in (("GET", ""), ("POST", ""), ("DELETE", f"/{first['id']}"), ("POST", f"/{first['id']}/test")):
        assert call(bob, method, club.hooks + path, url=service.url) == (403, "not_organiser")
    assert call(club.owner, "POST", club.hooks, url="https://localhost/", format="json") == (422, "bad_address")
    assert add(club, service, "slack")["id"] == first["id"]
    listed = str(get(club.hooks, club.owner))
    assert (first["secret"] in listed, "/slack" in listed) == (False, False)
    statuses = [call(club.owner, "POST", club.hooks, url=f"{service.url}/{number}")[0] for number in range(5)]
    assert statuses == [200, 200, 200, 200, 409]
    settings.RATE_LIMITS = True
    assert [call(club.owner, "POST", f"{club.hooks}/{first['id']}/test")[0] for _ in range(7)] == [200] * 6 + [429]


def test_a_real_server_posts_in_order(tmp_path, service):
    service.answers["/json"] = [503]
    with Server(tmp_path, waits="sweep=0.1,retry=0.2", SOLITAIRE_OUTBOUND_ALLOW=service.host) as server:
        ann = Guest(server)
        code = ann.post("clubs", name="Ours")["code"]
        ann.post(f"clubs/{code}/webhooks", url=service.url + "/json", format="json")
        event = ann.post("events", name="Friday", game="tuxedo", format="live", starts_at=now_ms() + DAY_MS, club=code)
        ann.post(f"events/{event['code']}/cancel")
        wait_until(lambda: len(service.posted) == 3, "the posts")
    assert [body["type"] for body in bodies(service, "/json")] == ["event.scheduled"] * 2 + ["event.cancelled"]
