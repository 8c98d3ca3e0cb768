"""Tells this process's hub that a race has changed. Outside a server nobody listens; servers find out by sweeping."""

from collections.abc import Callable

listeners: list[Callable[[int], object]] = []
logout_listeners: list[Callable[[int, list[int]], object]] = []


def announce_change(race_id: int) -> None:
    for listener in listeners:
        listener(race_id)


def announce_logout(player_id: int, race_ids: list[int]) -> None:
    """One of the player's sessions or tokens has ended, while they had seats in these races."""
    for listener in logout_listeners:
        listener(player_id, race_ids)
