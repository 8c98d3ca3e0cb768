import json
from collections import Counter
from io import StringIO

import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from games.deals.catalogue import load_catalogue
from games.deals.catalogue_file import band_sizes, read_entries
from games.deals.models import Deal
from games.deals.queries import catalogue_deals
from games.rules import VARIANTS

pytestmark = pytest.mark.django_db
SHIPPED = (settings.SEEDS_DIR / "catalogue.jsonl").read_bytes()
LINES = SHIPPED.decode().splitlines()[:3]
SAMPLE = "\n".join(LINES)


def edited(**changes):
    return json.dumps(json.loads(LINES[2]) | changes)


def test_the_shipped_catalogue_loads_and_loading_again_writes_nothing(django_assert_num_queries):
    load_catalogue(SHIPPED)  # which replays every line
    Deal.objects.all().delete()
    call_command("load_catalogue", verbosity=0)
    for variant in VARIANTS.values():
        assert Counter(deal.difficulty for deal in catalogue_deals(variant)) == band_sizes(variant)
        assert {deal.difficulty for deal in catalogue_deals(variant, "hard")} == {"hard"}
    assert band_sizes(VARIANTS["tuxedo"]) == {"easy": 120, "medium": 120, "hard": 120, "expert": 20}
    with django_assert_num_queries(1):
        assert load_catalogue(SHIPPED) == (len(SHIPPED.splitlines()), 0, 0)


@pytest.mark.parametrize(
    ("game", "per_band"), [("tuxedo", 4), ("skippy", 2), ("skippy-cells", 10), ("freecell", 1), ("klondike", 1)]
)
def test_a_rebuild_of_one_game_gives_its_shipped_lines_and_keeps_the_others(tmp_path, game, per_band):
    """The first few of each band. If this fails after a change to the solver, run `solitaire build_catalogue`."""
    (tmp_path / "rebuilt.jsonl").write_bytes(SHIPPED)
    call_command("build_catalogue", tmp_path / "rebuilt.jsonl", game=game, per_band=per_band, stdout=StringIO())
    seen, expected = Counter(), b""
    for line in SHIPPED.splitlines(keepends=True):
        row = json.loads(line)
        seen[row["difficulty"]] += row["game"] == game
        expected += line if row["game"] != game or seen[row["difficulty"]] <= per_band else b""
    assert (tmp_path / "rebuilt.jsonl").read_bytes() == expected


def test_a_rebuild_of_one_game_leaves_a_file_that_it_cannot_read(tmp_path):
    (tmp_path / "bad.jsonl").write_text("[]")
    with pytest.raises(CommandError, match=r"line 1: .*Nothing was written"):
        call_command("build_catalogue", tmp_path / "bad.jsonl", game="skippy")
    assert (tmp_path / "bad.jsonl").read_text() == "[]"


def test_a_changed_file_updates_and_withdraws_but_deletes_nothing():
    load_catalogue(SAMPLE.encode())
    keys = set(Deal.objects.values_list("pk", "number"))
    band = "easy" if json.loads(LINES[2])["difficulty"] != "easy" else "hard"
    assert load_catalogue(f"{LINES[0]}\n{edited(difficulty=band)}".encode()) == (2, 1, 1)
    assert [deal.number for deal in catalogue_deals(VARIANTS["tuxedo"])] == [1, 3]
    assert Deal.objects.get(number=3).difficulty == band
    assert set(Deal.objects.values_list("pk", "number")) == keys


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (LINES[2][:-9], "one whole JSON object"),
        ("[" * 100_000, "one whole JSON object"),
        ("[]", "one whole JSON object"),
        (edited(moves=None), "no 'moves'"),
        (edited(game="poker"), "no game called 'poker'"),
        (edited(deal=0), "not a deal number"),
        (edited(deal=True), "not a deal number"),
        (edited(deal=3.5), "not a deal number"),
        (edited(difficulty="brutal"), "not 'brutal'"),
        (edited(moves="1-a 1-a"), r"move 2 \('1-a'\) is illegal"),
        (edited(moves="1-a"), "do not win"),
        (edited(moves="1-a undo " + json.loads(LINES[2])["moves"]), r"move 2 \('undo'\) is illegal"),
        (LINES[0], "already on line 1"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_and_nothing_is_loaded(tmp_path, line, problem):
    (tmp_path / "bad.jsonl").write_text("\n".join([*LINES[:2], "", line]))
    with pytest.raises(CommandError, match=f"line 4: .*{problem}"):
        call_command("load_catalogue", tmp_path / "bad.jsonl")
    assert not Deal.objects.exists()


def test_an_empty_or_missing_file_withdraws_nothing(tmp_path):
    load_catalogue(SAMPLE.encode())
    (tmp_path / "empty").touch()
    for name, problem in [("empty", "holds no deals"), ("absent", "Cannot read")]:
        with pytest.raises(CommandError, match=problem):
            call_command("load_catalogue", tmp_path / name)
    assert Deal.objects.filter(in_catalogue=True).count() == 3


@pytest.mark.parametrize(
    "content",
    [
        SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        SAMPLE.replace("\n", "\r").encode("utf-16"),
        SAMPLE.replace("\n", " \n\n").replace("tuxedo", " Tuxedo").encode(),
        "\n".join([*LINES[:2], edited(deal="3", moves=json.loads(LINES[2])["moves"].upper().split())]).encode(),
    ],
    ids=["windows", "utf-16", "spaces", "list of moves"],
)
def test_ordinary_variation_reads_the_same(content):
    assert list(read_entries(content).values()) == list(read_entries(SAMPLE.encode()).values())
