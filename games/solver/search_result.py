from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

Verdict: TypeAlias = Literal["winnable", "unwinnable", "unknown"]
MoveKind = TypeVar("MoveKind")


class SearchResult(NamedTuple, Generic[MoveKind]):
    verdict: Verdict
    line: list[MoveKind]  # the winning moves, in the search's own form
    positions: int  # how many it looked at
