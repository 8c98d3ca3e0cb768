"""A lesson for each family of games: the last few moves of a made-up game, played one step at a time."""

from typing import Any, NamedTuple

from django.utils.translation import gettext, gettext_noop
from pydantic import BaseModel, Field

from games.common.errors import Refused
from games.rules import VARIANTS, Position, Variant
from games.rules.export import export_rules
from games.rules.position import PositionJson


class Lesson(NamedTuple):
    game: str  # whose rules it is played by
    start: Position
    steps: tuple[tuple[str, str], ...]  # a move and what to say before it; autoplay comes on for the last


def _start(piles: str, home: tuple[int, ...], *, cells: int = 0, base: str = "A", stock: str = "") -> Position:
    """Piles are separated by `/`, and a card in brackets is face down."""
    written = [pile.split() for pile in piles.split("/")]
    data: PositionJson = {
        "piles": [[card.strip("()") for card in pile] for pile in written],
        "cells": [None] * cells,
        "foundations": dict(zip("CDHS", home, strict=True)),
        "base": base,
    }
    if stock:
        data |= {"down": [sum("(" in card for card in pile) for pile in written], "stock": stock.split()}
    return Position.from_json(data)


LESSONS = {
    "tuxedo": Lesson(
        "tuxedo",
        _start("KH QH 9H / TS / JC QS JS / KS / KD TH KC / QC JD QD / JH", (10, 10, 8, 9), cells=7),
        (
            ("1-h", gettext_noop("Get every card home, from Ace up to King. Hearts are at 8, so send the 9 home.")),
            ("7-1", gettext_noop("On a pile, build down in the same suit. Put the Jack of hearts on its Queen.")),
            ("3-4", gettext_noop("A run moves as one. Put the Queen and Jack of spades on their King.")),
            ("5-7", gettext_noop("Only a King can fill an empty pile. Move the King of clubs there.")),
            ("6-a", gettext_noop("A cell holds any one card. Park the Queen of diamonds, and the rest fly home.")),
        ),
    ),
    "skippy": Lesson(
        "skippy",
        _start("4D KH / AH / AS 3C / 4H / 2H 4S / 4C 3H 2S / 3S 3D", (11, 11, 8, 9), base="5"),
        (
            ("1-h", gettext_noop("Home starts at the deal’s base rank, here 5, and goes up. Send the King home.")),
            ("2-h", gettext_noop("After the King comes the Ace, then 2, 3 and 4. Send the Ace of hearts home.")),
            ("3-4", gettext_noop("Build down in any suit, one card at a time. Put the 3 of clubs on the 4 of hearts.")),
            ("5-2", gettext_noop("Any card can fill an empty pile. Move the 4 of spades, and the rest fly home.")),
        ),
    ),
    "freecell": Lesson(
        "freecell",
        _start("KS QH 9H / JC / KD TD QS JH / KH / TC QC / TS JS / KC QD JD / TH", (9, 9, 8, 9), cells=4),
        (
            ("1-h", gettext_noop("Get every card home, from Ace up to King. Hearts are at 8, so send the 9 home.")),
            ("2-1", gettext_noop("Build down in alternate colours. Put the Jack of clubs on the Queen of hearts.")),
            ("3-4", gettext_noop("With cells free, a run moves as one. Put the Queen of spades on the red King.")),
            ("5-2", gettext_noop("Any card can fill an empty pile. Move the Queen of clubs there.")),
            ("6-a", gettext_noop("A cell holds any one card. Park the Jack of spades, and the rest fly home.")),
        ),
    ),
    "klondike": Lesson(
        "klondike",
        _start("(KC) TH / (JC) QH / / (JD) KS / (KH) QS JH / (KD) QC / QD", (10, 10, 9, 10), stock="JS"),
        (
            ("1-h", gettext_noop("Get every card home, from Ace up to King. Hearts are at 9, so send the 10 home.")),
            ("2-1", gettext_noop("Build down in alternate colours. Put the Queen of hearts on the King of clubs.")),
            ("draw", gettext_noop("Each card that you uncover turns up. When you are stuck, draw from the stock.")),
            ("w-1", gettext_noop("You can play the card that you drew. Put it on the Queen of hearts.")),
            ("4-3", gettext_noop("Only a King can fill an empty pile. Move it there, and the rest fly home.")),
        ),
    ),
    "spider": Lesson(
        "spider",
        _start("KS QS JS / (6S) TS / (4S) 9S 8S / 2S", (0, 0, 0, 91), stock="7S 5S 3S AS"),
        (
            ("2-1", gettext_noop("Build runs down from King to Ace. Put the 10 on the Jack.")),
            ("3-1", gettext_noop("A run in one suit moves as one. Put the 9 and 8 on the 10.")),
            ("draw", gettext_noop("When you are stuck, tap the stock. It deals a card onto every pile.")),
            ("2-1", gettext_noop("Carry on down: put the 6 and 5 on the 7.")),
            ("3-1", gettext_noop("An empty pile takes any card, but you need none here. Add the 4 and 3.")),
            ("4-1", gettext_noop("A whole suit goes home by itself. Finish it with the 2 and the Ace.")),
        ),
    ),
}


class Step(BaseModel):
    move: str
    text: str


class LessonJson(BaseModel):
    family: str
    rules: dict[str, Any]
    start: dict[str, Any]
    steps: list[Step] = Field(description="Played with autoplay off, but for the last.")
    summary: str = Field(description="Of the game that was asked for, which may differ from the lesson's.")


def games_taught_with(variant: Variant) -> list[str]:
    """The games that share its lesson. None, if its family has no lesson."""
    taught = variant.family.key in LESSONS
    return [key for key, other in VARIANTS.items() if taught and other.family == variant.family]


def lesson_for(variant: Variant) -> LessonJson:
    if (lesson := LESSONS.get(variant.family.key)) is None:
        raise Refused("not_found", gettext("This game has no lesson."), 404)
    return LessonJson(
        family=gettext(variant.family.name),
        rules=dict(export_rules(VARIANTS[lesson.game], gettext)),
        start=dict(lesson.start.to_json()),
        steps=[Step(move=move, text=gettext(text)) for move, text in lesson.steps],
        summary=gettext(variant.summary),
    )
