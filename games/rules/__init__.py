"""The rules of every game. Pure: no Django, no database, no I/O."""

from games.rules.cards import Card, card_code, parse_card
from games.rules.game import RESTART, UNDO, Game, IllegalLogError, Status, normalize_entry
from games.rules.moves import Move, Place, Refusal, parse_move
from games.rules.play import apply_move, autoplay_moves, is_blocked, legal_moves, play_move
from games.rules.position import Position
from games.rules.registry import VARIANTS, UnknownGameError, get_variant
from games.rules.shuffle import MAX_DEAL
from games.rules.variant import Variant

__all__ = [
    "MAX_DEAL",
    "RESTART",
    "UNDO",
    "VARIANTS",
    "Card",
    "Game",
    "IllegalLogError",
    "Move",
    "Place",
    "Position",
    "Refusal",
    "Status",
    "UnknownGameError",
    "Variant",
    "apply_move",
    "autoplay_moves",
    "card_code",
    "get_variant",
    "is_blocked",
    "legal_moves",
    "normalize_entry",
    "parse_card",
    "parse_move",
    "play_move",
]
