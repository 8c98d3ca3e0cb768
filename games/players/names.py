"""What may be a name, and which names look alike."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import Any

import regex
from confusable_homoglyphs.confusables import confusables_data
from django.apps import apps
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.common.errors import Refused
from games.common.prepared import prepared
from games.rules.text import gettext_noop

MAX_NAME_LENGTH = 32
# These are stored in English, and translated in labels.
DELETED_NAME = gettext_noop("Deleted player")
BOT_NAMES = {  # by pace
    "relaxed": gettext_noop("Relaxed bot"),
    "steady": gettext_noop("Steady bot"),
    "fast": gettext_noop("Fast bot"),
    "expert": gettext_noop("Expert bot"),
}

# The listed characters are symbols and letters that fonts draw as nothing.
_UNSEEN = (
    r"[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\p{Cs}\p{Noncharacter_Code_Point}"
    r"\u2800\u303f\ufffc\U00013441\U00013442\U00016fe4\U0001d159]"
)
_INVISIBLE = regex.compile(_UNSEEN)
_NEEDED_OR_INVISIBLE = regex.compile(
    rf"""(?V1)(?P<needed>
        (?<=\p{{Extended_Pictographic}}) [\ufe0e\ufe0f]                        # an emoji's style
      | (?<=[0-9\#*]) \ufe0f (?=\u20e3)                                        # a keycap
      | (?<=\U0001f3f4) [\U000e0061-\U000e007a]{{5}} \U000e007f                # the flag of Wales
      | (?<=\p{{Extended_Pictographic}} [\ufe0f\p{{Emoji_Modifier}}]?) \u200d (?=\p{{Extended_Pictographic}})
      | (?<=[\p{{Han}}\p{{Mongolian}}\p{{Myanmar}}--{_UNSEEN}]) [\p{{Variation_Selector}}\u180e--\ufe0e\ufe0f]
      | (?<=\p{{ccc=Virama}}) [\u200c\u200d]                                   # Indic conjuncts
      | (?<=[\p{{L}}--\p{{Latin}}\p{{Greek}}\p{{Cyrillic}}\p{{Han}}{_UNSEEN}] [\p{{M}}--{_UNSEEN}]*)
        [\u200c\u200d] (?=[\p{{L}}\p{{M}}--{_UNSEEN}])                         # joining, as in Persian
    ) | {_UNSEEN}""",
    regex.VERBOSE,
)
_WITHOUT_BASE = regex.compile(r"(?<=^| )[\p{M}\u200c\u200d]+")
_SAME_STROKES = str.maketrans("i1|0", "lllo")
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}])\p{M}+")
# A word may begin or end at a change of case, and at anything that is not a letter.
_PIECES = regex.compile(r"(?V1)\p{Lu}+(?!\p{Ll})|\p{Lu}?[[\p{L}\p{M}]--\p{Lu}]+|[\p{N}\p{So}@$!|]")
_DISGUISES = str.maketrans("34578@$!", "eastbasl")


def visible(text: str) -> str:
    """The text, trimmed, without what cannot be seen. Gives "" when nothing is left."""
    kept = _NEEDED_OR_INVISIBLE.sub(lambda found: found["needed"] or "", " ".join(text.split()))
    return unicodedata.normalize("NFC", " ".join(_WITHOUT_BASE.sub("", kept).split()))


def clean_name(text: str) -> str:
    """The visible part of a name or a token's label, if it is short enough."""
    name = visible(text)
    if len(name) > MAX_NAME_LENGTH:
        message = _("A name can have at most %(count)d characters.") % {"count": MAX_NAME_LENGTH}
        raise Refused("name_too_long", message, 422)
    return name


def person_name(text: str) -> str:
    """The name that a person gets by typing this, if they may have it."""
    name = clean_name(text)
    if not name:
        raise Refused("name_empty", _("A name needs at least one visible character."), 422)
    if is_reserved(name):
        message = _("The site itself uses “%(name)s”, so it would confuse other players. Choose another name.")
        raise Refused("name_reserved", message % {"name": name}, 422)
    refuse_forbidden_words(name)
    return name


def refuse_forbidden_words(name: str) -> None:
    """For any name that other people will see, whatever it names."""
    if has_forbidden_word(name, forbidden_words()):
        raise Refused("name_forbidden", _("This site does not allow that name. Choose another."), 422)


@prepared
def forbidden_words() -> QuerySet[Any, tuple[str, bool]]:
    """The host's list: each word, and whether it counts inside other words."""
    words: QuerySet[Any] = apps.get_model("players", "ForbiddenWord").objects.all()  # whose module imports this one
    return words.values_list("word", "anywhere")


def has_forbidden_word(name: str, words: Iterable[tuple[str, bool]]) -> bool:
    pieces = _pieces(name)
    letters, edges = "".join(pieces), {0, *accumulate(map(len, pieces))}
    for word, anywhere in words:
        if (banned := spelling(word)) and banned in letters:
            whole = any(letters.startswith(banned, at) and at + len(banned) in edges for at in edges)
            if whole or anywhere:
                return True
    return False


@lru_cache(maxsize=4096)
def spelling(word: str) -> str:
    """Equal for a word and its disguises."""
    return "".join(_pieces(word))


def _pieces(text: str) -> list[str]:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", _INVISIBLE.sub("", visible(text))))
    return [look(piece).translate(_DISGUISES) for piece in _PIECES.findall(bare)]


def is_reserved(name: str) -> bool:
    """Whether the name could be taken for one that the site gives: to the viewer, a bot, a ghost or nobody."""
    shape = look(name)
    reserved = [form for name in ("You", DELETED_NAME, *BOT_NAMES.values()) for form in (name, _(name))]
    ghostly = ("(ghost)", _("(ghost)"))
    return shape in map(look, reserved) or any(look(mark) in shape for mark in ghostly)


@lru_cache(maxsize=4096)
def look(name: str) -> str:
    """Equal for names that differ only in case, spacing, invisible characters or letters of the same shape."""
    letters = "".join(unicodedata.normalize("NFKD", _INVISIBLE.sub("", visible(name))).split())
    return "".join(map(_ascii_twin, letters)).casefold().translate(_SAME_STROKES)


def _ascii_twin(char: str) -> str:
    if char.isascii():
        return char
    twins: list[str] = [twin["c"] for twin in confusables_data.get(char, ())]
    return next((twin for twin in twins if twin.isascii()), char)
