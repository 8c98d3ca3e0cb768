"""One player's game: a starting position and a log of moves, undos and restarts."""

import sys
from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

from games.rules import moves
from games.rules.moves import Move, Refusal, parse_move
from games.rules.play import is_blocked, legal_moves, not_a_move, play_move
from games.rules.position import Position
from games.rules.sight import after_seeing, first_sight
from games.rules.variant import Variant

UNDO = "undo"
RESTART = "restart"
MAX_LOG_LENGTH = 10_000

Status: TypeAlias = Literal["playing", "won", "blocked"]


class IllegalLogError(ValueError):
    def __init__(self, number: int, entry: str, refusal: Refusal) -> None:
        super().__init__(f"move {number} ({entry[:20]!r}) is illegal: {refusal.worded()}")
        self.number = number
        self.refusal = refusal


def normalize_entry(text: str) -> str:
    """A log entry as it is stored: lower case, with no spaces."""
    return "".join(text.lower().split())


class Game:
    def __init__(self, variant: Variant, start: Position, *, autoplay: bool = True, undo: bool = True) -> None:
        self.variant = variant
        self.start = start
        self.autoplay = autoplay
        self.undo = undo
        self.position = start
        self.seen = first_sight(variant, start)
        self.log: list[str] = []
        self._earlier: list[Position] = []

    @property
    def status(self) -> Status:
        if self.position.won:
            return "won"
        return "blocked" if self._is_blocked() else "playing"

    @property
    def result(self) -> Literal["won", "blocked"] | None:
        """How the game has ended. Having no move left ends it only if undo is off."""
        if self.position.won:
            return "won"
        return "blocked" if not self.undo and self._is_blocked() else None

    def legal_moves(self) -> Iterator[Move]:
        return legal_moves(self.variant, self.position, autoplay=self.autoplay)

    def play(self, text: str) -> Refusal | None:
        """Log a move, `undo` or `restart`. A refusal changes nothing."""
        entry = normalize_entry(text)
        if self.position.won:
            return moves.ALREADY_WON
        refusal = self._take_back(entry) if entry in (UNDO, RESTART) else self._move(entry)
        if refusal is None:
            self.log.append(sys.intern(entry))
        return refusal

    def replay(self, entries: Iterable[str]) -> None:
        """Play entries that should all be legal."""
        for entry in entries:
            if refusal := self.play(entry):
                raise IllegalLogError(len(self.log) + 1, entry, refusal)

    def _is_blocked(self) -> bool:
        return is_blocked(self.variant, self.position, autoplay=self.autoplay)

    def _move(self, entry: str) -> Refusal | None:
        move = parse_move(entry)
        if isinstance(move, Refusal):
            return not_a_move(self.variant)
        after = play_move(self.variant, self.position, move, autoplay=self.autoplay)
        if isinstance(after, Refusal):
            return after
        if self.undo:
            self._earlier.append(self.position)
        self.position = after
        if after.down:
            self.seen = after_seeing(self.variant, self.seen, after)
        return None

    def _take_back(self, entry: str) -> Refusal | None:
        if not self.undo:
            return moves.UNDO_OFF
        if entry == RESTART:
            self._earlier.clear()
            self.position = self.start
        elif self._earlier:
            self.position = self._earlier.pop()
        else:
            return moves.NOTHING_TO_UNDO
        return None
