import codecs
import copy
import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.replays.file import MAX_FILE_BYTES, ReplayError
from games.replays.study import lead_changes, open_file
from games.replays.verify import printable
from tests.clients import TUXEDO_DEAL, TUXEDO_WIN
from tests.server import Server

# Only the fields that every writer of format 1 must give.
REPLAY = {
    "format": 1,
    "game": "tuxedo",
    "deal": TUXEDO_DEAL,
    "autoplay": True,
    "undo": True,
    "players": [
        {"name": "Zoë", "result": "resigned", "place": 3, "moves": ["3-a", "undo"], "times_ms": [1840, 2950]},
        {"name": "Bob", "result": "won", "place": 1, "moves": TUXEDO_WIN, "times_ms": [*range(len(TUXEDO_WIN))]},
        {"name": "李", "result": "resigned", "place": 2, "moves": [], "times_ms": []},
    ],
}
TEXT = json.dumps(REPLAY, indent=2, ensure_ascii=False)


def changed(player=None, **fields):
    replay = copy.deepcopy(REPLAY)
    (replay if player is None else replay["players"][player]).update(fields)
    return json.dumps(replay).encode()


def fault(content):
    with pytest.raises(ReplayError) as caught:
        open_file(content)
    return str(caught.value)


def test_a_fault_is_translated_in_every_part_after_leaving_a_worker():
    with pytest.raises(ReplayError) as caught:
        open_file(changed(0, name="100%s", moves=["undo", "3-a"]))
    worded = pickle.loads(pickle.dumps(caught.value)).worded(lambda text: f"[{text}]")
    assert worded == "[Player 1 (100%s): [move 1 ('undo') is illegal: [There is no move to undo]].]"


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        json.dumps(REPLAY, indent="\t", sort_keys=True).encode(),
        changed(0, moves=["3-A", " UNDO "]),
        changed(0, times_ms=[1840.0, 2950.0], result="Resigned"),
        changed(game="Tuxedo", comment="fields that are not known are ignored"),
    ],
    ids=range(9),
)
def test_ordinary_variation_reads_the_same(content):
    assert open_file(content) == open_file(TEXT.encode())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "The file is empty."),
        (b"[1]", "This is not a replay file"),
        (b"<html>", "The file is not JSON"),
        (b"[" * 100_000, "nested too deeply"),
        (TEXT.encode("latin-1", "replace"), "not UTF-8 or UTF-16"),
        (b" " * (MAX_FILE_BYTES + 1), "at most 4 MiB"),
        (changed(format=3, players="anything"), "a newer format, 3"),
        (changed(deal=None), "deal: Field required"),
        (changed(format=2, deal=None), "start: Field required"),
        (changed(format=2, start={"piles": 7}), "start: this is not a deal of tuxedo"),
        (changed(game="chess"), "game: There is no game called 'chess'"),
        (changed(deal=0), "deal: "),
        (changed(0, times_ms=[1840, "soon"]), "player 1, times_ms, item 2: "),
        (changed(0, moves=["3-a", "4-a"]), "Player 1 (Zoë): move 2 ('4-a') is illegal: A cell holds only one card."),
        (changed(undo=False), "Player 1 (Zoë): move 2 ('undo') is illegal"),
        (changed(0, times_ms=[1840]), "there are 2 moves but 1 times"),
        (changed(0, times_ms=[1840, 1839]), "Player 1 (Zoë): move 2 is at 1839 ms, before"),
        (changed(time_limit_s=2), "move 2 is at 2950 ms, after the time limit"),
        (changed(0, result="won"), "the result is won, but the moves leave the game still in play"),
        (changed(0, result="blocked"), "the result is blocked"),
        (changed(1, result="timeout"), "the result is timeout, but the moves win the game"),
        (changed(1, ended_ms=1), "the game ends at 1 ms"),
        (changed(1, place=2), "Player 2 (Bob): the place is 2, but the results make it 1."),
        (changed(0, place=4), "the place is 4, but the results make it 3"),
        (changed(0, name="\x1b[2J", place=4), "Player 1 (\ufffd[2J)"),
    ],
    ids=range(25),
)
def test_a_fault_is_named(content, message):
    assert message in fault(content)


