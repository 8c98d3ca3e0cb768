"""Marked moves, the split of time, and where a race was decided. Each claim is checked through the rules."""

import pytest

from games.replays import post_mortems
from games.replays.file import Replay
from games.replays.study import open_file, study_race
from games.replays.time_split import split_time
from games.rules import VARIANTS, Game
from games.solver import solve
from games.solver.detours import find_detours
from games.solver.likeness import likeness
from tests.fixtures import rows, winning_line
from tests.replays.lines import losing_line

WIN = rows("wins")[0]["moves"].split()  # Tuxedo deal 1
LOST = losing_line(1)


def race_of(*runs):
    """Each run is its moves, the seconds between them, and its result. They are placed in the order given."""
    players = [
        {"name": "P", "result": result, "place": place, "moves": moves}
        | {"times_ms": [int(1000 * pace * seq) for seq in range(1, len(moves) + 1)]}
        for place, (moves, pace, result) in enumerate(runs, 1)
    ]
    return Replay(format=1, game="tuxedo", deal=1, autoplay=True, undo=True, players=players)


def after(game, deal, moves):
    played = Game(VARIANTS[game], VARIANTS[game].deal(deal))
    played.replay(moves)
    return played.position


def test_a_losing_move_that_was_taken_back_is_marked_and_can_decide_the_race():
    log = [*LOST, "undo", LOST[-1], "restart", *WIN]
    study = study_race(race_of((WIN, (len(log) - 0.5) / len(WIN), "won"), (log, 1, "won")))
    marks = [mark for mark in study["players"][1]["marks"] if mark["kind"] == "lost"]
    assert [(mark["seq"] - len(LOST), mark["until_seq"] - len(LOST)) for mark in marks] == [(0, 1), (2, 3)]
    assert after("tuxedo", 1, LOST[:-1] + marks[0]["better"]).won
    assert solve(VARIANTS["tuxedo"], after("tuxedo", 1, LOST)).verdict == "unwinnable"
    assert study["all_marked"]
    assert not [mark for mark in study["players"][0]["marks"] if mark["kind"] == "lost"]
    point = study["turning_point"]
    assert (point["kind"], point["player"], point["seq"], point["cost_ms"]) == ("undone", 1, len(LOST), 1000)


@pytest.mark.parametrize(
    ("runs", "kind"),
    [
        ([(WIN, 5, "won"), (LOST, 1, "resigned")], "lost"),
        ([(WIN, 1, "won"), (LOST, 99, "resigned")], "throughout"),  # it was over before the losing move
        ([(WIN, 2, "won"), (WIN[:8], 1, "timeout")], "lead"),
        ([(WIN, 1, "won")], None),
        ([(WIN[:5], 1, "timeout"), (LOST, 1, "resigned")], None),
    ],
)
def test_where_a_race_was_decided(runs, kind):
    point = study_race(race := race_of(*runs), WIN)["turning_point"]
    assert (point and point["kind"]) == kind
    if kind:
        assert open_file(race.model_dump_json().encode())[1]["turning_point"] == point


def test_a_race_is_decided_when_its_leader_resigns():
    race = race_of((WIN, 9, "won"), (WIN[:-1], 1, "resigned"))
    race.players[1].ended_ms = 70_000
    point = study_race(race, WIN)["turning_point"]
    assert (point["kind"], point["player"], point["time_ms"]) == ("stopped", 1, 70_000)


def test_a_log_past_the_limit_is_refused_before_it_is_played():
    text = race_of((["nonsense"], 1, "timeout")).model_dump_json().replace('"nonsense"', ",".join(['"x"'] * 10_001))
    with pytest.raises(ValueError, match=r"moves: .* at most 10000 items"):
        open_file(text.encode())


@pytest.mark.parametrize(("game", "examples"), [("klondike", "w-2 or 4-h, or as draw"), ("spider", "3-5, or as draw")])
def test_a_bad_move_is_answered_in_its_own_games_notation(game, examples):
    text = race_of((["deal"], 1, "timeout")).model_dump_json().replace("tuxedo", game)
    with pytest.raises(ValueError, match=examples):
        open_file(text.encode())


def test_a_detour_is_proven_by_its_shortcut():
    freecell = VARIANTS["freecell"]
    deal, win = winning_line("freecell")
    assert find_detours(freecell, freecell.deal(deal), win[:20], autoplay=True) == []
    game = Game(freecell, freecell.deal(deal))
    for index, move in enumerate(win):  # to the first card that can go to a cell and come back
        line = next(
            (there_and_back for pile in range(1, 9) if _is_legal(game, there_and_back := [f"{pile}-d", f"d-{pile}"])),
            [],
        )
        if line:
            line = [*win[:index], *line, *line, *win[index : index + 3]]
            break
        game.replay([move])
    (detour,) = find_detours(freecell, freecell.deal(deal), line, autoplay=True)
    short, long = [*line[: detour.first], *detour.shortcut], line[: detour.end]
    assert (detour.wasted, len(long) - len(short)) == (4, 4)
    assert likeness(freecell, after("freecell", deal, short)) == likeness(freecell, after("freecell", deal, long))


def _is_legal(game, moves):
    trial = Game(game.variant, game.position)
    return not any(trial.play(move) for move in moves) and trial.position == game.position


def test_looking_through_the_stock_is_no_waste_until_it_has_been_seen():
    variant, one_pass = VARIANTS["klondike-3"], ["draw"] * 9
    starts = (Game(variant, variant.deal(number), autoplay=False) for number in range(1, 99))
    game, move = next((game, str(move)) for game in starts for move in game.legal_moves() if str(move) == "1-h")
    assert find_detours(variant, game.start, [*one_pass, move], autoplay=False) == []
    (detour,) = find_detours(variant, game.start, [*one_pass, *one_pass, move], autoplay=False)
    assert (detour.wasted, detour.shortcut[0]) == (9, move)


def test_the_time_splits_into_thinking_moving_and_undone_work():
    split = split_time(["1-a", "2-b", "undo", "3-b"], [5000, 7000, 7500, 8100])
    assert split == {"thinking_ms": 4000, "moving_ms": 1600, "undone_ms": 2500}


def test_a_study_from_an_earlier_version_keeps_its_findings():
    replay = race_of((WIN, 5, "won"), (LOST, 1, "resigned"))
    study = study_race(replay, WIN)
    old = {"verdict": "winnable", "solution": WIN, "players": study["players"]}
    standing_in = post_mortems._brought_up_to_date(replay, old)
    assert standing_in["turning_point"] == study["turning_point"]
    assert standing_in["players"][1]["marks"] == study["players"][1]["marks"]
