"""Short codes that survive being read aloud or typed on a phone."""

import secrets
import unicodedata

# Of characters that look alike (0/O, 1/I/L, 2/Z, 5/S, 8/B, U/V), it has one at most.
ALPHABET = "23456789ACDEFGHJKMNPQRTVWXY"
RACE_CODE_LENGTH = 6
CHALLENGE_CODE_LENGTH = 10

_MISREAD = str.maketrans("ZSBU", "258V")


def new_code(length: int) -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(length))


def new_race_code() -> str:
    return new_code(RACE_CODE_LENGTH)


def normalize_code(typed: str) -> str:
    """Forgive case, spaces, dashes and a character mistaken for its look-alike."""
    plain = unicodedata.normalize("NFKC", typed[:100]).upper()
    return "".join(char for char in plain if char.isalnum()).translate(_MISREAD)
