"""Lessons, the next deal to practise, and what was notable."""

import pytest

from games.coach.lessons import LESSONS
from games.coach.next_deal import suggest_deal, suited_band
from games.races.options import Options
from games.races.rooms.hosting import create_race
from games.rules import VARIANTS, Game
from games.rules.variant import BANDS
from tests.clients import TUXEDO_WIN
from tests.races.shortcuts import guest, play_moves, run
from tests.standings.shortcuts import client_of, end, get, new_deal, play


@pytest.mark.parametrize("family", sorted({variant.family.key for variant in VARIANTS.values()}))
def test_each_family_has_a_short_lesson_that_its_last_step_wins(family):
    key, start, steps = LESSONS[family]
    game = Game(VARIANTS[key], start, autoplay=False)
    assert (game.variant.family.key, start.home + len(start.in_play)) == (family, game.variant.goal)
    game.replay(move for move, _text in steps[:-1])
    assert game.status == "playing"
    game.autoplay = True
    game.replay([steps[-1][0]])
    assert game.position.won
    assert sum(len(text.split()) for _move, text in steps) < 90


@pytest.mark.parametrize(
    ("games", "suited"),
    [
        ("", ("easy", "new")),
        ("easy+ easy+", ("easy", "steady")),
        ("easy+ easy+ easy- easy+", ("easy", "steady")),
        ("easy+ hard- easy+ hard+", ("medium", "up")),
        ("easy+ " * 9, ("medium", "steady")),
        ("easy+ easy+ easy+ medium- medium-", ("easy", "down")),
        ("hard+ " * 12, ("hard", "steady")),
        ("easy- " * 5, ("easy", "steady")),
    ],
)
def test_the_band_follows_the_results(games, suited):
    assert suited_band(BANDS, [(game[:-1], game[-1] == "+") for game in games.split()]) == suited


@pytest.mark.django_db
def test_only_a_first_sight_from_the_deal_moves_the_band(clock):
    ann, tuxedo = guest(), VARIANTS["tuxedo"]
    deals = [new_deal(difficulty="easy", verdict="winnable") for _ in range(3)]
    for _ in range(3):
        play(clock, {ann: 60}, deal=deals[0])
    assert suggest_deal(ann, tuxedo).difficulty == "easy"
    for deal in deals[1:]:
        play(clock, {ann: 60}, deal=deal)
    for _ in range(2):
        options = Options(game="tuxedo", deal=new_deal(difficulty="easy").number, practice=True, moves=TUXEDO_WIN[:5])
        end(run(clock, create_race(ann, options)), {ann: 60})
    assert suggest_deal(ann, tuxedo)[:2] == ("medium", "up")
    insights = get(f"players/{ann.pk}/insights/tuxedo")
    assert insights["games"] == insights["solved"] == 5


@pytest.mark.django_db
def test_practice_offers_a_deal_not_yet_tried_and_the_unfinished_game(clock):
    ann, tuxedo = guest(), VARIANTS["tuxedo"]
    easy = [new_deal(difficulty="easy", in_catalogue=True, verdict="winnable") for _ in range(4)]
    assert suggest_deal(None, tuxedo) == ("easy", "new", easy[0].number)
    bob = guest()
    run(clock, create_race(bob, Options(game="tuxedo", deal=easy[0].number, practice=True)))
    assert suggest_deal(bob, tuxedo).deal == easy[1].number
    play(clock, {ann: "resigned"}, deal=easy[0])
    assert f'data-deal="{easy[1].number}">Play the next deal' in client_of(ann).get("/practice/tuxedo").text
    for deal in easy[1:]:
        play(clock, {ann: 60}, deal=deal)
    assert suggest_deal(ann, tuxedo) == ("medium", "up", None)

    race = run(clock, create_race(ann, Options(game="tuxedo", deal=easy[0].number, practice=True)))
    play_moves(race, ann, TUXEDO_WIN[:2])
    assert "2 moves made" in client_of(ann).get("/practice/tuxedo").text
    own_game, _, other_games = client_of(ann).get("/practice/skippy").text.partition("Other unfinished deals")
    assert ("moves made" in own_game, "2 moves made" in other_games) == (False, True)


@pytest.mark.django_db
def test_what_was_notable_stays_as_it_was_when_the_game_ended(clock):
    ann, bob, solver = guest(), guest(), len(TUXEDO_WIN)

    def notes(race, player=ann):
        return {note["kind"]: note["text"] for note in get(f"races/{race.code}/notes", player)["items"]}

    first, slower = play(clock, {ann: 90}), play(clock, {ann: 95}, moves=solver)
    best = play(clock, {ann: 80}, moves=solver - 2)
    assert (list(notes(first)), list(notes(slower)), notes(best, bob)) == (["first_win"], ["matched_solver"], {})
    assert notes(best) == {
        "personal_best": "A personal best at Tuxedo. Your last was 1:30.0.",
        "beat_solver": "2 moves fewer than the solver.",
        "streak": "3 deals solved in a row.",
    }
    assert "personal_best" not in notes(play(clock, {ann: 20}, deal=best.deal))  # she knew the deal
    assert "deal_record" in notes(play(clock, {bob: 70}, deal=first.deal), bob)
    assert notes(play(clock, {ann: "resigned"})) == {}
    races = [play(clock, {ann: 100, bob: 110}) for _ in range(3)]
    assert notes(races[-1]) == {"streak": "3 races won in a row."}


@pytest.mark.django_db
def test_a_deals_record_goes_to_the_faster_of_two_who_beat_it_in_one_race(clock):
    ann, bob = guest(), guest()
    race = play(clock, {ann: 60, bob: 70}, deal=play(clock, {guest(): 90}).deal)
    kinds = [{note["kind"] for note in get(f"races/{race.code}/notes", each)["items"]} for each in (ann, bob)]
    assert kinds == [{"first_win", "deal_record"}, {"first_win"}]
