"""FreeCell, Klondike and Spider at the table."""

import json
import random

import pytest
from playwright.sync_api import expect

from games.rules import DRAW, VARIANTS, Game, Refusal, masked, parse_move
from games.rules.export import export_rules
from games.solver import standing_line
from tests.browser.player import PHONE, by_hand, get_ready
from tests.browser.test_accessibility import audit
from tests.browser.test_unsent_moves import committed, stored_logs
from tests.fixtures import winning_line
from tests.server import wait_until


def new_game(key, deal):
    return Game(VARIANTS[key], VARIANTS[key].deal(deal))


def showing(person):
    return sorted(person.page.locator("#board .card").evaluate_all("(all) => all.map((card) => card.dataset.card)"))


def face_up(game):
    position = game.position.to_json()
    cards = [card for pile, down in zip(position["piles"], position["down"], strict=True) for card in pile[down:]]
    home = [rank + suit for suit, count in position["foundations"].items() for rank in ("A23456789TJQK" * 8)[:count]]
    return sorted([*cards, *position["waste"], *home, *[""] * (sum(position["down"]) + len(position["stock"]))])


def wander(key, deal, found):
    """A short line to a position of which `found` gives something, and that."""
    game, chance = new_game(key, deal), random.Random(1)
    while not (thing := found(game)):
        moves = [str(move) for move in game.legal_moves()]
        game.replay([chance.choice(moves) if moves and len(game.log) % 40 else "restart"])
    return standing_line(game.log), thing


def practise(person, key, deal, moves=()):
    code = person.host(key, deal=deal, practice=True, moves=list(moves))
    person.wait_for_cards()
    return code


def test_two_people_race_at_klondike_by_dragging_and_by_keys(person):
    deal, line = winning_line("klondike-3")
    ann, bob = person(), person(PHONE)
    code = ann.host("klondike-3")
    bob.join(f"/r/{code}")
    get_ready(ann, bob)
    audit(bob)
    game = new_game("klondike-3", deal)
    for entry, by_mouse in zip(line, by_hand("klondike-3", deal, line), strict=True):
        before = game.seen
        game.replay([entry])
        ann.drag(by_mouse)
        if game.seen != before:
            wait_until(lambda: showing(ann) == face_up(game), "the card to turn")
    ann.sees("You won!")
    expect(ann.page.locator('.live-board .card[data-card=""]')).to_have_count(45)
    bob.type_moves(*line)
    bob.sees("You finished 2nd")
    bob.follow("Replay")
    expect(bob.page.locator('.followed .card[data-card=""]')).to_have_count(45)


def test_spider_is_won_by_keys_and_its_suits_go_home(person):
    deal, line = winning_line("spider")
    ann, game, keys = person(PHONE), new_game("spider", deal), []
    for entry in line:
        move = parse_move(entry)
        most = max((each.cards for each in game.legal_moves() if each[:2] == move[:2] and each.cards), default=0) + 1
        keys.append(f"{move.source}-{'less-' * (most - move.cards)}{move.target}" if move.cards else entry)
        game.replay([entry])
    ann.play_solo("spider")
    ann.type_moves(*keys)
    ann.sees("All cards home!")
    expect(ann.page.locator("#board .card.home")).to_have_count(104)


def test_one_tap_plays_a_card_until_the_player_turns_that_off(person, server):
    line, move = wander(
        "klondike", 1, lambda game: next((m for m in game.legal_moves() if m.source.kind == "waste"), None)
    )
    ann = person(PHONE)
    code = practise(ann, "klondike", 1, line)
    ann.page.touchscreen.tap(*ann.points("w")[0])
    wait_until(lambda: committed(server, code) == len(line) + 1, f"{move} or better")
    ann.click("Undo")
    ann.click("Options")
    ann.page.get_by_text("More options").click()
    ann.page.get_by_label("Never").check()
    ann.page.reload()
    ann.click("Continue")
    ann.page.touchscreen.tap(*ann.points("w")[0])
    expect(ann.page.locator(".card.chosen")).to_have_count(1)


def test_the_card_that_is_grabbed_says_how_many_go_to_a_space(person):
    deal, line = winning_line("freecell")
    game = new_game("freecell", deal)
    while not (move := next((each for each in game.legal_moves() if each.cards == 2), None)):
        game.replay([line[len(game.log)]])
    ann = person()
    practise(ann, "freecell", deal, game.log)
    ann.drag(str(move))
    assert ann.places()[move.target.slot].count(" of ") == 2


def test_a_run_that_is_too_long_says_how_many_can_move(person):
    def too_long(game):
        for source in range(1, 9):
            for target in range(1, 9):
                probe = Game(game.variant, game.position)
                if isinstance(refusal := probe.play(f"{source}-{target}"), Refusal) and refusal.values:
                    return f"{source}-{target}", refusal.worded()
        return None

    line, (move, message) = wander("freecell", 1, too_long)
    ann = person()
    practise(ann, "freecell", 1, line)
    ann.drag(move)
    ann.sees(message, "#toast")


