"""A site for members only."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from games.accounts.models import Announcement, Invitation
from games.accounts.moderation.actions import set_banned
from games.clock import now_ms
from games.common.errors import Refused
from games.players.models import Player
from games.players.services import issue_token
from games.races.pruning import prune
from games.realtime.handshake import identify
from tests.accounts.shortcuts import PASSWORD, log_in, member, whoami
from tests.races.shortcuts import guest
from tests.standings.shortcuts import client_of, seated

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann(settings):
    """Here since before the site closed its doors."""
    player = member("Ann")[1]
    settings.MEMBERS_ONLY = True
    return player


def every_path(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + re.sub(r"<[^>]+>", "1", str(pattern.pattern))
        if not isinstance(pattern, URLResolver):
            yield path
        elif path != "/admin/":
            yield from every_path(pattern.url_patterns, path)


def test_a_stranger_reaches_only_the_ways_in(ann):
    stranger = Client()
    reached = {path for path in every_path() for ask in (stranger.get, stranger.post) if ask(path).status_code != 403}
    assert reached == {
        *("/invitation", "/account/login", "/account/logout", "/account/forgot", "/account/reset", "/privacy"),
        *("/admin", "/admin/logout/", "/healthz", "/metrics", "/manifest.webmanifest", "/favicon.ico"),
        *("/admin/login/", "/admin/password_change/", "/translations.js", "/worker.js", "/offline"),
        *("/device", "/api/v1/device-link", "/api/v1/device-link/check", "/calendars/1.ics"),
    }
    assert stranger.post("/api/v1/session").json()["error"] == "members_only"
    assert client_of(ann).post("/api/v1/guests", {}, "application/json").json()["error"] == "members_only"
    assert Player.objects.count() == 1
    log_in(stranger)
    assert stranger.get("/leaderboards").status_code == 200


def test_an_announcement_is_for_members_too(ann):
    Announcement.objects.create(text="Party at mine")
    for path in ("/", "/account/login", "/privacy", "/nowhere"):
        assert "Party at mine" not in Client().get(path).text
    assert "Party at mine" in client_of(ann).get("/").text
    set_banned(ann, True)
    assert "Party at mine" not in client_of(ann).get("/account").text


def test_a_socket_is_for_members_too(ann, rf):
    route = {"kwargs": {"code": seated([guest()]).code}}
    with pytest.raises(Refused, match="members"):
        identify({"url_route": route, "request": rf.get("/")}, lambda *_: 1)
    request = rf.get("/", headers={"Authorization": f"Bearer {issue_token(ann)}"})
    assert identify({"url_route": route, "request": request}, lambda *_: 1).player_id == ann.pk


def test_an_invitation_lets_in_as_many_as_it_has_places(ann, admin_client):
    admin_client.post("/admin/accounts/invitation/add/", {"note": "Bob", "places": 1})
    link = re.search(r'to-copy">([^<]+)', admin_client.get("/admin/accounts/invitation/").text)[1]
    bob, late = Client(), Client()
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', bob.get(link).text)[1]
    assert "Choose another" in bob.post("/invitation", {"code": link, "name": "You"}).text
    form, cookies = {"code": link.lower(), "name": "Bob", "csrfmiddlewaretoken": token}, bob.cookies.output(header="")
    for _tap in range(2):  # a browser drops the first answer
        (bob := Client()).cookies.load(cookies)
        assert bob.post("/invitation?next=/lobby", form)["Location"] == "/lobby"
    assert bob.get(link).url == "/"
    assert late.get(link).status_code == 404
    assert "used up" in late.post("/invitation", {"code": link}).text
    prune(now_ms() + 1)
    assert bob.post("/account/signup", {"username": "bob", "password": PASSWORD}).status_code == 302
    came_in = admin_client.get(f"/admin/players/player/?admissions__invitation={Invitation.objects.get().pk}")
    assert [player.pk for player in came_in.context["cl"].result_list] == [whoami(bob)]


def test_an_invitation_lapses(ann):
    code = Invitation.objects.create(note="Late", until=timezone.now() - timedelta(seconds=1)).code
    assert "out of date" in Client().post("/invitation", {"code": code}).text


def test_a_banned_member_keeps_only_their_data(ann):
    set_banned(ann, True)
    client = client_of(ann)
    statuses = [client.get(path).status_code for path in ("/lobby", "/api/v1/lobby", "/account", "/api/v1/me/data")]
    assert statuses == [403, 403, 200, 200]


@pytest.mark.parametrize("closed", [True, False])
def test_the_page_on_what_is_stored_says_who_the_public_are(settings, closed):
    settings.MEMBERS_ONLY = closed
    assert ("mean its members" in Client().get("/privacy").text) == closed
