"""The rules of every game. Pure: no Django, no database, no I/O."""

from games.rules.cards import UNKNOWN, Card, card_code, parse_card
from games.rules.game import MAX_LOG_LENGTH, RESTART, UNDO, Game, IllegalLogError, normalize_entry
from games.rules.moves import DRAW, Move, Place, Refusal, parse_move
from games.rules.play import apply_move, autoplay_moves, legal_moves, play_move
from games.rules.position import Position
from games.rules.progress import progress
from games.rules.registry import VARIANTS, UnknownGameError, get_variant
from games.rules.shuffle import MAX_DEAL
from games.rules.sight import Seen, face_up, masked
from games.rules.variant import Family, Variant

__all__ = [
    "DRAW",
    "MAX_DEAL",
    "MAX_LOG_LENGTH",
    "RESTART",
    "UNDO",
    "UNKNOWN",
    "VARIANTS",
    "Card",
    "Family",
    "Game",
    "IllegalLogError",
    "Move",
    "Place",
    "Position",
    "Refusal",
    "Seen",
    "UnknownGameError",
    "Variant",
    "apply_move",
    "autoplay_moves",
    "card_code",
    "face_up",
    "get_variant",
    "legal_moves",
    "masked",
    "normalize_entry",
    "parse_card",
    "parse_move",
    "play_move",
    "progress",
]
