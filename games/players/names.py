import secrets
import unicodedata

from django.utils.translation import gettext as _

from games.errors import Refused

MAX_NAME_LENGTH = 32

# Persian, Indic scripts and emoji need the joiners. Other format characters hide or reorder the text around them.
_JOINERS = "\u200c\u200d"
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"
_MOODS = "Bold Brave Bright Calm Clever Daring Eager Gentle Jolly Keen Lucky Merry Nimble Quiet Sunny Swift"
_ANIMALS = "Badger Crane Falcon Finch Fox Gecko Hare Heron Ibis Koala Lynx Marten Otter Panda Puffin Wren"


def clean_name(text: str) -> str:
    """Trim a name and drop what cannot be seen. Gives "" when nothing is left."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    kept = "".join(char for char in spaced if char in _JOINERS or not _is_invisible(char))
    name = " ".join(kept.split()).strip(_JOINERS + " ")
    if len(name) > MAX_NAME_LENGTH:
        message = _("A name can have at most %(count)d characters.") % {"count": MAX_NAME_LENGTH}
        raise Refused("name_too_long", message, 422)
    return name


def random_name() -> str:
    return f"{secrets.choice(_MOODS.split())} {secrets.choice(_ANIMALS.split())}"


def is_random_name(name: str) -> bool:
    mood, _space, animal = name.partition(" ")
    return mood in _MOODS.split() and animal in _ANIMALS.split()


def _is_invisible(char: str) -> bool:
    return char in _BLANK_LETTERS or unicodedata.category(char) in ("Cc", "Cf", "Cs")
