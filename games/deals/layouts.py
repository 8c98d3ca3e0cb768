"""Layouts as a replay file or a request gives them. Needs no Django."""

from typing import Any

from games.rules import Position, Variant


def read_layout(variant: Variant, data: Any) -> Position:
    """Raises ValueError unless this is a whole deal of the game, with every card shown."""
    try:
        start = Position.from_json(data)
        if variant.is_deal(start):
            # JSON's 1.0 and true pass the check above, since they equal 1. Turn them into integers.
            return start._replace(down=tuple(map(int, start.down)), foundations=tuple(map(int, start.foundations)))
    except (AttributeError, KeyError, TypeError, ValueError):
        pass
    raise ValueError(f"this is not a deal of {variant.key}: it needs every card, laid out as the game deals them")