def test_a_card_comes_back_from_home_by_hand_and_by_key(person, server):
    ann = person()
    game, chance = Game(VARIANTS["klondike"], VARIANTS["klondike"].deal(2), autoplay=False), random.Random(1)
    while not (move := next((each for each in game.legal_moves() if each.source.kind == "foundation"), None)):
        game.replay([str(chance.choice(list(game.legal_moves())))])
    code = ann.host("klondike", deal=2, practice=True, autoplay=False, moves=game.log)
    ann.wait_for_cards()
    ann.drag(str(move))
    ann.page.keyboard.press("z")
    ann.type_moves(f"h-{move.target}")
    wait_until(lambda: committed(server, code) == len(game.log) + 3, "both moves")


def test_offline_play_goes_on_until_a_card_has_not_arrived(person, server):
    ann, game = person(PHONE), new_game("spider-2", 1)
    code = ann.play_solo("spider-2", deal=1)
    ann.context.set_offline(True)
    ann.tap("draw")
    game.replay([str(DRAW)])
    assert showing(ann) == face_up(game)
    ann.type_moves("draw")
    ann.sees("The next card has not arrived.", "#offline")
    ann.type_moves("draw")
    ann.sees("has not arrived yet", "#toast")
    ann.context.set_offline(False)
    game.replay([str(DRAW)])
    wait_until(lambda: showing(ann) == face_up(game), "the row to turn up")
    assert committed(server, code) == 2
    row = ", ".join(label.split(": ")[1].split(", ")[0] for label in ann.places()[:10])
    expect(ann.page.locator("#announcer")).to_contain_text(f"Turned up {row}")


def test_a_face_down_card_whose_face_has_just_arrived_is_still_covered(person):
    ann, game = person(PHONE), new_game("spider", 1)
    move = next(each for each in game.legal_moves() if each != DRAW)
    practise(ann, "spider", 1)
    ann.drag(str(move))
    wait_until(lambda: not stored_logs(ann), "the ack")
    ann.page.touchscreen.tap(*ann.points(f"{move.source}:2")[0])
    ann.sees("That card is covered", "#toast")


_PLAY_BLIND = """async ([rules, games]) => {
  const site = document.querySelector("script[src$='site.js']").src;
  const { Rules } = await import(new URL("board/rules.js", site));
  const { Game } = await import(new URL("board/game.js", site));
  return JSON.stringify(JSON.parse(games).map(({ start, steps }) => {
    const game = new Game(new Rules(rules), start);
    return steps.map(([entry, known]) => {
      game.play(entry);
      game.learn(known);
      const { home, ...position } = game.position;
      return position;
    });
  })).replace(/:\\d+"/g, '"');
}"""


@pytest.mark.parametrize("key", ["klondike", "spider"])
def test_a_page_that_learns_cards_late_reaches_the_servers_positions(person, key):
    ann, (deal, line) = person(), winning_line(key)
    ann.visit("/join")
    game, steps, expected = new_game(key, deal), [], []
    start = masked(game.start, game.seen).to_json()
    for entry in [*line[:30], "undo", "undo", "restart", *line]:
        game.replay([entry])
        steps.append([entry, masked(game.start, game.seen).to_json()])
        expected.append(masked(game.position, game.seen).to_json())
    games = json.dumps([{"start": start, "steps": steps}])
    assert json.loads(ann.page.evaluate(_PLAY_BLIND, [export_rules(game.variant), games])) == [expected]


_LAY_OUT = """async ([rules, position]) => {
  const site = document.querySelector("script[src$='site.js']").src;
  const { Rules } = await import(new URL("board/rules.js", site));
  const { layOut, placeCards } = await import(new URL("board/layout.js", site));
  const { tagged } = await import(new URL("board/cards.js", site));
  const { clientWidth, clientHeight } = document.getElementById("board");
  const layout = layOut(clientWidth, clientHeight, position, new Rules(rules));
  const spots = [...placeCards(layout, new Rules(rules), tagged(position)).values()];
  const inside = ({ x, y }) => x >= 0 && x + layout.cardWidth <= clientWidth && y + layout.cardHeight <= clientHeight;
  return [spots.length, spots.every(inside), spots.some((spot) => spot.squeezed || spot.folded), layout.cardWidth];
}"""


def test_ten_piles_of_thirty_fit_a_phone(person):
    ann = person(PHONE)
    ann.play_solo("spider-2", deal=1, bot=None)
    piles = [[f"{'2468T'[index % 5]}S" for index in range(30)]] * 10
    position = {**VARIANTS["spider-2"].deal(1).to_json(), "piles": piles, "stock": []}
    count, inside, hidden, width = ann.page.evaluate(_LAY_OUT, [export_rules(VARIANTS["spider-2"]), position])
    assert (count, inside, hidden) == (300, True, False)
    assert width >= 32