@pytest.mark.parametrize("result", ["resigned", "timeout"])
def test_a_game_ends_within_the_time_limit(result):
    def ending_at(time_ms):
        return changed(time_limit_s=900, players=[{**REPLAY["players"][0], "result": result, "ended_ms": time_ms}])

    for time_ms in (5000, 900_000):  # a last call ends a game early
        assert open_file(ending_at(time_ms))[0].players[0].ended_ms == time_ms
    assert "the game ends at 900001 ms, after the time limit" in fault(ending_at(900_001))


def test_a_race_against_a_ghost_is_placed_in_either_order():
    def placed(first, second, kind="ghost"):
        far = {"kind": kind, "moves": TUXEDO_WIN[:-1], "times_ms": [0] * (len(TUXEDO_WIN) - 1), "ended_ms": 10}
        late = {"moves": [], "times_ms": [], "ended_ms": 20}
        runs = [{**far, "place": first}, {**late, "place": second}]
        return changed(players=[{"name": "Sam", "result": "resigned", **run} for run in runs])

    for order in ([1, 2], [2, 1]):
        assert [player.place for player in open_file(placed(*order))[0].players] == order
    assert "the place is 1" in fault(placed(1, 1))
    assert "the place is 1" in fault(placed(1, 2, "human"))


def test_only_what_could_steer_a_terminal_is_replaced():
    name = "Ann\u00a0Lee\u3000\U0001fae8\u200d"
    assert printable(name) == name
    assert printable("\x9b\n\u2028\u202e\u2066\ud800") == "\ufffd" * 6


def test_a_lost_run_may_be_cut_out_of_its_race():
    replay, _ = open_file(changed(players=REPLAY["players"][:1]))
    assert [player.place for player in replay.players] == [3]
    assert "the results make it 1" in fault(changed(players=[{**REPLAY["players"][1], "place": 2}]))


def test_the_order_of_resigning_is_checked_when_the_file_gives_it():
    replay = copy.deepcopy(REPLAY)
    replay["players"][0]["ended_ms"], replay["players"][2]["ended_ms"] = 9000, 5000
    assert "the place is 3, but the results make it 2" in fault(json.dumps(replay).encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_anywhere_is_called_cut_off(encoding):
    content = TEXT.encode(encoding)
    assert all("cut off" in fault(content[:length]) for length in range(4, len(content) - 1))


@settings(max_examples=300)
@given(
    st.integers(0, len(TEXT)), st.integers(0, 3), st.binary(max_size=3) | st.sampled_from([b"-1", b"1e999", b"null"])
)
def test_a_damaged_file_opens_or_is_refused(at, length, patch):
    content = TEXT.encode()
    try:
        outcome = open_file(content[:at] + patch + content[at + length :])[0].players
    except ReplayError as error:
        outcome = str(error)
    assert outcome


def test_the_command_needs_no_database(tmp_path):
    nowhere = Server(tmp_path, SOLITAIRE_DATA_DIR="/dev/null/none", DATABASE_URL="postgres://@%2Fdev%2Fnull/none")
    path = tmp_path / "replay.json"
    path.write_text(TEXT, "utf-16")
    good = nowhere.manage("verify", path)
    assert (good.returncode, good.stdout.splitlines()[1]) == (0, "1. Bob: won in 0.022 s, 23 moves")
    path.write_bytes(changed(0, moves=["3-a", "4-a"]))
    for target, named in [(path, "Player 1 (Zoë): move 2"), (tmp_path / "absent", "No such file")]:
        bad = nowhere.manage("verify", target)
        assert (bad.returncode, named in bad.stderr, len(bad.stderr.splitlines())) == (1, True, 1)


def test_a_tie_changes_no_lead_and_an_undo_can():
    first, second = [(0, 0), (10, 2), (40, 6), (50, 2)], [(0, 0), (20, 2), (30, 4)]
    changes = [(change["time_ms"], change["player"]) for change in lead_changes([first, second])]
    assert changes == [(10, 0), (30, 1), (40, 0), (50, 1)]
