"""No way of playing moves a card other than the one that was meant."""

import pytest
from playwright.sync_api import expect

from games.rules import VARIANTS
from tests.browser.player import PHONE
from tests.browser.test_table import deal_instead


def corner(player, card):
    """A point on the strip of a card that shows when it is covered."""
    box = player.page.locator(f'#board [data-card="{card}"]').bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + 8


def drag(player, source, target):
    mouse = player.page.mouse
    mouse.move(*source)
    mouse.down()
    mouse.move(*target)
    mouse.up()


def told(player):
    """The toast, which is then cleared."""
    return player.page.locator("#toast").evaluate(
        "(box) => { const text = box.textContent; box.replaceChildren(); return text; }"
    )


def test_a_covered_card_stays_put_and_nothing_goes_in_its_place(person):
    ann = person()
    ann.play_solo(deal=1)
    mouse, dealt, (cell, home) = ann.page.mouse, ann.places(), ann.points("a", "h")
    ways = {
        "drag home": lambda: drag(ann, corner(ann, "AD"), home),
        "drag to a cell": lambda: drag(ann, corner(ann, "AS"), cell),
        "two clicks": lambda: (mouse.click(*corner(ann, "AS")), mouse.click(*cell)),
        "double click": lambda: mouse.dblclick(*corner(ann, "AS")),
        "right click": lambda: mouse.click(*corner(ann, "AS"), button="right"),
        "after its free card": lambda: (mouse.click(*corner(ann, "9C")), mouse.click(*corner(ann, "AS"))),
    }
    for name, play in ways.items():
        play()
        assert (told(ann), ann.places()) == ("That card is covered", dealt), name


def test_the_head_of_a_run_moves_only_with_its_run(person):
    position = VARIANTS["tuxedo"].deal(1).to_json()
    tops = [["9H", "8H", "7H"], ["TH"]]
    rest = [card for pile in position["piles"] for card in pile if card not in ("TH", "9H", "8H", "7H")]
    position["piles"] = [rest[slot::7] + (tops[slot] if slot < 2 else []) for slot in range(7)]
    ann = person()
    ann.play_solo(autoplay=False)
    deal_instead(ann, position)
    mouse, dealt, [cell] = ann.page.mouse, ann.places(), ann.points("a")
    ways = {
        "drag": lambda: drag(ann, corner(ann, "9H"), cell),
        "two clicks": lambda: (mouse.click(*corner(ann, "9H")), mouse.click(*cell)),
        "click and key": lambda: (mouse.click(*corner(ann, "8H")), ann.page.keyboard.press("c")),
    }
    for name, play in ways.items():
        play()
        assert (told(ann), ann.places()) == ("A cell holds only one card", dealt), name
    mouse.dblclick(*corner(ann, "9H"))
    assert ann.places()[1].startswith("pile 2: 7 of hearts, 8 of hearts, 9 of hearts, 10 of hearts")


@pytest.mark.parametrize("depth", [0.5, 0.95])
def test_a_card_dropped_at_home_never_lands_in_a_cell(person, depth):
    ann = person(PHONE)
    ann.play_solo(deal=1)
    dealt, clubs = ann.places(), ann.page.locator("#board .foundation").first.bounding_box()
    drag(ann, corner(ann, "9C"), (clubs["x"] + clubs["width"] / 2, clubs["y"] + clubs["height"] * depth))
    assert (told(ann), ann.places()) == ("Cards go home in suit, one rank after another", dealt)


def test_tapping_another_card_is_a_change_of_mind_and_says_why_it_was_no_move(person):
    ann = person(PHONE)
    ann.play_solo(autoplay=False)
    ann.tap("1-7")
    expect(ann.page.locator(".chosen")).to_have_attribute("data-card", "AS")
    assert told(ann) == "A card must go on one that is one rank higher"
