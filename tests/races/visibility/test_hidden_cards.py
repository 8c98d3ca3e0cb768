"""Klondike and Spider: nobody is sent a card before they may know it."""

import json
import random
import re
from collections import Counter

import pytest

from games.clock import DAY_MS, now_ms
from games.deals.models import Deal
from games.deals.services import numbered_deal
from games.races.models import Script
from games.races.options import OptionChanges, Options
from games.races.rooms.editing import change_options
from games.races.rooms.hosting import create_race, enter_daily
from games.races.storage.log import read_log
from games.replays.file import parse_replay
from games.replays.verify import check_replay
from games.rules import VARIANTS, Game, Position, Refusal, apply_move, parse_move, progress
from games.solver import standing_line
from tests.clients import Guest, Visitor, start_race
from tests.fixtures import winning_line
from tests.races.shortcuts import finish, guest, run, win
from tests.standings.shortcuts import client_of, get

HIDING = [key for key, variant in VARIANTS.items() if variant.hides_cards]


def cards_in(text):
    return Counter(re.findall(r'"([A2-9TJQK][CDHS])"', text))


def secret_start(server, code):
    ((layout,),) = server.query(
        f"SELECT layout FROM deals_deal WHERE id = (SELECT deal_id FROM races_race WHERE code = '{code}')"
    )
    return Position.from_json(json.loads(layout))


class Knowledge:
    """The rule, worked out again: which cards of the deal have been seen, or lie one step ahead."""

    def __init__(self, game):
        self.game = game
        self.fewest_down, self.shortest_stock = list(game.start.down), len(game.start.stock)

    def note(self):
        self.fewest_down = list(map(min, self.fewest_down, self.game.position.down))
        self.shortest_stock = min(self.shortest_stock, len(self.game.position.stock))

    def of(self, position):
        shown = position.to_json()
        for pile, down in zip(shown["piles"], self.fewest_down, strict=True):
            pile[: max(0, down - 1)] = ["??"] * max(0, down - 1)
        if self.game.variant.goal == 104 and (unseen := max(0, self.shortest_stock - 10)):
            shown["stock"][-unseen:] = ["??"] * unseen
        return shown


@pytest.mark.parametrize("key", HIDING)
def test_a_racer_is_sent_what_they_may_know_and_a_watcher_what_is_face_up(server, key):
    ann, chance = Guest(server), random.Random(key)
    code, (socket,) = start_race(ann, game=key, deal=None, open_boards=True)
    watcher = Visitor(server).connect(code)
    game = Game(VARIANTS[key], secret_start(server, code))
    known, told = Knowledge(game), socket.opening["you"]["start"]
    assert (socket.opening["race"]["deal"], told) == (None, known.of(game.start))

    for seq in range(1, 61):
        moves = [str(move) for move in game.legal_moves()]
        entry = chance.choice([*moves * 4, "undo", "restart"] if seq % 10 == 0 else moves or ["restart"])
        if game.play(entry):
            game.replay([entry := "restart"])
        known.note()
        ack = socket.play([entry], first=seq)
        assert ("start" in ack) == (told != known.of(game.start))
        told = ack.get("start", told)
        assert (told, ack.get("position", known.of(game.position))) == (known.of(game.start), known.of(game.position))

    you = ann.connect(code).next("state")["you"]
    assert (you["start"], you["position"]) == (told, known.of(game.position))
    assert watcher.progress(ann, 60)["progress"] == progress(game.variant, game.start, game.position)
    watcher.next("board", lambda frame: frame["seq"] == 60)
    for position in (frame["position"] for frame in watcher.received("board")):
        face_down = [
            card for pile, down in zip(position["piles"], position["down"], strict=True) for card in pile[:down]
        ]
        assert set(face_down + position["stock"]) <= {"??"}
        assert str(position).count("??") == len(face_down + position["stock"])
    socket.send("move", seq=61, move="1-2:13")
    socket.next("rejected")
    others = [frame for frame in socket.frames + watcher.frames if frame["type"] not in ("state", "ack", "board")]
    assert not cards_in(json.dumps(others + watcher.received("state")))


@pytest.mark.django_db
@pytest.mark.parametrize("key", ["klondike", "spider-2"])
def test_no_route_or_page_holds_a_card_of_a_deal_in_play(clock, key):
    ann = guest()
    race = run(clock, create_race(ann, Options(game=key, practice=True, public=True)))
    other = run(clock, create_race(guest(), Options(game=key, deal=1, practice=True)))
    client = client_of(ann)
    routes = [f"races/{race.code}{tail}" for tail in ("", "/replay", "/post-mortem")]
    routes += [f"rooms/{race.code}", "lobby", "me/data", "me/races", f"leaderboards/{key}?race={race.code}"]
    answers = [client.get(f"/api/v1/{route}").text for route in routes]
    answers += [client.post(f"/api/v1/races/{race.code}/{route}").text for route in ("hint", "check", "challenge")]
    assert '"move": "' in answers[-3]
    assert not cards_in(" ".join(answers))
    # A race's page holds each game's rules and sample, and is the same whatever the deal.
    assert cards_in(client.get(f"/r/{race.code}").text) == cards_in(client.get(f"/r/{other.code}").text)
    assert client.get(f"/replays/{race.code}").status_code == 409


