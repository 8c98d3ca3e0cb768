"""The browser's rules are held to Python's."""

import json
import random

import pytest

from games.rules import VARIANTS, Game, progress
from games.rules.export import export_rules
from tests.fixtures import position_of, rows

_PLAY = """async ([rules, games]) => {
  const site = document.querySelector("script[src$='site.js']").src;
  const { Rules } = await import(new URL("board/rules.js", site));
  const { Game } = await import(new URL("board/game.js", site));
  return JSON.stringify(JSON.parse(games).map(({ start, options, entries, unwatched = [] }) => {
    const game = new Game(new Rules(rules), start, options);
    const look = (refusal) => {
      const { status, progress, autoplay } = game;
      const { home, ...position } = JSON.parse(JSON.stringify(game.position).replace(/:\\d+"/g, '"'));
      return { refusal, position, status, progress, legal: game.rules.legalMoves(game.position, autoplay).sort() };
    };
    for (const entry of unwatched) game.play(entry);
    return [look(null), ...entries.map((entry) => look(game.play(entry).refusal ?? null))];
  }));
}"""


@pytest.fixture
def play_in_browser(person):
    visitor = person()
    visitor.visit("/join")
    return lambda variant, games: json.loads(visitor.page.evaluate(_PLAY, [export_rules(variant), json.dumps(games)]))


def test_fixture_games_reach_their_positions(play_in_browser):
    for key, variant in VARIANTS.items():
        fixtures = [row for row in rows("positions") + rows("classic-positions") if row["game"] == key]
        games = [
            {
                "start": variant.deal(row["deal"]).to_json(),
                "options": {"autoplay": row["autoplay"]},
                "unwatched": row["moves"].split(),
                "entries": [],
            }
            for row in fixtures
        ]
        for row, (end,) in zip(fixtures, play_in_browser(variant, games), strict=True):
            assert (end["position"], end["status"]) == (position_of(row), row["status"])
            assert end["legal"] == sorted(row["legal"].split())


def test_random_games_agree_at_every_step_refusals_included(play_in_browser):
    chance = random.Random(7)
    places = [*map(str, range(19)), *"abcdefghwx", "hd", "hs", "53", ""]
    for variant in VARIANTS.values():
        games, expected = [], []
        for _ in range(8):
            options = {"autoplay": chance.random() < 0.5, "undo": chance.random() < 0.8}
            game = Game(variant, variant.deal(chance.randrange(1, 2**31)), **options)
            entries, looks = [], [look(game, None)]
            for _ in range(100):
                wild = "-".join(chance.choices(places, k=2)) + chance.choice(
                    ["", "", "", ":1", ":2", ":3", ":0", ":60"]
                )
                kinds = (looks[-1]["legal"] or ["undo"], [wild] * 9 + ["draw"], ["undo"], ["restart"])
                entries.append(chance.choice(chance.choices(kinds, (60, 32, 7, 1))[0]))
                looks.append(look(game, game.play(entries[-1])))
            games.append({"start": game.start.to_json(), "options": options, "entries": entries})
            expected.append(looks)
        assert play_in_browser(variant, games) == expected


def look(game, refusal):
    return {
        "refusal": refusal.worded() if refusal else None,
        "position": game.position.to_json(),
        "status": game.status,
        "progress": progress(game.variant, game.start, game.position),
        "legal": sorted(map(str, game.legal_moves())),
    }
