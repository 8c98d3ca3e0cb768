"""The shipped puzzles, and a player's way through them and through their own."""

import io
import json

import pytest
from django.conf import settings
from django.core.management import call_command

from games.accounts.login.merging import merge_guest
from games.clock import DAY_MS, now_ms
from games.deals.models import Deal
from games.players.models import Player
from games.puzzles.models import Attempt, Puzzle
from games.puzzles.seeds import FILE_NAME, GAMES, find_seeds
from games.races.options import Options
from games.races.pruning import prune
from games.races.rooms.hosting import create_race
from games.races.running.lifecycle import resign
from games.replays.models import PostMortem
from games.replays.queries import replay_of
from games.replays.study import study_race
from games.rules import VARIANTS, Game, Position
from games.solver import solve, wins
from games.solver.likeness import choices
from tests.accounts.shortcuts import member
from tests.races.shortcuts import guest, play_moves, run
from tests.replays.lines import losing_line
from tests.standings.shortcuts import client_of, get

SEEDS = [json.loads(line) for line in (settings.SEEDS_DIR / FILE_NAME).read_text().splitlines()]


@pytest.mark.parametrize("game", GAMES)
def test_each_shipped_puzzle_sorts_every_move_and_its_wins_win(game):
    variant, seeds = VARIANTS[game], [seed for seed in SEEDS if seed["game"] == game]
    assert len({Position.from_json(seed["position"]) for seed in seeds}) >= 200
    for index, seed in enumerate(seeds):
        position, lines = Position.from_json(seed["position"]), [line.split() for line in seed["wins"]]
        following = {move: after for move, after, _like in choices(variant, position, autoplay=True)}
        assert sorted(following) == sorted([*seed["losses"], *(line[0] for line in lines)])
        assert 0 < len(lines) < len(seed["losses"])
        assert all(wins(variant, position, line, autoplay=True) for line in lines)
        if index % 20 == 0:
            assert {solve(variant, following[move]).verdict for move in seed["losses"]} == {"unwinnable"}


def test_the_command_finds_the_shipped_puzzles_again(tmp_path, monkeypatch):
    assert list(find_seeds(VARIANTS["tuxedo"], 1)) == SEEDS[:1]
    monkeypatch.setattr("games.puzzles.management.commands.build_puzzles.GAMES", ["tuxedo"])  # FreeCell's take seconds
    call_command("build_puzzles", tmp_path / "new.jsonl", per_game=2, stdout=io.StringIO())
    assert [json.loads(line) for line in (tmp_path / "new.jsonl").read_text().splitlines()] == SEEDS[:2]


class Solver:
    def __init__(self, player):
        self.client = client_of(player)

    def next(self, game="tuxedo"):
        self.set = self.client.post(f"/api/v1/puzzles/{game}/next").json()["puzzle"]
        self.puzzle = self.set and Attempt.objects.get(pk=self.set["attempt"]).puzzle
        return self.puzzle

    def answer(self, move):
        route = f"/api/v1/puzzle-attempts/{self.set['attempt']}"
        return self.client.post(route, {"move": move}, "application/json").json()

    def solve(self):
        return self.answer(self.puzzle.wins[0].split()[0])


