"""Matches and recorded runs with no server, for tests that use the `site` fixture."""

from games.races.models import Race
from games.races.rooms.seating import set_ready
from tests.clubs.shortcuts import call, end_run
from tests.races.shortcuts import advance
from tests.standings.shortcuts import get


def post(player, path, /, **body):
    status, answer = call(player, "POST", path, **body)
    assert status == 200, answer
    return answer


def new_match(starter, joiner=None, **terms):
    code = post(starter, "matches", game="tuxedo", **terms)["code"]
    if joiner:
        post(joiner, f"matches/{code}/join")
    return code


def deal_cards(clock, answer, *players):
    """Start the race that a route gave."""
    race = Race.objects.get(code=answer["code"])
    for player in players:
        set_ready(race.pk, player.pk, True)
    return advance(clock, race, race.countdown_s * 1000)


def play_out(clock, race, player, result):
    """A result is as for `end_run`. The clock then passes any ghost's finish."""
    end_run(race, player, result)
    return advance(clock, race, 30 * 60_000)


def take_turn(clock, code, player, result):
    return play_out(clock, deal_cards(clock, post(player, f"matches/{code}/play"), player), player, result)


def race_now(player):
    return post(player, "quick", game="tuxedo", recorded=True)


def recorded_run(clock, player, result):
    return play_out(clock, deal_cards(clock, race_now(player), player), player, result)


def score(code, viewer=None):
    return [side["wins"] for side in get(f"matches/{code}", viewer)["players"]]


def record(player):
    """Their wins and losses against each rival."""
    return {each["name"]: (each["wins"], each["losses"]) for each in get(f"players/{player.pk}/rivals")["items"]}


def notices(player, *fields):
    return [tuple(each[name] for name in fields) for each in get("me/notices", player)["items"]]
