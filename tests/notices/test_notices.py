import pytest

from games.accounts.moderation.actions import set_banned
from games.accounts.moderation.rulings import take_name_away
from games.clock import DAY_MS
from games.clubs.events.reminders import remind_entrants
from games.notices.models import Push
from games.notices.push.subscriptions import MOST_BROWSERS
from games.notices.services import notify
from games.players.blocks import block
from tests.accounts.shortcuts import member
from tests.clubs.shortcuts import MINUTE, call, new_club, new_event, people, play_deal, tick
from tests.matches.shortcuts import new_match, notices, post
from tests.notices.push_browser import PushBrowser
from tests.outbound.stand_in import StandIn
from tests.races.shortcuts import guest
from tests.standings.shortcuts import client_of, get


@pytest.fixture
def subscription(settings):
    with StandIn() as service:
        settings.OUTBOUND_ALLOW = {service.host}
        yield lambda: PushBrowser(service).subscription


def invite(player, actor, number=0):
    notify(player.pk, "match_invite", f"/m/{number}", actor.pk, game="tuxedo")


def test_notices_are_read_up_to_an_id_and_only_ones_own(site):
    ann, bob = people("Ann Bob")
    for number in range(3):
        invite(ann, bob, number)
    ids = [each[0] for each in notices(ann, "id")]
    assert ids == sorted(ids, reverse=True)
    post(bob, "me/notices/read", up_to=ids[0])
    assert post(ann, "me/notices/read", up_to=ids[1]) == {"unread": 1}
    assert notices(ann, "url", "read")[:2] == [("http://testserver/m/2", False), ("http://testserver/m/1", True)]


def test_a_block_silences_a_person_even_in_the_past(site):
    ann, bob = people("Ann Bob")
    invite(ann, bob, 1)
    block(ann, bob)
    invite(ann, bob, 2)
    assert notices(ann, "id") == []


def test_a_name_stays_text(site):
    ann = guest()
    inviter = guest("<i>%(game)s</i>")
    new_club(inviter, ann)
    new_match(inviter, rival=ann.pk)
    for path in ("/", "/notices"):
        assert "&lt;i&gt;%(game)s&lt;/i&gt; invites you" in client_of(ann).get(path).text


def test_entrants_hear_of_an_event_before_it_and_after(site):
    ann, bob = people("Ann Bob")
    event = new_event(ann, ann, bob, starts_at=site.time_ns() // 10**6 + 60 * MINUTE)
    for minutes in (0, 55, 1):
        tick(site, minutes * MINUTE)
        remind_entrants()
    assert notices(bob, "kind") == [("event_soon",)]
    play_deal(site, event, {ann: 60.0, bob: 70.0})
    assert notices(bob, "kind", "text")[0] == ("event_result", "You finished number 2 of 2 in “Friday”.")


def test_a_player_hears_what_a_moderator_did(site):
    ann = guest("Ann")
    take_name_away(ann, ann.name)
    set_banned(ann, True)
    assert notices(ann, "kind") == [("moderation",)] * 2


def test_only_five_a_day_are_pushed_and_none_of_a_muted_kind(site, subscription):
    ann, bob = people("Ann Bob")
    post(ann, "me/push", **subscription())
    for number in range(8):
        invite(ann, bob, number)
    assert (Push.objects.count(), get("me/notices", ann)["count"]) == (5, 8)
    site.advance(DAY_MS)
    assert call(ann, "PUT", "me/push/muted", muted=["invited"]) == (200, {"muted": ["invited"]})
    invite(ann, bob, 9)
    notify(ann.pk, "match_turn", "/m/9", bob.pk, game="tuxedo")
    assert [push.notice.kind for push in Push.objects.order_by("pk")[5:]] == ["your_turn"]


def test_an_endpoint_has_one_owner_and_goes_at_logout(site, subscription):
    (browser, ann), bob, given = member("Ann"), guest(), subscription()
    taken = post(bob, "me/push", **given)["id"]
    invite(bob, ann)
    own = browser.post("/api/v1/me/push", given, content_type="application/json").json()["id"]
    assert (Push.objects.count(), call(bob, "DELETE", f"me/push/{taken}")[0]) == (0, 404)
    assert (call(bob, "DELETE", f"me/push/{own}")[0], ann.subscriptions.count()) == (404, 1)
    browser.post("/account/logout")
    assert ann.subscriptions.count() == 0


def test_bad_subscriptions_are_refused(site, subscription):
    ann, good = guest(), subscription()
    assert call(ann, "POST", "me/push", **good | {"endpoint": "https://localhost/"}) == (422, "bad_address")
    for keys in ({"auth": "AAAA"}, {"p256dh": "AAAA"}, {"p256dh": "é"}, {"auth": "A"}):
        assert call(ann, "POST", "me/push", **good | {"keys": good["keys"] | keys})[0] == 422
    for _ in range(MOST_BROWSERS):
        post(ann, "me/push", **subscription())
    assert call(ann, "POST", "me/push", **good) == (409, "too_many_subscriptions")
