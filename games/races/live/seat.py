"""One player's run: the committed log, and the checked moves that are still on their way to the database."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from games.races.live.sockets import RaceSocket
from games.races.running.timing import Arrival, Timing
from games.races.storage.log import Addition, Step
from games.rules import Game, Position, Refusal, Seen, masked


class Pending(NamedTuple):
    step: Step
    before: Position
    seen_before: Seen
    sender: RaceSocket
    arrival: Arrival
    by_outage: bool


class Seat:
    def __init__(self, entry_id: int, player_id: int) -> None:
        self.entry_id = entry_id
        self.player_id = player_id
        # The latest commit that any process has reported. `game` may lag behind it.
        self.seq = 0
        self.home = 0
        self.progress = 0
        self.result = ""  # stored, or earned by a pending move
        self.game: Game | None = None  # loaded only when someone here plays or sees this board
        self.pending: list[Pending] = []
        self.last_ms = 0
        self._drained: asyncio.Event | None = None

    @property
    def loaded(self) -> int:
        """How many committed entries `game` holds."""
        return len(self.game.log) - len(self.pending) if self.game else 0

    @property
    def position(self) -> Position:
        """The position after the committed entries."""
        assert self.game is not None
        return self.pending[0].before if self.pending else self.game.position

    @property
    def seen(self) -> Seen:
        """What the committed entries entitle the player to know."""
        assert self.game is not None
        return self.pending[0].seen_before if self.pending else self.game.seen

    @property
    def behind(self) -> bool:
        return self.game is None or len(self.game.log) < self.seq

    def report(self, seq: int, home: int, progress: int) -> bool:
        """Take in a committed state. True if it is later than the one held."""
        if seq < self.seq:
            return False
        news = seq > self.seq
        self.seq, self.home, self.progress = seq, home, progress
        return news

    def load(self, after: int, entries: Sequence[tuple[str, int]]) -> None:
        """Take in the stored log from entry `after` on. If moves are pending, the journal finds any conflict."""
        assert self.game is not None
        if self.pending or after > self.loaded:
            return
        if unseen := entries[self.loaded - after :]:
            self.game.replay(move for move, _ in unseen)
            self.last_ms = unseen[-1][1]
            self.report(self.loaded, *Step.last_of(self.game, self.last_ms)[2:])

    def play(self, sender: RaceSocket, move: str, arrival: Arrival, timed: Timing) -> Refusal | None:
        game = self.game
        assert game is not None
        before, seen_before = game.position, game.seen
        if refusal := game.play(move):
            return refusal
        self.result = game.result or ""
        self.last_ms = timed.ending_ms if self.result else timed.time_ms
        step = Step.last_of(game, self.last_ms)
        self.pending.append(Pending(step, before, seen_before, sender, arrival, timed.by_outage))
        return None

    def unstored_steps(self) -> Addition:
        return Addition(
            self.entry_id, self.loaded, [pending.step for pending in self.pending], self.pending[-1].by_outage
        )

    def confirm(self, addition: Addition) -> None:
        del self.pending[: len(addition.steps)]
        self.report(self.loaded, addition.steps[-1].home, addition.steps[-1].progress)
        self._wake_if_drained()

    def start_over(self, game: Game) -> list[Pending]:
        """Forget the log after the database refused an addition. Returns the moves that were in flight."""
        dropped, self.pending = self.pending, []
        self.game, self.result, self.last_ms = game, "", 0
        self._wake_if_drained()
        return dropped

    async def drained(self) -> None:
        """Wait until nothing is in flight."""
        while self.pending:
            self._drained = self._drained or asyncio.Event()
            await self._drained.wait()

    def own_view(self) -> dict[str, Any]:
        assert self.game is not None
        return {"seq": self.loaded, **self.known_cards(), "moves": self.game.log[: self.loaded]}

    def known_cards(self) -> dict[str, Any]:
        assert self.game is not None
        shown = {"position": self.position, "start": self.game.start}
        return {name: masked(position, self.seen).to_json() for name, position in shown.items()}

    def standing(self) -> dict[str, int]:
        return {"seq": self.seq, "home": self.home, "progress": self.progress}

    def _wake_if_drained(self) -> None:
        if self._drained is not None and not self.pending:
            self._drained.set()
            self._drained = None
