"""Who may see a deal: the policy as a table, and every route, page and frame held to it."""

import itertools
import random
import re

import pytest

from games.clock import DAY_MS, now_ms, today
from games.common.errors import Refused
from games.races.challenges import accept_challenge, issue_challenge
from games.races.live.view import Asked, load_view
from games.races.models import Challenge, Race
from games.races.options import OptionChanges, Options
from games.races.rooms.editing import change_options
from games.races.rooms.hosting import create_race, enter_daily
from games.races.rooms.seating import join_race, note_away, set_ready
from games.races.running.lifecycle import WAITING_LIMIT_MS, resign
from games.races.visibility import secrecy
from games.races.visibility.secrecy import Facts, decide
from games.replays.models import PostMortem
from games.replays.queries import replay_of
from games.replays.study import study_times
from tests.races.shortcuts import advance, finish, guest, run, win
from tests.standings.shortcuts import client_of, column


@pytest.mark.parametrize(
    ("facts", "shown"),
    [
        ("", "cards runs wins"),
        ("racing", "cards"),
        ("contested", "cards"),
        ("contested won", "cards"),
        ("day_open", ""),
        ("day_open met racing", "cards"),
        ("day_open met", "cards runs"),
        ("day_open met won", "cards runs wins"),
        ("day_open met won racing", "cards"),
        ("attempts_left", "cards runs"),
        ("attempts_left won", "cards runs wins"),
        ("sealed", ""),
        ("sealed met racing", ""),
        ("sealed met finished", "cards runs"),
        ("sealed met finished won", "cards runs wins"),
    ],
)
def test_the_policy(facts, shown):
    access = decide(Facts(**dict.fromkeys(facts.split(), True)))
    assert [thing for thing, withheld in access._asdict().items() if not withheld] == shown.split()


def test_nothing_is_shown_without_all_that_comes_before_it():
    for values in itertools.product([False, True], repeat=len(Facts._fields)):
        withheld = [bool(each) for each in decide(Facts(*values))]
        assert withheld == sorted(withheld)


@pytest.fixture
def clock(clock):
    clock.advance(DAY_MS * 3 // 2 - now_ms() % DAY_MS)  # noon
    return clock


class World:
    """People doing all sorts of things with one deal. It keeps its own account of what each may know."""

    def __init__(self, clock, seed):
        self.clock, self.chance = clock, random.Random(seed)
        self.people = [guest() for _ in range(4)]
        self.daily = seed % 3 > 0
        first = self.people[0]
        opening = enter_daily(first, "tuxedo") if self.daily else create_race(first, Options(game="tuxedo", seats=1))
        self.first, self.deal = run(clock, opening), opening.deal

    def act(self):
        chance, player = self.chance, self.chance.choice(self.people[:3])
        running = self.deal.races.filter(status="running").order_by("pk")
        try:
            match chance.choice(["attempt", "copy", "copy", "challenge", "end", "end", "end"]):
                case "attempt" if self.daily:
                    run(self.clock, enter_daily(player, "tuxedo"))
                case "copy" if self.may(player)["cards"]:
                    extra = chance.choice([{"practice": True}, {"bot": "fast", "open_boards": True, "public": True}])
                    run(self.clock, create_race(player, Options(game="tuxedo", deal=self.deal.number, **extra)))
                case "challenge" if over := list(self.deal.races.filter(status="finished").order_by("pk")):
                    race = chance.choice(over)
                    run(self.clock, accept_challenge(issue_challenge(race, race.host), player))
                case "end" if running:
                    race = chance.choice(list(running))
                    win(race, race.host, 90_000) if chance.random() < 0.5 else resign(race.pk, race.host_id)
        except Refused:
            pass
        for race in self.deal.races.filter(status="finished", post_mortem=None):
            study = {**study_times(replay_of(race)), "solution": self.deal.solution.split()}
            PostMortem.objects.create(race=race, study=study)

    def may(self, player):
        runs = list(player.entries.filter(race__status__in=["running", "finished"])) if player else []
        racing = any(not each.result and (each.race.secret or each.race.kind != "practice") for each in runs)
        contested = not self.daily and Race.objects.get(pk=self.first.pk).status == "running"
        cards = not self.daily or bool(runs)
        won = any(each.result == "won" for each in runs)
        return {"cards": cards, "wins": won or (cards and not (racing or contested or self.daily))}

    def everything_shown_to(self, viewer):
        client, races = client_of(viewer), list(self.deal.races.all())
        routes = ["lobby", "replays", "me/data", "me/races", "leaderboards/tuxedo?by=daily"]
        routes += ["daily", "daily/tuxedo/result", f"players/{self.people[0].pk}/insights/tuxedo"]
        pages = ["/", "/daily", "/daily/tuxedo", "/replays", "/leaderboards?by=time", f"/players/{self.people[0].pk}"]
        for race in races:
            routes += [f"races/{race.code}{tail}" for tail in ("", "/replay", "/post-mortem")] + [f"rooms/{race.code}"]
            pages += [f"/r/{race.code}", f"/r/{race.code}/afterword", f"/replays/{race.code}"]
        for challenge in Challenge.objects.all():
            routes.append(f"challenges/{challenge.code}")
            pages.append(f"/c/{challenge.code}")
        return [client.get(path).text for path in [*pages, *(f"/api/v1/{route}" for route in routes)]]


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(6))
def test_nothing_shows_what_the_policy_withholds(clock, seed):
    world = World(clock, seed)
    number, pile = str(world.deal.number), "".join(world.deal.layout["piles"][0])
    line = "".join(world.deal.solution.split()).replace("-", "")
    for _ in range(3):
        for _ in range(4):
            world.act()
        involved = [each for each in world.people if each.entries.exists()]
        for viewer in [None, *involved, world.people[-1]]:  # the last stands for all who have done nothing
            may, viewer_id = world.may(viewer), viewer.pk if viewer else None
            if may["cards"] and may["wins"]:
                continue
            shown = re.sub(r"\W+|quot", "", " ".join(world.everything_shown_to(viewer)))
            assert may["cards"] or (number not in shown and pile not in shown)
            assert may["wins"] or line not in shown
            for race in world.deal.races.filter(status="running"):
                view, _logs = load_view(Asked(race.pk, {}, {viewer_id}))
                assert may["cards"] or view.json["deal"] is None
                assert may["wins"] or viewer_id not in view.sees_boards


