"""Commits checked moves in groups: at once after a quiet spell, and otherwise whatever gathered meanwhile."""

import asyncio
import logging
import time
from typing import Protocol

from games.common.waits import WAITS
from games.races.live import metrics
from games.races.live.seat import Seat
from games.races.models import Result
from games.races.running.lifecycle import commit_ending
from games.races.storage.log import Addition, append
from games.realtime.database import Database, persistently
from games.realtime.tasks import spawn

logger = logging.getLogger(__name__)

# Past either bound a socket is not read until its moves are stored.
MAX_PENDING_PER_SEAT = 1000
MAX_PENDING = 50_000
_BATCH_MOVES = 3000  # with one more seat's worth, still within SQLite's limit on parameters
_HELD_RETRY_S = 0.02
# A commit costs as much CPU as several moves, so they are spaced out, by about one frame of a screen.
_COMMIT_EVERY_S = 0.02


class Owner(Protocol):
    race_id: int

    def stored(self, seat: Seat, addition: Addition) -> None: ...

    async def not_stored(self, seat: Seat) -> None: ...


class Journal:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: dict[Seat, Owner] = {}
        self._busy: set[Seat] = set()  # a seat has one addition in flight at most, as each builds on the one before
        self._work = asyncio.Event()
        self._backlog = 0
        self._committing_since: float | None = None

    @property
    def idle(self) -> bool:
        return not (self._waiting or self._busy)

    @property
    def stalled(self) -> bool:
        since = self._committing_since
        return since is not None and time.monotonic() - since > WAITS.database

    def has_room(self, seat: Seat) -> bool:
        return not seat.pending or (len(seat.pending) < MAX_PENDING_PER_SEAT and self._backlog < MAX_PENDING)

    def submit(self, seat: Seat, owner: Owner) -> None:
        self._backlog += 1
        if seat not in self._busy:
            self._waiting[seat] = owner
            self._work.set()

    async def commit_batch(self) -> None:
        await self._work.wait()
        batch = self._take_batch()
        if not batch:
            return
        additions = [addition for _, _, addition in batch]
        began = self._committing_since = time.monotonic()
        try:
            with metrics.COMMIT_TIME.time():
                outcomes = await persistently(lambda: self._database.write_first(append, additions))
        except Exception:
            logger.exception("A batch of moves failed")
            outcomes = [False] * len(additions)
        self._committing_since = None
        metrics.MOVES.inc(
            sum(len(addition.steps) for addition, stored in zip(additions, outcomes, strict=True) if stored)
        )
        for (seat, owner, addition), stored in zip(batch, outcomes, strict=True):
            if stored:
                self._conclude(seat, owner, addition, stored)
            elif stored is None:  # its race is locked, which must delay no other
                asyncio.get_running_loop().call_later(_HELD_RETRY_S, self._release, seat, owner)
            else:  # perhaps another process has just timed the race out; these moves may still amend that
                spawn(self._commit_last(seat, owner, addition, Result.TIMEOUT))
        await asyncio.sleep(began + _COMMIT_EVERY_S - time.monotonic())

    def _take_batch(self) -> list[tuple[Seat, Owner, Addition]]:
        batch: list[tuple[Seat, Owner, Addition]] = []
        moves = 0
        for seat, owner in list(self._waiting.items()):
            if moves >= _BATCH_MOVES:
                return batch
            del self._waiting[seat]
            self._busy.add(seat)
            addition = seat.unstored_steps()
            if seat.game is not None and (result := seat.game.result):
                spawn(self._commit_last(seat, owner, addition, result))
            else:
                batch.append((seat, owner, addition))
                moves += len(addition.steps)
        self._work.clear()
        self._backlog = sum(len(seat.pending) for seat in self._busy)
        return batch

    async def _commit_last(self, seat: Seat, owner: Owner, addition: Addition, result: str) -> None:
        """Store moves that end a run. That needs the race's lock, so it is done apart from any batch."""
        try:
            stored = await persistently(lambda: self._database.write(commit_ending, owner.race_id, addition, result))
        except Exception:
            logger.exception("A result failed")
            stored = False
        metrics.MOVES.inc(len(addition.steps) * stored)
        self._conclude(seat, owner, addition, stored)

    def _conclude(self, seat: Seat, owner: Owner, addition: Addition, stored: bool) -> None:
        if stored:
            seat.confirm(addition)
            self._release(seat, owner)
            owner.stored(seat, addition)
        else:
            spawn(self._recover(seat, owner))

    async def _recover(self, seat: Seat, owner: Owner) -> None:
        try:
            await owner.not_stored(seat)
        finally:
            self._release(seat, owner)

    def _release(self, seat: Seat, owner: Owner) -> None:
        self._busy.discard(seat)
        if seat.pending:
            self._waiting[seat] = owner
            self._work.set()
