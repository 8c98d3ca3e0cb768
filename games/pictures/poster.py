"""Draws a picture from a few words and figures. It needs no Django."""

import io
from functools import lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw

from games.pictures.lettering import can_draw, fitting_font, font

WIDTH, HEIGHT = 1200, 630
MOST_ROWS = 4
_LEFT, _RIGHT, _BODY_TOP, _BODY_BOTTOM = 64, 1136, 240, 520
_FELT, _DEEP, _IVORY, _MUTED, _GOLD, _RED = "#1a6549", "#10402f", "#f7f3e8", "#c9ded2", "#f6ce72", "#c21f30"
_COLOURS = (_GOLD, "#8fd3ff", "#ffb4c8", "#6fe0a8")


class Row(NamedTuple):
    name: str
    value: str = ""
    share: int | None = None  # the length of its bar, from 0 to 100
    curve: tuple[tuple[float, int], ...] = ()  # progress, against the share of the time that has passed


class Poster(NamedTuple):
    site: str
    eyebrow: str
    heading: str
    rows: tuple[Row, ...]
    footer: str = ""


@lru_cache(maxsize=32)
def draw_poster(poster: Poster) -> bytes:
    """As a PNG."""
    image = Image.new("RGB", (WIDTH, HEIGHT), _FELT)
    pen = ImageDraw.Draw(image)
    _write(pen, (_LEFT, 78), poster.eyebrow, 34, _GOLD, 900, bold=True)
    _write(pen, (_LEFT, 160), poster.heading, 68, _IVORY, 900, bold=True)
    _draw_cards(pen)
    rows = poster.rows[:MOST_ROWS]
    has_curves = any(row.curve for row in rows)
    top = _BODY_TOP + 30 * (MOST_ROWS - len(rows))
    for index, row in enumerate(rows):
        _draw_row(pen, row, top + 72 * index, 620 if has_curves else _RIGHT, _COLOURS[index])
    if has_curves:
        _draw_curves(pen, rows)
    pen.rectangle((0, 550, WIDTH, HEIGHT), _DEEP)
    _write(pen, (_LEFT, 590), poster.site, 30, _IVORY, 380, bold=True)
    _write(pen, (_RIGHT, 590), poster.footer, 28, _MUTED, 660, anchor="rm")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _write(
    pen: ImageDraw.ImageDraw,
    at: tuple[float, float],
    text: str,
    size: int,
    colour: str,
    width: float,
    *,
    bold: bool = False,
    anchor: str = "lm",
) -> None:
    if can_draw(text):
        pen.text(at, text, colour, fitting_font(text, size, width, bold=bold), anchor)


def _draw_row(pen: ImageDraw.ImageDraw, row: Row, top: int, right: int, colour: str) -> None:
    taken = min(font(36, bold=True).getlength(row.value), 620) + 24
    _write(pen, (_LEFT, top + 20), row.name, 36, _IVORY, right - _LEFT - taken)
    _write(pen, (right, top + 20), row.value, 36, _IVORY, 620, bold=True, anchor="rm")
    pen.rounded_rectangle((_LEFT, top + 48, right, top + (50 if row.share is None else 58)), 5, _DEEP)
    if row.share:
        pen.rounded_rectangle((_LEFT, top + 48, _LEFT + (right - _LEFT) * row.share // 100, top + 58), 5, colour)


def _draw_curves(pen: ImageDraw.ImageDraw, rows: tuple[Row, ...]) -> None:
    left, top, right, bottom = 690, _BODY_TOP + 20, _RIGHT - 20, _BODY_BOTTOM - 20
    pen.rounded_rectangle((left - 20, _BODY_TOP, _RIGHT, _BODY_BOTTOM), 16, _DEEP)
    for row, colour in reversed(list(zip(rows, _COLOURS, strict=False))):
        if points := [(left + (right - left) * at, bottom - (bottom - top) * share / 100) for at, share in row.curve]:
            pen.line(points, colour, 5, "curve")


def _draw_cards(pen: ImageDraw.ImageDraw) -> None:
    """An ornament: the same in every picture."""
    pen.rounded_rectangle((996, 52, 1086, 178), 10, "#a3303f", _IVORY, 4)
    pen.rounded_rectangle((1046, 72, 1136, 198), 10, _IVORY, _DEEP, 2)
    pen.polygon([(1091, 103), (1115, 135), (1091, 167), (1067, 135)], _RED)
