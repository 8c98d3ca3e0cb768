from games.rules.building import KINGS_ONLY, ONE_RANK_DOWN, OTHER_COLOUR
from games.rules.position import Position
from games.rules.text import gettext_noop
from games.rules.variant import BANDS_WITH_EXPERT, Family, Stock, Variant, Work


def _klondike(
    *, key: str, name: str, short_name: str, summary: str, like: str, draw: int, draw_guide: str, minutes: int
) -> Variant:
    return Variant(
        key=key,
        name=name,
        summary=summary,
        guide=(
            gettext_noop("Get all 52 cards home. Each suit goes up from Ace to King."),
            gettext_noop("On a pile, a card goes on the next higher card of the other colour, and a run moves as one."),
            gettext_noop("A face-down card turns up when you uncover it."),
            draw_guide,
            gettext_noop("When the stock is empty, a draw turns the waste back over, as often as you like."),
            gettext_noop("Only a King, or a run led by one, can fill an empty pile."),
            gettext_noop("With autoplay on, a card goes home by itself once every card two ranks below it is home."),
        ),
        notes=(gettext_noop("A card can come back from home to a pile, unless autoplay would take it straight back."),),
        lay_out=lambda deck: Position.in_rows(deck, rows=(range(first, 7) for first in range(7))),
        build_rules=(OTHER_COLOUR, ONE_RANK_DOWN),
        space_rules=(KINGS_ONLY,),
        longest_run=13,
        autoplay_lead=1,
        splits_runs=True,
        leaves_home=True,
        stock=Stock("waste", draw),
        family=Family("klondike", gettext_noop("Solitaire"), also_called=gettext_noop("Klondike")),
        short_name=short_name,
        like=like,
        minutes=minutes,
        one_tap=True,
        work=Work(card=1, down=50, stock=45),
        practice_deals=20,
        bands=BANDS_WITH_EXPERT,
    )


KLONDIKE = _klondike(
    key="klondike",
    name=gettext_noop("Klondike Solitaire"),
    short_name=gettext_noop("Draw one"),
    summary=gettext_noop("Seven piles and a stock. Draw one card at a time, and build down in alternate colours."),
    like=gettext_noop("The game that most people call Solitaire"),
    draw=1,
    draw_guide=gettext_noop("A draw turns one card from the stock onto the waste. You can play the waste's top card."),
    minutes=4,
)

KLONDIKE_3 = _klondike(
    key="klondike-3",
    name=gettext_noop("Solitaire, draw three"),
    short_name=gettext_noop("Draw three"),
    summary=gettext_noop("Klondike with three cards to a draw, so the order in which you take them matters."),
    like=gettext_noop("Solitaire, three cards at a time"),
    draw=3,
    draw_guide=gettext_noop(
        "A draw turns three cards from the stock onto the waste. You can play the top one, but autoplay leaves it."
    ),
    minutes=5,
)
