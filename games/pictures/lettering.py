"""The font that comes with the site, and what it can draw."""

from functools import cache, lru_cache
from pathlib import Path

import regex
from PIL import ImageFont

_FOLDER = Path(__file__).with_name("font")
_NO_CHARACTER = "\U0010ffff"
# Scripts that are written one glyph after another, from left to right. Others, and combining accents, need text
# shaping, which the basic layout engine lacks.
_PLAIN = regex.compile(r"(?V1)[[\p{Latin}\p{Greek}\p{Cyrillic}\p{Armenian}\p{Georgian}\p{Common}]--[\p{M}\p{C}]]*")


@cache
def font(size: int, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    file = _FOLDER / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


def can_draw(text: str) -> bool:
    """Whether all of it comes out right."""
    return bool(_PLAIN.fullmatch(text)) and all(map(_has_glyph, text))


def fitting_font(text: str, largest: int, width: float, *, bold: bool = False) -> ImageFont.FreeTypeFont:
    """Text is made smaller, and never cut short."""
    size = largest
    while size > 1 and (length := font(size, bold=bold).getlength(text)) > width:
        size = max(1, min(size - 1, int(size * width / length)))
    return font(size, bold=bold)


@lru_cache(maxsize=4096)
def _has_glyph(character: str) -> bool:
    faces = (font(36), font(36, bold=True))
    return all(bytes(face.getmask(character)) != bytes(face.getmask(_NO_CHARACTER)) for face in faces)
