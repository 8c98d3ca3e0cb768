"""Lets clubs, which lie above the standings, narrow a board to their members."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

# Given a club's code, each gives the ids of those who may be on the board, or refuses the caller.
club_members: list[Callable[[HttpRequest, str], QuerySet[Any, Any]]] = []
