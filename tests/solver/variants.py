"""Made-up games that lean on each assumption of the solver, and a search that assumes nothing."""

from dataclasses import replace

from games.rules import VARIANTS, Position, legal_moves, play_move
from games.rules.cards import rank_of, suit_of
from games.rules.variant import BuildRule, SpaceRule

TUXEDO, SKIPPY = VARIANTS["tuxedo"], VARIANTS["skippy"]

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
]
EVERY_VARIANT = [*VARIANTS.values(), *MADE_UP]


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


def can_be_won(variant, start, autoplay, limit=1500):
    """Try every legal move through the rules. None when there are too many positions."""
    seen, stack = {start}, [start]
    while stack and len(seen) < limit:
        position = stack.pop()
        if position.won:
            return True
        moves = legal_moves(variant, position)
        following = {play_move(variant, position, move, autoplay=autoplay): None for move in moves}
        stack += sorted((after for after in following if after not in seen), key=lambda after: after.home)
        seen.update(following)
    return None if stack else False
