import json
import re

import pytest

from games.accounts.login.merging import merge_guest
from games.accounts.moderation.actions import set_banned
from games.accounts.services import delete_account
from games.clock import DAY_MS, now_ms
from games.matches import playing
from games.matches.models import Match
from games.players.blocks import block
from games.races.challenges import accept_challenge, issue_challenge
from games.races.models import Race
from games.races.pruning import prune
from tests.accounts.shortcuts import member
from tests.clubs.shortcuts import call, end_run, new_club, people
from tests.matches.shortcuts import deal_cards, new_match, notices, play_out, post, record, score, take_turn
from tests.races.shortcuts import advance, guest, run, win
from tests.standings.shortcuts import client_of, get, play, seated


@pytest.fixture
def pair(site):
    ann, bob = people("Ann Bob")
    return ann, bob, new_match(ann, bob)


def test_the_second_to_a_deal_races_the_ghost_of_the_first(site, pair):
    ann, bob, code = pair
    first = take_turn(site, code, ann, 90.0)
    assert [get(f"matches/{code}", each)["your_turn"] for each in (ann, bob, None)] == [False, True, False]
    assert notices(bob, "kind", "text") == [("your_turn", "Ann has played a deal of Tuxedo. Your turn.")]
    site.advance(3 * DAY_MS)
    answer = post(bob, f"matches/{code}/play")
    assert post(bob, f"matches/{code}/play")["code"] == answer["code"]
    assert [(each["name"], each["kind"]) for each in answer["players"]] == [("Bob", "human"), ("Ann", "ghost")]
    second = play_out(site, deal_cards(site, answer, bob), bob, 80.0)
    assert (second.deal_id, get(f"races/{second.code}", bob)["rated"]) == (first.deal_id, False)
    (deal,) = get(f"matches/{code}", ann)["deals"]
    assert (deal["round"], deal["decided"], deal["winner"]) == (1, True, bob.pk)
    assert [each["time_ms"] for each in deal["runs"]] == [90_000, 80_000]
    assert (score(code), record(ann), record(bob)) == ([0, 1], {"Bob": (0, 1)}, {"Ann": (1, 0)})
    assert [(get(f"players/{each.pk}")["races"], get(f"players/{each.pk}")["wins"]) for each in (ann, bob)] == [
        (1, 0),
        (1, 1),
    ]
    assert notices(ann, "kind", "text") == [("beaten", "Bob beat you at Tuxedo.")]
    assert notices(bob, "read") == [(True,)]


@pytest.mark.parametrize(
    ("first", "second", "wins"),
    [(60.0, 60.0, [0, 0]), (60.0, 40, [1, 0]), (40, 600.0, [0, 1]), (40, 5, [1, 0]), (5, 40, [0, 1])],
)
def test_a_deal_is_decided_by_time_and_then_by_progress(site, pair, first, second, wins):
    ann, bob, code = pair
    take_turn(site, code, ann, first)
    take_turn(site, code, bob, second)
    assert (score(code), get(f"matches/{code}")["deals"][0]["decided"]) == (wins, True)


def test_a_rival_who_finishes_during_a_run_is_still_raced(site, pair):
    ann, bob, code = pair
    races = [deal_cards(site, post(each, f"matches/{code}/play"), each) for each in (ann, bob)]
    end_run(races[1], bob, 70.0)
    advance(site, races[1], 71_000)
    play_out(site, Race.objects.get(pk=races[0].pk), ann, 65.0)
    assert (score(code), record(ann)) == ([1, 0], {"Bob": (1, 0)})


def test_nobody_gets_more_than_three_deals_ahead(site, pair):
    ann, bob, code = pair
    deals = [take_turn(site, code, ann, 60.0).deal_id for _ in range(3)]
    assert call(ann, "POST", f"matches/{code}/play") == (409, "too_far_ahead")
    assert len(notices(bob, "kind")) == 1
    assert take_turn(site, code, bob, 70.0).deal_id == deals[0]
    assert take_turn(site, code, ann, 60.0).deal_id not in deals


def test_a_run_that_is_walked_away_from_is_that_players_try(site, pair):
    ann, bob, code = pair
    race = deal_cards(site, post(ann, f"matches/{code}/play"), ann)
    advance(site, race, DAY_MS)
    assert take_turn(site, code, bob, 300.0).deal_id == race.deal_id
    assert score(code) == [0, 1]


