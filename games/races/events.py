"""Tells this process's hub that a race has changed. Outside a server nobody listens; servers find out by sweeping."""

from collections.abc import Callable

listeners: list[Callable[[int], object]] = []


def announce_change(race_id: int) -> None:
    for listener in listeners:
        listener(race_id)
