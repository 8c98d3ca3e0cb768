"""What clients send over a race's websocket."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from games.common.errors import Refused

# On the race's clock. A client's estimate of it may have a fraction, or be a little below zero.
ClockTime = Annotated[float, Meta(gt=-(2**53), lt=2**53)]


class Ready(Struct, tag="ready"):
    ready: bool = True


class Start(Struct, tag="start"):
    pass


class Away(Struct, tag="away"):
    away: bool = True


class MoveFrame(Struct, tag="move"):
    seq: Annotated[int, Meta(ge=1, lt=2**53)]
    move: str
    rejections_seen: Annotated[int, Meta(ge=0, lt=2**53)] | None = None
    at_ms: ClockTime | None = None


class Resign(Struct, tag="resign"):
    at_ms: ClockTime | None = None


class Pause(Struct, tag="pause"):
    paused: bool = True
    at_ms: ClockTime | None = None


class React(Struct, tag="react"):
    reaction: Literal["good_luck", "nice", "wow", "oops", "good_game", "thanks"]


class Ping(Struct, tag="ping"):
    pass


Frame = Ready | Start | Away | MoveFrame | Resign | Pause | React | Ping

_decoder: msgspec.json.Decoder[Frame] = msgspec.json.Decoder(Frame)


def decode(text: str | None) -> Frame:
    if text is None:
        raise Refused("binary_frame", "Send JSON in text frames, not binary ones.")
    try:
        return _decoder.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refused("bad_frame", f"This frame was not understood: {str(error)[:200]}") from None