@pytest.mark.django_db
@pytest.mark.parametrize("key", ["klondike-3", "spider"])
def test_a_deal_with_no_number_has_a_replay_and_can_be_played_again(clock, key):
    ann = guest("Ann")
    race = win(run(clock, create_race(ann, Options(game=key, seats=1))), ann, 600_000)
    file = client_of().get(f"/api/v1/races/{race.code}/replay")
    replay = file.json()
    assert (replay["format"], replay["deal"], replay["start"]) == (2, None, race.deal.layout)
    check_replay(parse_replay(file.content))
    assert get(f"leaderboards/{key}", by="time")["items"][0]["home"] == VARIANTS[key].goal
    assert get("me/data", ann)["races"][0]["start"] == replay["start"]

    options = {"game": key, "practice": True, "start": replay["start"], "moves": replay["players"][0]["moves"][:5]}
    again = client_of(ann).post("/api/v1/races", options, "application/json").json()
    assert (again["secret"], again["players"][0]["seq"], Deal.objects.filter(game=key).count()) == (False, 5, 1)
    replay["start"]["stock"][0] = "??"
    refusal = client_of(ann).post("/api/v1/races", options, "application/json")
    assert (refusal.status_code, "every card" in refusal.text) == (422, True)


@pytest.mark.django_db
def test_a_deal_by_number_stays_in_format_1(clock):
    race = finish(clock, create_race(guest(), Options(game="klondike", deal=1, seats=1)))
    replay = get(f"races/{race.code}/replay")
    assert (replay["format"], replay["deal"], "start" in replay) == (1, 1, False)


@pytest.mark.django_db
def test_a_daily_deals_face_down_cards_and_hints_are_for_those_who_have_won_it(clock):
    clock.advance(DAY_MS * 3 // 2 - now_ms() % DAY_MS)
    ann = guest()
    race = finish(clock, enter_daily(ann, "klondike"))
    assert client_of(ann).get(f"/api/v1/races/{race.code}/replay").json()["error"] == "daily_hidden"
    assert get("me/data", ann)["races"][0]["start"] is None
    start = race.deal.layout
    copy = run(clock, create_race(ann, Options(game="klondike", practice=True, start=start)))
    assert client_of(ann).post(f"/api/v1/races/{copy.code}/hint").json()["error"] == "daily_hidden"


@pytest.mark.django_db
@pytest.mark.parametrize("undo", [True, False])
def test_a_bot_plays_the_line_of_a_model_that_cannot_see_face_down_cards(clock, undo):
    race = finish(clock, create_race(guest(), Options(game="klondike", bot="fast", undo=undo, time_limit_s=7200)))
    bot, line = race.entries.get(player__kind="bot"), race.deal.bot_line.split()
    assert [move for move, _ in read_log(bot.pk)] == (line if undo else standing_line(line))
    assert (bot.result, bot.progress) == ("won", 100)


@pytest.mark.django_db
def test_a_bot_gets_such_a_line_when_the_host_changes_to_a_catalogue_deal():
    deal, host = numbered_deal(VARIANTS["klondike"], winning_line("klondike")[0]), guest()
    Deal.objects.filter(pk=deal.pk).update(bot_line="")  # as the catalogue stores it
    race = create_race(host, Options(game="tuxedo", bot="fast"))
    change_options(race, host, OptionChanges(game="klondike", deal=deal.number))
    deal.refresh_from_db()
    assert [step[0] for step in Script.objects.get(entry__race=race).steps] == deal.bot_line.split()


def test_a_run_that_is_too_long_says_how_many_can_move(server):
    game, chance = Game(VARIANTS["freecell"], VARIANTS["freecell"].deal(1)), random.Random(1)
    pairs = [f"{source}-{target}" for source in range(1, 9) for target in range(1, 9)]

    def too_long():
        refusals = ((pair, apply_move(game.variant, game.position, parse_move(pair))) for pair in pairs)
        return next(((pair, each) for pair, each in refusals if isinstance(each, Refusal) and each.values), None)

    while not (found := too_long()):
        game.replay(
            [
                chance.choice([str(move) for move in game.legal_moves()] or ["restart"])
                if len(game.log) % 20
                else "restart"
            ]
        )
    _, (socket,) = start_race(Guest(server), game="freecell", deal=1)
    line = standing_line(game.log)
    socket.play(line)
    socket.send("move", seq=len(line) + 1, move=found[0])
    assert socket.next("rejected")["message"] == found[1].worded() != found[1].message
