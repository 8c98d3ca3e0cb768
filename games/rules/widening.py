"""Lets a released named tuple gain fields without breaking `source, target = move` or `move == (source, target)`."""

from collections.abc import Callable
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)


def unpacks_to(length: int) -> Callable[[_Class], _Class]:
    """Unpacking gives the first `length` fields. The others are read by name, and survive copying and pickling.

    While the others hold their defaults, a value also equals the plain tuple of the first `length`.
    """

    def decorate(cls: Any) -> Any:
        defaults = tuple(cls._field_defaults[name] for name in cls._fields[length:])

        def plain(self: Any) -> Any:
            return self[:length] if self[length:] == defaults else self[:]

        def equals(self: Any, other: object) -> Any:
            return tuple.__eq__(self if type(other) is cls else plain(self), other)

        def replace(self: Any, **changes: Any) -> Any:
            fields = [*map(changes.pop, cls._fields, self[:])]
            return cls(*fields, **changes)  # whatever is left is no field, and is refused

        cls.__iter__ = lambda self: iter(self[:length])
        cls.__eq__ = equals
        cls.__ne__ = object.__ne__
        cls.__hash__ = lambda self: hash(plain(self))
        cls.__getnewargs__ = lambda self: self[:]
        cls._asdict = lambda self: dict(zip(cls._fields, self[:], strict=True))
        cls._replace = replace
        cls._make = staticmethod(lambda fields: cls(*fields))
        return cls

    return decorate
