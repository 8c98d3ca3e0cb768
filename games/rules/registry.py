from games.rules.freecell import FREECELL
from games.rules.klondike import KLONDIKE, KLONDIKE_3
from games.rules.skippy import SKIPPY, SKIPPY_CELLS
from games.rules.spider import SPIDER, SPIDER_2
from games.rules.tuxedo import TUXEDO
from games.rules.variant import Variant

VARIANTS: dict[str, Variant] = {
    variant.key: variant
    for variant in (
        TUXEDO,
        SKIPPY,
        SKIPPY_CELLS,
        FREECELL,
        KLONDIKE,
        KLONDIKE_3,
        SPIDER,
        SPIDER_2,
    )
}


class UnknownGameError(ValueError):
    pass


def get_variant(name: str) -> Variant:
    """Find a game by its key, whatever the case and separators: `Skippy cells` is `skippy-cells`."""
    key = "-".join(name.lower().replace("_", " ").split())
    if key not in VARIANTS:
        raise UnknownGameError(f"There is no game called {name[:40]!r}. The games are {', '.join(VARIANTS)}.")
    return VARIANTS[key]