def test_a_turn_that_showed_no_card_can_be_taken_again(site, pair):
    ann, bob, code = pair
    first = take_turn(site, code, ann, 60.0)
    assert advance(site, Race.objects.get(code=post(bob, f"matches/{code}/play")["code"]), DAY_MS).status == "cancelled"
    assert take_turn(site, code, bob, 50.0).deal_id == first.deal_id


def test_a_deal_is_withheld_until_both_have_finished(site, pair):
    ann, bob, code = pair
    race, stranger = take_turn(site, code, ann, 61.234), guest()
    secrets = [str(race.deal.number), race.deal.solution[:30], json.dumps(race.deal.layout["piles"][0])]
    api = [f"matches/{code}", f"races/{race.code}", f"races/{race.code}/replay", f"races/{race.code}/post-mortem"]
    api += [f"players/{ann.pk}/races", f"players/{ann.pk}", "replays", "leaderboards/tuxedo?by=time"]
    paths = [f"/api/v1/{path}" for path in api] + [f"/m/{code}", f"/r/{race.code}", f"/replays/{race.code}"]
    for viewer in (bob, stranger, None):
        shown = "".join(client_of(viewer).get(path).text for path in paths)
        assert [secret for secret in secrets if secret in shown] == []
        assert get(f"matches/{code}", viewer)["deals"][0]["runs"][0]["time_ms"] is None
    assert call(ann, "POST", f"races/{race.code}/challenge")[0] in (403, 409)
    second = take_turn(site, code, bob, 70.0)
    assert [each["name"] for each in get(f"races/{second.code}/replay", ann)["players"]] == ["Bob", "Ann"]


def test_who_may_join(site):
    ann, bob, cat = people("Ann Bob Cat")
    code = new_match(ann, bob)
    assert call(cat, "POST", f"matches/{code}/join") == (409, "full")
    assert (
        call(cat, "POST", f"matches/{code}/play") == call(cat, "POST", f"matches/{code}/leave") == (403, "not_seated")
    )
    assert post(bob, f"matches/{code.lower()}/join")["players"][1]["id"] == bob.pk
    for stranger in (cat.pk, ann.pk, 10**9):
        assert call(ann, "POST", "matches", game="tuxedo", rival=stranger) == (403, "not_a_rival")
    new_club(ann, cat)
    invited = new_match(ann, rival=cat.pk)
    assert notices(cat, "kind", "text") == [("invited", "Ann invites you to a match of Tuxedo.")]
    assert call(bob, "POST", f"matches/{invited}/join") == (403, "not_invited")
    post(cat, f"matches/{invited}/join")


def test_someone_who_blocks_the_caller_is_not_told_and_nor_is_the_caller(site):
    ann, bob = people("Ann Bob")
    play(site, {ann: 60, bob: 70})
    block(bob, ann)
    assert get(f"matches/{new_match(ann, rival=bob.pk)}", ann)["invited"] == bob.pk
    assert (notices(bob, "kind"), get("matches", bob)["count"]) == ([], 0)


def test_leaving_resigns_the_run_in_play_and_drops_half_played_deals(site, pair):
    ann, bob, code = pair
    races = [take_turn(site, code, ann, 60.0) for _ in range(2)]
    deal_cards(site, post(bob, f"matches/{code}/play"), bob)
    post(bob, f"matches/{code}/leave")
    post(bob, f"matches/{code}/leave")
    match = get(f"matches/{code}", ann)
    assert (match["ended"], len(match["deals"]), score(code), record(ann)) == (True, 1, [1, 0], {"Bob": (1, 0)})
    assert call(ann, "POST", f"matches/{code}/play") == (409, "ended")
    assert get(f"races/{races[1].code}/replay", ann)["deal"] == races[1].deal.number


def test_leaving_cannot_make_the_other_lose_a_deal_in_play(site, pair):
    ann, bob, code = pair
    take_turn(site, code, ann, 600.0)
    race = deal_cards(site, post(bob, f"matches/{code}/play"), bob)
    post(ann, f"matches/{code}/leave")
    assert "The match has been ended" in client_of(bob).get(f"/r/{race.code}/afterword").text
    assert (score(code), record(bob)) == ([0, 0], {})


