from games.rules.building import IN_SUIT, ONE_RANK_DOWN
from games.rules.cards import RANKS, parse_card
from games.rules.position import Position
from games.rules.text import gettext_noop
from games.rules.variant import BANDS, BANDS_WITH_EXPERT, NO_AUTOPLAY, Family, Stock, Variant, Work


def _spider(
    *,
    key: str,
    name: str,
    short_name: str,
    summary: str,
    like: str,
    suits: str,
    build_guide: str,
    minutes: int,
    bands: tuple[str, ...],
) -> Variant:
    return Variant(
        key=key,
        name=name,
        summary=summary,
        guide=(
            gettext_noop("Get all 104 cards home. A run from King down to Ace in one suit goes home by itself."),
            build_guide,
            gettext_noop("A face-down card turns up when you uncover it."),
            gettext_noop("Any card or run can fill an empty pile."),
            gettext_noop("A draw deals a card onto every pile. Fill the empty piles first."),
        ),
        notes=(gettext_noop("With fewer than ten cards on the table, you can draw although a pile is empty."),),
        lay_out=lambda deck: Position.in_rows(deck, rows=(*[range(10)] * 5, range(4))),
        build_rules=(ONE_RANK_DOWN,),
        space_rules=(),
        longest_run=13,
        autoplay_lead=NO_AUTOPLAY,
        deck=tuple(parse_card(rank + suit) for rank in RANKS for suit in suits),
        run_rules=(IN_SUIT, ONE_RANK_DOWN),
        splits_runs=True,
        whole_suits=True,
        stock=Stock("piles", 10),
        family=Family("spider", gettext_noop("Spider")),
        short_name=short_name,
        like=like,
        minutes=minutes,
        one_tap=True,
        work=Work(card=3, down=10),  # so that dealing a row earns no progress
        practice_deals=20,
        bands=bands,
    )


SPIDER = _spider(
    key="spider",
    name=gettext_noop("Spider"),
    short_name=gettext_noop("One suit"),
    summary=gettext_noop("Ten piles and 104 spades. Build eight runs from King down to Ace."),
    like=gettext_noop("The two-deck classic, at its gentlest"),
    suits="SSSSSSSS",
    build_guide=gettext_noop("On a pile, a card goes on any card that is one rank higher, and a run moves as one."),
    minutes=8,
    bands=BANDS_WITH_EXPERT,
)

SPIDER_2 = _spider(
    key="spider-2",
    name=gettext_noop("Spider, two suits"),
    short_name=gettext_noop("Two suits"),
    summary=gettext_noop("Spider in hearts and spades. Build in any suit, but move only runs of one suit."),
    like=gettext_noop("Spider, but mixed runs get stuck"),
    suits="HSHSHSHS",
    build_guide=gettext_noop(
        "On a pile, a card goes on any card that is one rank higher. A run moves as one only if it is all one suit."
    ),
    minutes=15,
    bands=BANDS,  # an expert deal that is also fair takes too long to find
)
