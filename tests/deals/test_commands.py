import contextlib
import json
import os
import pty
import subprocess
import sys
import termios
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from games.deals.numbers import parse_number, parse_ranges
from games.rules import VARIANTS
from games.rules.klondike import KLONDIKE
from games.solver import wins
from tests.fixtures import position_of, rows

MANAGE = [sys.executable, Path(__file__).parents[2] / "manage.py"]


def output_of(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


def test_deal_prints_the_fixture_layouts():
    for row in rows("deals"):
        assert json.loads(output_of("deal", row["game"], str(row["deal"]), "--json")) == position_of(row)
    assert output_of("deal", "Skippy cells", "1").startswith(
        "Skippy with cells, deal 1\nHome: JD\nCells: a b c d\n 1: 2D KS TD 9C\n"
    )


def test_deal_and_solve_serve_a_game_with_hidden_cards(monkeypatch):
    monkeypatch.setitem(VARIANTS, "klondike", KLONDIKE)
    row = next(row for row in rows("classic-deals") if (row["game"], row["deal"]) == ("klondike", 1))
    assert json.loads(output_of("deal", "klondike", "1", "--json")) == position_of(row)
    lines = output_of("deal", "klondike", "1").splitlines()
    assert (lines[2], lines[-1]) == (" 2: [{}] {}".format(*row["piles"][1]), f"Stock: {' '.join(row['stock'])}")
    moves = json.loads(output_of("solve", "klondike", "1", "--json"))["moves"]
    assert wins(KLONDIKE, KLONDIKE.deal(1), moves, autoplay=True)


def test_solve_prints_a_line_a_deal():
    won, lost, last = map(json.loads, output_of("solve", "Tuxedo", "15-16", "1", "--json").splitlines())
    assert lost == {"game": "tuxedo", "deal": 16, "verdict": "unwinnable", "moves": []}
    assert wins(VARIANTS["tuxedo"], VARIANTS["tuxedo"].deal(15), won["moves"], autoplay=True)
    assert (last["deal"], last["verdict"]) == (1, "winnable")
    assert output_of("solve", "tuxedo", "16", "--limit", "10") == "tuxedo 16: unknown\n"


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("solve poker 1", "no game called 'poker'"),
        ("solve tuxedo 1 0", "'0' is not a deal number"),
        ("solve tuxedo 1-2147483648", "from 1 to 2,147,483,647"),
        ("solve tuxedo 9-3", "Write 3-9"),
        ("solve tuxedo 1-", "'1-' is not"),
        ("solve tuxedo 100,200", "Write 100200 or 100 200"),
        ("solve tuxedo ,", "Give a deal number"),
        ("solve tuxedo 1 --limit 0", "at least 1"),
        ("deal tuxedo ²", "not a deal number"),
        ("deal tuxedo -5", "not a deal number"),
    ],
)
def test_bad_arguments_are_named(arguments, problem):
    with pytest.raises(CommandError, match=problem):
        output_of(*arguments.split())


@pytest.mark.parametrize("text", ["6.17", "61,7", "1,234.567", "617.", "-617", "6e2", "Game", "0", "²⁄₃", "9" * 5000])
def test_what_is_no_deal_number_is_refused(text):
    with pytest.raises(ValueError, match="is not a deal number"):
        parse_number(text)


def test_numbers_are_read_as_people_type_them():
    typed = ("Game #617", "No. 617", "deal no 617", "№617", "٦١٧", "\u200f۶۱۷", "\uff16\uff11\uff17", "६१७")
    assert {parse_number(text) for text in typed} == {617}
    assert {parse_number(text) for text in ("1.234.567", "1 234 567", "1’234’567", "12,34,567")} == {1_234_567}
    assert parse_ranges("Game #617") == [range(617, 618)]
    assert [parse_number(text) for text in (" 617 ", "#617", "0617", "2,147,483,647")] == [617, 617, 617, 2**31 - 1]
    assert [list(found) for found in parse_ranges("1,2, 4 - 5 7–8 9..10")] == [[1], [2], [4, 5], [7, 8], [9, 10]]


@pytest.mark.parametrize("command", ["deal", "solve"])
def test_no_database_or_data_folder_is_needed(tmp_path, command):
    (tmp_path / "file").touch()
    for folder in (tmp_path, tmp_path / "file" / "impossible"):
        environment = os.environ | {
            "SOLITAIRE_DATA_DIR": str(folder),
            "DJANGO_SETTINGS_MODULE": "solitaire_site.settings",
        }
        done = subprocess.run([*MANAGE, command, "skippy", "1", "--json"], env=environment, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        assert json.loads(done.stdout)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_the_progress_bar_goes_to_the_terminal_and_not_into_the_results():
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(
        [*MANAGE, "solve", "skippy", "1-3", "--json"], stdout=subprocess.PIPE, stderr=terminal
    ) as run:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
            while chunk := reader.read(4096):
                shown += chunk
        assert [json.loads(line)["deal"] for line in run.stdout] == [1, 2, 3]
    assert b"0/3" in shown
