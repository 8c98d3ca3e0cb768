import random

import pytest

from games.replays.file import ReplayError
from games.replays.solution import MAX_MOVES, MAX_SOLUTION_BYTES
from games.replays.verify import read_checked
from games.rules.cards import is_red, rank_of
from tests.clients import Guest

MOVES = "26 83 87 38 38 38 34 27 27 21 37 37 83 2a 72 73 18 48 18 64 62 68 7b 78 48 7c 7d b7 d7 c7 57 4b 4c 4d 56"
OTHER = "82 85 32 3d 35 32 38 72 73 dh 4h 3h 41 54 63 68 65 35 23 56 58 85 87 48 42 14 1d 73 d7 13 61 12"
SOLUTION = f"7851\n{MOVES}\n"
IN_A_COLUMN = MOVES.replace(" ", "\n")


def read(text):
    return read_checked(text if isinstance(text, bytes) else text.encode())


def fault(text):
    with pytest.raises(ReplayError) as caught:
        read(text)
    return str(caught.value)


def autoplay_could_move(position):
    free = [pile[-1] for pile in position.piles if pile] + [card for card in position.cells if card is not None]
    return any(
        rank_of(card) < 2
        or not any(is_red(left) != is_red(card) and rank_of(left) == rank_of(card) - 1 for left in position.in_play)
        for card in free
        if position.can_go_home(card)
    )


@pytest.mark.parametrize(("deal", "moves"), [(7851, MOVES), (6893, OTHER)])
def test_a_published_solution_wins_with_microsofts_autoplay_written_in(deal, moves):
    replay = read(f"{deal}\n{moves}")
    assert (replay.game, replay.deal, replay.autoplay) == ("freecell", deal, False)
    game, written = replay.new_game(), []
    for move in replay.players[0].moves:
        if written and autoplay_could_move(game.position):
            assert move.endswith("-h")
        else:
            written.append(move[0] + move[2])
        game.replay([move])
    assert (written, game.result) == (moves.split(), "won")


@pytest.mark.parametrize(
    "text",
    [
        SOLUTION.upper(),
        SOLUTION.replace("\n", "\r\n").encode("utf-16"),
        SOLUTION.replace("\n", "\r").encode("utf-8-sig"),
        SOLUTION.replace(" ", ","),
        SOLUTION.replace(" ", ",\n\n"),
        SOLUTION.replace(" ", "\u00a0"),
        f"Zoë's 35 best of 1998\n\n{SOLUTION}".encode("cp1252"),
        f"[FreeCell] game 3\n{SOLUTION}",
        f"Game #7,851 (35 moves)\nby Ann\n{MOVES}.",
        f"FreeCell 7851\n{MOVES}",
        f"#7851\n{IN_A_COLUMN}",
        f"Deal 7851: {MOVES}",
        f"7851,{MOVES}",
    ],
    ids=range(13),
)
def test_ordinary_variation_reads_the_same(text):
    assert read(text) == read(SOLUTION)


@pytest.mark.parametrize("heading", ["12", "#12", "Best of 1998\n12", "A title\n12,"])
@pytest.mark.parametrize("moves", [MOVES, IN_A_COLUMN], ids=["row", "column"])
def test_a_deal_whose_number_looks_like_a_move(heading, moves):
    assert "in deal 12:" in fault(f"{heading}\n{moves}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MOVES, "A solution needs its deal's number"),
        ("Move the six to a cell", "nor a FreeCell solution"),
        ("7851", "No moves follow the number of deal 7851"),
        (f"0\n{MOVES}", "There is no deal 0"),
        (f"99999999999\n{MOVES}", "There is no deal 99999999999"),
        ("#1" + ",111" * 2000 + "\n3a", "There is no deal 1111"),
        (SOLUTION.replace("26", "29"), "Move 1 ('29') cannot be read"),
        (SOLUTION.replace("2a", "2\x1b"), "Move 14 ('2\\x1b') cannot be read"),
        (SOLUTION.replace("7b", "7a"), "Move 23 ('7a') is illegal in deal 7851: A cell holds only one card."),
        (SOLUTION.replace("26", "26v3"), "Move 1 ('26v3') is illegal in deal 7851: Those cards cannot move together."),
        (SOLUTION + "12", "Move 36 ('12') is illegal in deal 7851: This game is already won."),
        ("7851\n26 83", "The solution does not win deal 7851: it ends at move 2"),
        ("7851\n" + "1a " * (MAX_MOVES + 1), "at most 9948 moves"),
        (SOLUTION + " " * MAX_SOLUTION_BYTES, "at most 64 KiB"),
    ],
    ids=range(14),
)
def test_a_fault_names_the_move_and_the_cause(text, message):
    assert message in fault(text)


@pytest.mark.parametrize(
    ("detour", "logged"),
    [("83 38", "8-3:4"), ("83 3a a8", "8-3:1"), ("83v2 38", "8-3:2")],
)
def test_an_empty_pile_takes_as_many_cards_as_lets_the_solution_win(detour, logged):
    # After twelve moves, pile 3 is empty and pile 8 holds a run.
    assert read(SOLUTION.replace("37 37", f"37 37 {detour}")).players[0].moves.count(logged) == 1


def test_the_search_for_a_reading_is_bounded(monkeypatch):
    monkeypatch.setattr("games.replays.solution._MAX_TRIES", 10)
    assert "Give their counts" in fault(SOLUTION)


def test_a_damaged_solution_wins_or_is_refused_in_words():
    chance = random.Random(1)
    for _ in range(200):
        text = list(SOLUTION)
        for _ in range(chance.randint(1, 3)):
            text[chance.randrange(len(text))] = chance.choice(["", *'0189adhv#,%"\n é'])
        try:
            outcome = read("".join(text)).players[0].result
        except ReplayError as error:
            outcome = str(error)
        assert outcome == "won" or outcome.endswith(".")


def test_the_api_opens_a_solution(server):
    guest = Guest(server)
    opened = guest.request("POST", "replays/open", content=SOLUTION.encode()).json()
    assert opened["replay"]["players"][0]["moves"] == read(SOLUTION).players[0].moves
    refused = guest.request("POST", "replays/open", content=b"7851\n1a 2a")
    assert (refused.status_code, refused.json()["error"]) == (422, "bad_replay")
    assert refused.json()["message"].startswith("Move 2 ('2a')")
