"""A socket that follows a race, and what its client has been told."""

from games.realtime.sockets import Postman, Send, Socket
from games.rules.sight import EVERYTHING, Seen


class Told:
    """What a client knows of its own seat's log, and what it is still owed."""

    __slots__ = ("awaits_ack", "rejected_seq", "rejections", "seen", "seq")

    def __init__(self) -> None:
        self.seq = 0  # how much of the log it has sent or been shown
        self.awaits_ack = False
        self.rejections = 0
        self.rejected_seq: int | None = None  # of its last move, if that was rejected
        self.seen = EVERYTHING  # how many cards had been kept from it when it was last sent any

    def sent(self, seq: int) -> None:
        if seq == self.seq + 1:
            self.seq = seq
        self.awaits_ack, self.rejected_seq = True, None

    def rejected(self, seq: int | None) -> None:
        self.rejections += 1
        self.rejected_seq = seq

    def may_build_on_rejected(self, seq: int, rejections_seen: int | None) -> bool:
        """Whether the client may have sent this move before it learnt that an earlier one was rejected.

        Such a move can be legal on the line that another device stored, though it was meant for another position.
        """
        if rejections_seen is None:
            return self.rejected_seq == seq - 1
        return rejections_seen < self.rejections

    def shown(self, seq: int) -> None:
        self.seq = max(self.seq, seq)

    def learns(self, seen: Seen) -> bool:
        """Note that it is being sent these cards. True if some are new to it."""
        news, self.seen = seen != self.seen, seen
        return news

    def take_ack(self, stored: int) -> bool:
        """Whether to ack this much of the log now."""
        due = self.awaits_ack and stored > 0
        if due:
            self.awaits_ack = self.seq > stored
        return due

    def rewind(self, stored: int) -> int:
        """Forget the moves that were not stored. Gives the last one whose answer the client awaits."""
        awaited = self.seq if self.awaits_ack else 0
        self.seq, self.awaits_ack = stored, False
        return awaited


class RaceSocket(Socket):
    def __init__(self, postman: Postman, send: Send, player_id: int | None, origin: str, language: str) -> None:
        super().__init__(postman, send, player_id, origin, language)
        self.in_view = True  # until its page says that it is hidden
        self.key = ""  # of a TV's link, if it came with one
        self.told = Told()