@pytest.mark.django_db
def test_the_search_for_leaks_finds_what_is_shown(clock):
    world = World(clock, 0)
    win(world.first, world.people[0], 90_000)
    shown = re.sub(r"\W+|quot", "", " ".join(world.everything_shown_to(None)))
    secrets = [str(world.deal.number), *world.deal.layout["piles"][:1], world.deal.solution.replace("-", "").split()]
    assert all("".join(secret) in shown for secret in secrets)


@pytest.mark.django_db
def test_a_room_on_todays_number_seats_only_those_who_have_played_it(clock):
    ann, bob = guest(), guest()
    number = finish(clock, enter_daily(ann, "tuxedo")).deal.number
    with pytest.raises(Refused, match="daily deal"):
        join_race(create_race(ann, Options(game="tuxedo", deal=number)).pk, bob)
    room = create_race(ann, Options(game="tuxedo", deal=1))
    join_race(room.pk, bob)
    with pytest.raises(Refused, match="daily deal"):
        change_options(room, ann, OptionChanges(deal=number))


@pytest.mark.django_db
def test_an_attempt_across_midnight_counts_for_its_day_and_finds_no_solution(clock):
    ann = guest("Ann")
    own_day = today()
    clock.advance(DAY_MS - 120_000)  # just before the last midnight on Earth
    race = enter_daily(ann, "tuxedo", own_day)
    day = client_of(ann).get(f"/api/v1/races/{race.code}").json()["day"]
    race = advance(clock, race, 150_000)
    assert secrecy.access(race.deal, None) == (None, None, secrecy.UNWON)
    win(run(clock, race), ann, 90_000)
    assert (column("time_ms", day=day), column("time_ms", by="daily")) == ([("Ann", 90_000)], [])
    assert client_of(ann).get(f"/api/v1/races/{race.code}").json()["day"] == day
    assert not secrecy.access(race.deal, None).wins


@pytest.mark.django_db
def test_a_challenge_on_the_daily_says_that_it_is_the_one_attempt(clock):
    ann = guest()
    page = f"/c/{issue_challenge(finish(clock, enter_daily(ann, 'tuxedo')), ann).code}"
    assert "your first try" in client_of(guest()).get(page).text
    clock.advance(DAY_MS)
    assert "your first try" not in client_of(guest()).get(page).text


@pytest.mark.django_db
def test_stopping_the_countdown_does_not_keep_a_daily_attempt_for_longer(clock):
    ann = guest("Ann")
    race = advance(clock, enter_daily(ann, "tuxedo"), WAITING_LIMIT_MS - 60_000)
    set_ready(race.pk, ann.pk, True)
    note_away(race.pk, ann.pk, True)
    assert advance(clock, race, 59_000).status == "waiting"
    assert advance(clock, race, 2000).status == "cancelled"
