"""Made-up games that lean on each assumption of the solver, and a search that assumes nothing."""

from dataclasses import replace
from itertools import pairwise

from games.rules import VARIANTS, Position, legal_moves, play_move
from games.rules.cards import rank_of, suit_of
from games.rules.freecell import FREECELL
from games.rules.klondike import KLONDIKE, KLONDIKE_3
from games.rules.spider import SPIDER, SPIDER_2
from games.rules.variant import BuildRule, SpaceRule, Stock

TUXEDO, SKIPPY = VARIANTS["tuxedo"], VARIANTS["skippy"]
RELEASED = [TUXEDO, SKIPPY, VARIANTS["skippy-cells"]]
HIDING = [KLONDIKE, KLONDIKE_3, SPIDER, SPIDER_2]

DOWN = BuildRule(lambda card, onto: rank_of(card) + 1 == rank_of(onto), "down")
UP_OR_DOWN = BuildRule(lambda card, onto: abs(rank_of(card) - rank_of(onto)) == 1, "up or down")
IN_SUIT = BuildRule(lambda card, onto: suit_of(card) == suit_of(onto), "in suit")
BY_COLOUR = BuildRule(lambda card, onto: (suit_of(card) in (1, 2)) != (suit_of(onto) in (1, 2)), "by colour")
NO_SPACES = SpaceRule(lambda card: False, "never")

MADE_UP = [
    replace(TUXEDO, key="slow-autoplay", autoplay_lead=0),
    replace(TUXEDO, key="no-spaces", space_rules=(NO_SPACES,)),
    replace(TUXEDO, key="open-spaces", space_rules=()),
    replace(TUXEDO, key="pairs", longest_run=2),
    replace(TUXEDO, key="singles", longest_run=1, autoplay_lead=1),
    replace(TUXEDO, key="colours", build_rules=(DOWN, BY_COLOUR), space_rules=(), longest_run=3, autoplay_lead=1),
    replace(TUXEDO, key="both-ways", build_rules=(UP_OR_DOWN, IN_SUIT), longest_run=3),
    replace(TUXEDO, key="greedy-autoplay", build_rules=(DOWN,), longest_run=1),
    replace(SKIPPY, key="skippy-in-suit", build_rules=(*SKIPPY.build_rules, IN_SUIT), longest_run=13),
    replace(TUXEDO, key="seahaven", run_room="cells", autoplay_lead=1),
]
EVERY_VARIANT = [*RELEASED, FREECELL, *MADE_UP]  # that a `Table` holds

YUKON = replace(
    KLONDIKE,
    key="yukon",
    lay_out=lambda deck: Position.in_rows(
        deck, rows=[*(range(first, 7) for first in range(7)), *[range(1, 7)] * 4], face_up=5
    ),
    run_rules=(),
    longest_run=52,
    leaves_home=False,
    stock=None,
)
IN_STAGES = [
    KLONDIKE,
    KLONDIKE_3,
    YUKON,
    replace(KLONDIKE_3, key="cramped-klondike", space_rules=(), run_room="cells"),
    replace(
        KLONDIKE_3, key="any-suit-klondike", build_rules=(DOWN,), splits_runs=False, leaves_home=False, autoplay_lead=12
    ),
    replace(SPIDER_2, key="narrow-spider", stock=Stock("piles", 3)),
]


def named(variant):
    return variant.key


def late_position(variant, dice):
    """A few cards on a cramped table, so that many such positions are lost."""
    base = variant.deal(dice.randint(1, 1000)).base
    foundations = [13] * 4
    suits = dice.choice([(0, 1), (0, 1, 2), (0, 1, 2, 3)])
    for _ in range(dice.randint(7, 12)):
        foundations[dice.choice(suits)] -= 1
    if dice.random() < 0.2:  # a whole suit, to bring in the base card and ranks that wrap
        foundations = [0, 11, 13, 13]
    cards = [(base + height) % 13 * 4 + suit for suit, home in enumerate(foundations) for height in range(home, 13)]
    dice.shuffle(cards)
    cells = tuple(cards.pop() if dice.random() < 0.3 else None for _ in range(dice.choice([0, 1, 1, 2])))
    piles = [[] for _ in range(dice.randint(2, 4))]
    for card in cards:
        dice.choice(piles).append(card)
    return Position(tuple(map(tuple, piles)), cells, tuple(foundations), base)


def late_hidden_position(variant, dice):
    """As `late_position`, with face-down cards and a stock. Spider has one suit left, mostly in order."""
    if variant.whole_suits:
        foundations, cards = (0, 0, 39, 52), list(range(50, 0, -4))
        cuts = [0, *sorted(dice.sample(range(1, 13), 5)), 13]
        parts = [cards[first:end] for first, end in pairwise(cuts)]
    else:
        foundations = [dice.randint(9, 12) for _ in range(4)]
        parts = [[rank * 4 + suit] for suit, home in enumerate(foundations) for rank in range(home, 13)]
    dice.shuffle(parts)
    cards = [card for part in parts for card in part]
    talon = [cards.pop() for _ in range(dice.randint(0, min(len(cards), 6)) if variant.stock else 0)]
    drawn = dice.randint(0, len(talon)) if variant.has_waste else 0
    cuts = [
        0,
        *sorted(dice.randint(0, len(cards)) for _ in range(2 if variant.whole_suits else dice.randint(1, 2))),
        None,
    ]
    piles = tuple(tuple(cards[first:end]) for first, end in pairwise(cuts))
    down = tuple(max(0, len(pile) - dice.randint(1, 3)) for pile in piles)
    cells = (None,) * (variant.run_room != "unlimited" and dice.random() < 0.5)
    return Position(piles, cells, tuple(foundations), 0, down, tuple(talon[drawn:]), tuple(talon[:drawn]), variant.goal)


def can_be_won(variant, start, autoplay, limit=1500):
    """Try every legal move through the rules. None when there are too many positions."""
    seen, stack = {start}, [start]
    while stack and len(seen) < limit:
        position = stack.pop()
        if position.won:
            return True
        moves = legal_moves(variant, position, autoplay=autoplay)
        following = {play_move(variant, position, move, autoplay=autoplay): None for move in moves}
        stack += sorted((after for after in following if after not in seen), key=lambda after: after.home)
        seen.update(following)
    return None if stack else False
