"""Names such as "Calm Gecko", for players who have not chosen one."""

import random

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import override

from games.players.names import forbidden_words, has_forbidden_word


def random_name() -> str:
    """In the language of the request, and with no forbidden word. If the host has forbidden them all, a number."""
    names, words = _names(), forbidden_words()
    random.shuffle(names)
    return next((name for name in names if not has_forbidden_word(name, words)), str(random.randrange(10**6)))


def is_random_name(name: str) -> bool:
    for language in (None, *dict(settings.LANGUAGES)):  # None gives English, even where the host does not offer it
        with override(language):
            if name in _names():
                return True
    return False


def _names() -> list[str]:
    # Translators: Words for guests' names, with spaces between them. Each must suit each of the animals.
    moods = _("Bold Brave Bright Calm Clever Daring Eager Gentle Jolly Keen Lucky Merry Nimble Quiet Sunny Swift")
    # Translators: Words for guests' names, with spaces between them. Choose any animals, all of one gender.
    animals = _("Badger Crane Falcon Finch Fox Gecko Hare Heron Ibis Koala Lynx Marten Otter Panda Puffin Wren")
    pattern = _("%(mood)s %(animal)s")
    return [pattern % {"mood": mood, "animal": animal} for mood in moods.split() for animal in animals.split()]