def test_a_live_race_counts_in_the_same_record(site, pair):
    ann, bob, code = pair
    answer = post(ann, f"matches/{code}/live")
    assert post(bob, f"matches/{code}/live")["code"] == answer["code"]
    assert notices(bob, "kind") == [("invited",)]
    race = deal_cards(site, answer, ann, bob)
    win(race, ann, 50_000)
    assert not get(f"races/{play_out(site, race, bob, 60.0).code}", bob)["rated"]
    assert (score(code), record(ann)) == ([1, 0], {"Bob": (1, 0)})


def test_an_empty_room_becomes_a_match_at_the_same_link(site):
    ann, bob = people("Ann Bob")
    code = post(ann, "races", game="tuxedo", seats=2, handicap=True)["code"]
    assert call(bob, "POST", f"races/{code}/match")[0] == 403
    match = post(ann, f"races/{code}/match")
    assert (match["code"], match["handicap"], post(ann, f"races/{code}/match")["code"]) == (code, True, code)
    assert client_of(bob).get(f"/r/{code.lower()}").url == f"/m/{code}"
    joined = post(ann, "races", game="tuxedo", seats=2)["code"]
    post(bob, f"races/{joined}/join")
    assert call(ann, "POST", f"races/{joined}/match") == (409, "not_alone")


def test_only_a_first_try_at_a_challenge_counts_between_the_two(site):
    ann, bob = people("Ann Bob")
    challenge = issue_challenge(win(run(site, seated([ann])), ann, 90_000), ann)
    for seconds in (100.0, 30.0):
        play_out(site, run(site, accept_challenge(challenge, bob)), bob, seconds)
    assert (record(ann), notices(ann, "kind")) == ({"Bob": (1, 0)}, [])


def test_a_rivals_run_on_todays_deal_is_the_ghost(site, pair):
    ann, bob, _code = pair
    play_out(site, deal_cards(site, post(ann, "daily/tuxedo"), ann), ann, 60.0)
    for player, ghosts in ((bob, ["Ann"]), (guest(), [])):
        assert [each["name"] for each in post(player, "daily/tuxedo")["players"][1:]] == ghosts


def test_the_home_page_leads_with_the_turn_and_the_notice_clears_when_seen(site, pair):
    ann, bob, code = pair
    for player, seconds in ((ann, 60.0), (bob, 50.0), (ann, 60.0)):
        take_turn(site, code, player, seconds)
    assert all(words in client_of(bob).get("/").text for words in ("Your turn against", "1–0"))
    assert [each["code"] for each in get("matches", bob)["items"] if each["your_turn"]] == [code]
    assert notices(bob, "read")[0] == (False,)
    client_of(bob).get(f"/m/{code}")
    assert notices(bob, "read")[0] == (True,)


def test_a_handicap_is_offered_after_two_lopsided_deals(site, pair):
    ann, bob, code = pair
    offered = []
    for _ in range(2):
        take_turn(site, code, ann, 60.0)
        take_turn(site, code, bob, 180.0)
        offered.append("Turn the handicap on" in client_of(bob).get(f"/m/{code}").text)
    assert offered == [False, True]


def test_both_play_a_deal_on_the_terms_that_it_began_with(site, pair):
    ann, bob, code = pair
    take_turn(site, code, ann, 60.0)
    assert call(bob, "PATCH", f"matches/{code}", handicap=True)[0] == 200
    assert [take_turn(site, code, bob, 70.0).handicap for _ in range(2)] == [False, True]


@pytest.mark.parametrize("remove", [delete_account, lambda player: set_banned(player, True)])
def test_a_match_ends_when_a_player_is_deleted_or_banned(site, pair, remove):
    ann, bob, code = pair
    take_turn(site, code, ann, 60.0)
    remove(ann)
    match = get(f"matches/{code}", bob)
    assert (match["ended"], match["your_turn"], match["deals"]) == (True, False, [])
    assert "Ann" not in str(notices(bob, "text"))


def test_a_merged_guest_brings_their_match_and_ends_one_with_the_account(site, pair):
    ann, bob, code = pair
    owner = member("Owner")[1]
    own = new_match(ann, owner)
    take_turn(site, code, ann, 60.0)
    take_turn(site, code, bob, 70.0)
    take_turn(site, code, ann, 60.0)
    merge_guest(ann, owner)
    take_turn(site, code, bob, 50.0)
    assert [(side["id"], side["wins"]) for side in get(f"matches/{code}")["players"]] == [(owner.pk, 1), (bob.pk, 1)]
    assert (record(owner), get(f"matches/{own}")["ended"]) == ({"Bob": (1, 1)}, True)


