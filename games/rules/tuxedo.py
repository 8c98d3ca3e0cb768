from games.rules.building import IN_SUIT, KINGS_ONLY, ONE_RANK_DOWN
from games.rules.cards import KING, rank_of
from games.rules.position import Position
from games.rules.text import gettext_noop
from games.rules.variant import BANDS_WITH_EXPERT, BuildRule, Family, Variant, Work

TUXEDO = Variant(
    key="tuxedo",
    name=gettext_noop("Tuxedo"),
    summary=gettext_noop("Seven piles and seven cells. Build down in suit and move whole runs."),
    guide=(
        gettext_noop("Get all 52 cards home. Each suit goes up from Ace to King, and a card that is home stays there."),
        gettext_noop("On a pile, a card goes on the next higher card of its own suit. A King never goes on an Ace."),
        gettext_noop("A covered card stays put, but a run on top that is down in suit moves as one, however long."),
        gettext_noop("Each of the seven cells holds one card. From a cell, a card goes to a pile or home."),
        gettext_noop("Only a King, or a run led by one, can fill an empty pile."),
        gettext_noop("With autoplay on, every card that can go home does so after your move."),
    ),
    notes=(
        gettext_noop(
            "The traditional description has three piles of eight and four of six, which is only 48 cards. "
            "Here the last four piles get seven."
        ),
    ),
    lay_out=lambda deck: Position.dealt(deck, piles=7, cells=7),
    build_rules=(
        IN_SUIT,
        BuildRule(lambda card, onto: rank_of(card) != KING, gettext_noop("A King cannot go on another card")),
        ONE_RANK_DOWN,
    ),
    space_rules=(KINGS_ONLY,),
    longest_run=13,
    autoplay_lead=12,
    family=Family("tuxedo", gettext_noop("Tuxedo"), is_own=True),
    like=gettext_noop("FreeCell, but in suit"),
    minutes=4,
    work=Work(card=1, unbuilt=50),
    bands=BANDS_WITH_EXPERT,
)
