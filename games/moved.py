"""Keeps a released name importable from its old module, where a plain import would run in a circle."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def moved(**homes: str) -> Callable[[str], Any]:
    """A module's `__getattr__`. Each keyword is a name, and the module that now holds it."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(name)
        return getattr(import_module(homes[name]), name)

    return find
