"""Fonts, and text that they can draw in the room that it has."""

import unicodedata
from functools import cache, lru_cache

from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont
# Sought among the machine's fonts. Pillow's own, which has Latin letters only, is the last resort.
_FILES = {
    False: ("DejaVuSans.ttf", "NotoSans-Regular.ttf", "Arial Unicode.ttf", "arial.ttf"),
    True: ("DejaVuSans-Bold.ttf", "NotoSans-Bold.ttf", "Arial Bold.ttf", "arialbd.ttf"),
}
_NO_CHARACTER = "\U0010ffff"


@cache
def font(size: int, *, bold: bool = False) -> Font:
    for name in _FILES[bold]:
        try:
            return ImageFont.truetype(name, size)
        except OSError:
            continue
    return ImageFont.load_default(size)


def fitted(text: str, face: Font, width: float) -> str:
    """Without what the font would draw as a box, and cut short if need be."""
    drawn = " ".join("".join(_drawable(character, face) for character in text[:200]).split()) or "…"
    if face.getlength(drawn) <= width:
        return drawn
    while len(drawn) > 1 and face.getlength(f"{drawn}…") > width:
        drawn = drawn[:-1]
    return f"{drawn.rstrip()}…"


@lru_cache(maxsize=4096)
def _drawable(character: str, face: Font) -> str:
    if character.isspace():
        return " "
    box = bytes(face.getmask(_NO_CHARACTER))
    plain = unicodedata.normalize("NFKD", character)[0]  # a letter with no accent is better than none
    return next((each for each in (character, plain) if bytes(face.getmask(each)) != box), "")