@pytest.mark.django_db
def test_the_first_answer_is_rated_and_every_winning_move_is_accepted():
    ann = Solver(guest())
    puzzle = ann.next("freecell")
    assert ann.next("freecell") == puzzle  # none can be skipped
    assert set(ann.set) == {"attempt", "position", "autoplay", "rating", "own"}
    assert [ann.answer(move)["error"] for move in ("undo", "1-1", "")] == ["illegal"] * 3

    wrong = ann.answer(puzzle.losses[0])
    assert (wrong["verdict"], wrong["solved"], wrong["winning_moves"]) == ("unwinnable", False, [])
    assert wrong["why"]
    assert wrong["you"]["rating"] == 1500 + wrong["change"] < 1500
    assert Puzzle.objects.get(pk=puzzle.pk).rating > puzzle.rating
    variant, accepted = VARIANTS["freecell"], set()
    for move in map(str, Game(variant, puzzle.position).legal_moves()):
        game = Game(variant, puzzle.position)
        game.replay([move])
        marking = ann.answer(move)
        assert (marking["verdict"], marking["you"]) == (solve(variant, game.position).verdict, wrong["you"])
        accepted.update(marking["winning_moves"])
    assert accepted == {line.split()[0] for line in puzzle.wins}

    assert ann.next("freecell") != puzzle
    assert ann.solve()["change"] > 0
    ann.next("freecell")
    shown = ann.answer(None)
    assert (shown["solved"], shown["change"] < 0, bool(shown["winning_moves"])) == (False, True, True)
    stranger = Solver(guest())
    stranger.set = ann.set
    assert stranger.answer(None)["error"] == "not_found"
    assert ann.client.post("/api/v1/puzzles/spider/next").json()["error"] == "no_puzzles"


def lose_a_game(clock, player):
    race = run(clock, create_race(player, Options(game="tuxedo", deal=1, practice=True)))
    play_moves(race, player, losing_line(1))
    resign(race.pk, player.pk)
    PostMortem.objects.create(race=race, study=study_race(replay_of(race)))
    return race


@pytest.mark.django_db
def test_a_losing_move_comes_back_until_it_is_answered_at_the_first_try(clock):
    player = guest()
    race, ann = lose_a_game(clock, player), Solver(player)
    own = ann.next()
    assert ann.set["own"] == {"race": race.code, "seq": len(losing_line(1))}
    assert ann.answer(losing_line(1)[-1])["verdict"] == "unwinnable"
    assert (ann.solve()["verdict"], ann.solve()["solved"], ann.solve()["change"]) == ("winnable", False, None)
    met = [(ann.next(), ann.solve())[0] == own for _ in range(7)]
    assert met == [False, False, True, False, False, False, False]
    assert Solver(guest()).next() != own
    assert [each["solved"] for each in get("me/data", player)["puzzles"]] == [False, *[True] * 7]


@pytest.mark.django_db
def test_an_own_puzzle_can_be_waited_for_and_goes_before_an_unanswered_seed(clock):
    player = guest()
    ann = Solver(player)
    seed, race = ann.next(), lose_a_game(clock, player)
    study = PostMortem.objects.get(race=race).study
    PostMortem.objects.all().delete()
    waiting = ann.client.post("/api/v1/puzzles/tuxedo/next?wait_for_own=true").json()
    assert (waiting["puzzle"], waiting["studying"]) == (None, 1)
    PostMortem.objects.update_or_create(race=race, defaults={"study": study})
    assert ann.next().entry.race == race
    ann.solve()
    assert ann.next() == seed


@pytest.mark.django_db
def test_no_puzzle_comes_from_a_deal_that_is_withheld(clock):
    player = guest()
    race, ann = lose_a_game(clock, player), Solver(player)
    own = ann.next()
    Deal.objects.filter(pk=race.deal_id).update(hidden_until=now_ms() + DAY_MS)
    assert ann.answer(None)["error"] == "daily_hidden"
    assert ann.next().entry is None
    ann.solve()
    clock.advance(DAY_MS)
    assert ann.next() == own


@pytest.mark.django_db
def test_a_guests_puzzles_neither_replace_a_longer_history_nor_keep_a_mere_visitor():
    owner, visitor, newcomer = member("Ann")[1], guest(), guest()
    ann, other = Solver(owner), Solver(newcomer)
    rating = [(ann.next(), ann.solve())[1] for _ in range(2)][-1]["you"]
    other.next()
    other.answer(None)
    merge_guest(newcomer, owner)
    assert ann.client.post("/api/v1/puzzles/tuxedo/next").json()["you"] == rating
    Solver(visitor).next()
    prune(now_ms() + 1)
    assert not Player.objects.filter(pk=visitor.pk).exists()
