from games.rules.cards import rank_of
from games.rules.position import Position
from games.rules.text import gettext_noop
from games.rules.variant import BANDS, BANDS_WITH_EXPERT, BuildRule, Family, Variant, Work


def _skippy(
    *,
    key: str,
    name: str,
    short_name: str,
    summary: str,
    like: str,
    work: Work,
    cells: int,
    cell_guide: tuple[str, ...] = (),
) -> Variant:
    return Variant(
        key=key,
        name=name,
        summary=summary,
        guide=(
            gettext_noop(
                "Get all 52 cards home. The first card dealt sets the base rank: each suit starts there "
                "and goes up, from King round to Ace."
            ),
            gettext_noop("On a pile, a card goes on any card that is one rank higher, and a King goes on an Ace."),
            gettext_noop("Cards move one at a time. A covered card stays put, and so does a card that is home."),
            *cell_guide,
            gettext_noop("Any card can fill an empty pile."),
            gettext_noop("With autoplay on, a card goes home by itself once every card two ranks below it is home."),
        ),
        notes=(
            gettext_noop(
                "The traditional 16 piles of four need 64 cards and belong to the two-deck game. "
                "Here the 51 cards after the base card go round the 16 piles."
            ),
            gettext_noop("Only some descriptions give Skippy cells, so you can play it with or without."),
            gettext_noop(
                "The descriptions do not say whether a King goes on an Ace. Here it does, since ranks wrap at home."
            ),
        ),
        lay_out=lambda deck: Position.dealt(deck[1:], piles=16, cells=cells, base_card=deck[0]),
        build_rules=(
            BuildRule(
                lambda card, onto: (rank_of(card) + 1) % 13 == rank_of(onto),
                gettext_noop("A card must go on one that is one rank higher, or a King on an Ace"),
            ),
        ),
        space_rules=(),
        longest_run=1,
        autoplay_lead=1,
        family=Family("skippy", gettext_noop("Skippy"), is_own=True),
        short_name=short_name,
        like=like,
        minutes=3,
        work=work,
        bands=BANDS if cells else BANDS_WITH_EXPERT,  # with cells, no deal is that hard
    )


SKIPPY = _skippy(
    key="skippy",
    name=gettext_noop("Skippy"),
    summary=gettext_noop("Sixteen short piles. Build down in any suit, one card at a time."),
    short_name=gettext_noop("No cells"),
    like=gettext_noop("FreeCell, but in any suit and with no cells"),
    work=Work(card=1, unbuilt=10, blocking=74),
    cells=0,
)

SKIPPY_CELLS = _skippy(
    key="skippy-cells",
    name=gettext_noop("Skippy with cells"),
    summary=gettext_noop("Skippy with four cells to park cards in: the gentlest game."),
    short_name=gettext_noop("With cells"),
    like=gettext_noop("FreeCell, but in any suit"),
    work=Work(card=1, blocking=80),
    cells=4,
    cell_guide=(gettext_noop("Each of the four cells holds one card. From a cell, a card goes to a pile or home."),),
)
