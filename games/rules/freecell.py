from games.rules.building import ONE_RANK_DOWN, OTHER_COLOUR
from games.rules.position import Position
from games.rules.text import gettext_noop
from games.rules.variant import BANDS_WITH_EXPERT, Variant, Work

FREECELL = Variant(
    key="freecell",
    name=gettext_noop("FreeCell"),
    summary=gettext_noop("Eight piles and four cells, all face up. Build down in alternate colours."),
    guide=(
        gettext_noop("Get all 52 cards home. Each suit goes up from Ace to King, and a card that is home stays there."),
        gettext_noop("On a pile, a card goes on the next higher card of the other colour."),
        gettext_noop("Each of the four cells holds one card. From a cell, a card goes to a pile or home."),
        gettext_noop(
            "A run moves as one if you have room: one card more than your free cells, "
            "doubled for each empty pile other than the one that it goes to."
        ),
        gettext_noop("Any card can fill an empty pile."),
        gettext_noop("With autoplay on, a card goes home by itself once every card two ranks below it is home."),
    ),
    notes=(gettext_noop("A deal has the same number here as in Microsoft FreeCell."),),
    lay_out=lambda deck: Position.dealt(deck, piles=8, cells=4),
    build_rules=(OTHER_COLOUR, ONE_RANK_DOWN),
    space_rules=(),
    longest_run=13,
    autoplay_lead=1,
    run_room="cells-and-piles",
    splits_runs=True,
    like=gettext_noop("The classic with every card face up"),
    minutes=5,
    work=Work(card=1, unbuilt=36, blocking=8),
    practice_deals=20,
    bands=BANDS_WITH_EXPERT,
)
