import pytest
from django.core.management import call_command

from games.accounts.services import delete_account
from games.clock import now_ms
from games.players.models import Player
from games.races.challenges import accept_challenge, issue_challenge
from games.races.models import Race
from games.races.pruning import prune
from games.races.visibility.sightings import has_met, note_sight
from games.standings.models import Finish
from tests.accounts.shortcuts import PASSWORD, browser_guest, log_in, member, whoami
from tests.races.shortcuts import guest, run, win
from tests.standings.shortcuts import client_of, column, end, everything, get, new_deal, play, seated, todays_deal

pytestmark = pytest.mark.django_db


@pytest.fixture
def owner():
    return member("Ann")[1]


@pytest.fixture
def phone():
    client, client.guest = browser_guest("Phone")
    return client


def test_a_guests_races_join_the_account_and_move_no_rating(clock, owner, phone):
    bob, script, watched = guest("Bob"), client_of(phone.guest), new_deal()
    for player in (owner, phone.guest, owner):
        play(clock, {player: 60, bob: 70})
    note_sight(phone.guest.pk, watched.pk)
    ratings = [row for row in column("rating") if row[0] != "Phone"]
    log_in(phone)
    assert (whoami(phone), whoami(script), column("rating")) == (owner.pk, None, ratings)
    assert (get(f"players/{owner.pk}")["wins"], column("races")) == (3, [("Ann", 2), ("Bob", 3)])
    assert [each["rating_change"] is None for each in get(f"players/{owner.pk}/races")["items"]] == [False, True, False]
    assert get(f"players/{phone.guest.pk}")["id"] == owner.pk
    assert has_met(owner.pk, watched.pk)
    merged = everything()
    Finish.objects.all().delete()
    call_command("recompute_ratings")
    assert everything() == merged


def test_a_login_only_asks_and_says_what_would_be_lost(clock, owner, phone):
    deal = todays_deal()
    play(clock, {phone.guest: "resigned"}, deal=deal)
    play(clock, {owner: 90}, deal=deal)
    for player in (owner, phone.guest):
        play(clock, {player: 60, guest(): 70})
    question = phone.post("/account/login?next=/daily", {"username": "ann", "password": PASSWORD}, follow=True).text
    assert "Your win of the Tuxedo daily" in question
    assert ("The guest’s rating in Tuxedo" in question, 'href="/daily">Keep them apart' in question) == (True, True)
    phone.post("/account/guest", {"guest": phone.guest.pk + 1})
    assert (whoami(phone), get(f"players/{owner.pk}")["daily_streak"]["current"]) == (owner.pk, 1)
    assert 'href="/account/guest"' in phone.get("/account").text
    for _twice in range(2):
        assert phone.post("/account/guest?next=/daily", {"guest": phone.guest.pk}).url == "/daily"
    assert (get(f"players/{owner.pk}")["daily_streak"]["current"], owner.entries.count()) == (0, 4)


def test_an_account_with_no_rating_takes_the_guests(clock, owner, phone):
    play(clock, {phone.guest: 60, guest("Bob"): 70})
    log_in(phone, add_guest=False)
    assert "Their rating in Tuxedo would become yours" in phone.get("/account/guest").text
    phone.post("/account/guest", {"guest": phone.guest.pk})
    assert column("rating") == [("Ann", 1561), ("Bob", 1439)]
    merged = everything()
    call_command("recompute_ratings")
    assert everything() == merged


def test_a_guest_who_has_done_nothing_is_not_asked_about(owner, phone):
    assert log_in(phone, add_guest=False).url == "/account"


def test_racing_oneself_earns_nothing_and_costs_the_others_nothing(clock, owner, phone):
    play(clock, {owner: 60, phone.guest: "resigned"})
    shared = play(clock, {phone.guest: 50, guest("Bob"): 60, owner: 70})
    log_in(phone)
    assert column("rating") == [("Bob", 1561), ("Ann", 1439)]
    assert shared.entries.count() == 3
    history = get(f"players/{owner.pk}/races")["items"]
    assert [(each["place"], [rival["name"] for rival in each["opponents"]]) for each in history] == [
        (2, ["Bob"]),
        (1, []),
    ]
    assert get(f"players/{owner.pk}")["races"] == 1


@pytest.mark.parametrize("guest_first", [True, False])
def test_only_the_earlier_attempt_at_a_deal_counts(clock, owner, phone, guest_first):
    deal = todays_deal()
    first, second = (phone.guest, owner) if guest_first else (owner, phone.guest)
    play(clock, {first: 200}, deal=deal)
    play(clock, {second: 30}, deal=deal)
    log_in(phone)
    assert column("time_ms", by="time") == [("Ann", 200_000)]
    assert Finish.objects.exclude(day=None).get().time_ms == 200_000


def test_unfinished_races_rooms_and_challenges_carry_on(clock, owner, phone):
    bob = guest("Bob")
    challenge = issue_challenge(win(run(clock, seated([phone.guest])), phone.guest, 60_000), phone.guest)
    haunted = accept_challenge(challenge, bob)
    running, twice = run(clock, seated([phone.guest, bob])), seated([phone.guest, owner, bob])
    log_in(phone)
    twice = Race.objects.get(pk=twice.pk)
    assert (twice.host, twice.room.owner) == (owner, owner)
    assert {entry.player for entry in twice.entries.all()} == {owner, bob}
    assert get(f"challenges/{challenge.code}")["player"] == owner.pk
    assert [each["name"] for each in get(f"races/{haunted.code}")["players"]] == ["Bob", "Ann"]
    end(running, {owner: 50, bob: 60})
    # Or a guest would log in just before winning.
    assert (column("rating"), get(f"players/{owner.pk}")["wins"]) == ([("Bob", 1439)], 1)


@pytest.mark.parametrize("banned", [True, False])
def test_a_banned_guest_or_someone_elses_is_left_out(clock, owner, phone, banned):
    play(clock, {phone.guest: 60})
    Player.objects.filter(pk=phone.guest.pk).update(banned=banned)
    log_in(phone, add_guest=banned)
    assert (whoami(phone), owner.entries.count()) == (owner.pk, 0)


@pytest.mark.parametrize("deleted", [False, True])
def test_pruning_keeps_merged_guests_and_their_ghosts(clock, owner, phone, deleted):
    if not deleted:
        challenge = issue_challenge(win(run(clock, seated([phone.guest])), phone.guest, 60_000), phone.guest)
        accept_challenge(challenge, guest())
    log_in(phone)
    if deleted:
        delete_account(owner)
    idle = guest()
    assert prune(now_ms() + 1).guests == 1
    assert list(Player.objects.filter(pk__in=[idle.pk, phone.guest.pk])) == [phone.guest]