def test_pruning_keeps_a_match_that_was_played(site, pair):
    ann, bob, code = pair
    take_turn(site, code, ann, 60.0)
    new_match(guest())
    site.advance(400 * DAY_MS)
    prune(now_ms() - DAY_MS)
    take_turn(site, code, bob, 50.0)
    assert (list(Match.objects.values_list("code", flat=True)), score(code)) == ([code], [0, 1])


def test_the_number_of_matches_is_limited(site):
    ann = guest()
    Match.objects.bulk_create(Match(game="tuxedo", starter=ann) for _ in range(playing.MOST_MATCHES))
    assert call(ann, "POST", "matches", game="tuxedo") == (409, "too_many_matches")
    assert call(ann, "POST", f"matches/{new_match(guest())}/join") == (409, "too_many_matches")


def test_two_who_invite_each_other_share_one_match(site):
    ann, bob = people("Ann Bob")
    play(site, {ann: 60, bob: 70})
    code = new_match(ann, rival=bob.pk)
    assert (new_match(bob, rival=ann.pk), score(code), notices(bob, "read")) == (code, [0, 0], [(True,)])


def test_a_declined_invitation_invites_no_more(site):
    ann, bob = people("Ann Bob")
    play(site, {ann: 60, bob: 70})
    code = new_match(ann, rival=bob.pk)
    assert "invites you" in client_of(bob).get(f"/m/{code}").text
    assert post(bob, f"matches/{code}/leave")["ended"]
    assert "invites you" not in client_of(bob).get(f"/m/{code}").text


@pytest.mark.parametrize("answer", ["join", "decline", "withdraw", "block"])
def test_an_invitation_is_listed_until_it_is_answered_or_ended(site, answer):
    ann, bob = people("Ann Bob")
    play(site, {ann: 60, bob: 70})
    code, client = new_match(ann, rival=bob.pk), client_of(bob)

    def listings():
        return [client.get(path).text.count("Ann invites you") for path in ("/", "/friends", "/matches")]

    assert listings() == [1, 1, 1]
    if answer != "withdraw":  # which leaves the notice unread
        client.get(f"/m/{code}")
        assert listings() == [1, 1, 1]
    if answer == "block":
        block(bob, ann)
    else:
        post(ann if answer == "withdraw" else bob, f"matches/{code}/{'join' if answer == 'join' else 'leave'}")
    assert listings() == [0, 0, 0]


def test_the_offer_of_a_match_is_explained_and_then_names_whoever_is_invited(site):
    ann, bob = people("Ann Bob")
    result, client = f"/r/{play(site, {ann: 60, bob: 70}).code}/afterword", client_of(ann)
    assert "You play a new deal now" in client.get(result).text
    code = new_match(ann, rival=bob.pk)
    assert "You play a new deal now" not in client.get(result).text
    assert "Your match with <bdi>Ann" in client_of(bob).get(result).text
    turn = take_turn(site, code, ann, 60.0)
    for path in (f"/r/{turn.code}/afterword", f"/m/{code}", "/friends", "/matches"):
        page = client.get(path).text
        assert "<bdi>Bob</bdi>" in page
        assert not re.search("Your friend|for your friend|Nobody has joined", page)


def test_a_rival_cannot_be_removed_from_a_live_race(pair):
    ann, bob, code = pair
    race = post(ann, f"matches/{code}/live")["code"]
    assert call(ann, "POST", f"races/{race}/remove", player=bob.pk) == (409, "not_removable")


def test_a_profile_keeps_back_the_result_of_an_undecided_deal(site, pair):
    ann, bob, code = pair
    take_turn(site, code, ann, 61.234)

    def shows_time(viewer):
        paths = [f"/api/v1/players/{ann.pk}", f"/api/v1/players/{ann.pk}/races", f"/players/{ann.pk}"]
        return [path for path in paths if re.search(r"\b61234\b|1:01\.2", client_of(viewer).get(path).text)]

    def solved():
        return sum(game["solved"] for game in get(f"players/{ann.pk}", bob)["games"])

    assert (shows_time(bob), shows_time(None)) == ([], [])
    assert (bool(shows_time(ann)), solved()) == (True, 0)
    take_turn(site, code, bob, 70.0)
    assert (bool(shows_time(bob)), solved()) == (True, 1)
