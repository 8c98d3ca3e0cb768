"""Lets a released named tuple gain fields without breaking `source, target = move`."""

from collections.abc import Callable
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)


def unpacks_to(length: int) -> Callable[[_Class], _Class]:
    """Unpacking gives the first `length` fields. The others are read by name, and survive copying and pickling."""

    def as_dict(self: Any) -> dict[str, Any]:
        return dict(zip(self._fields, self[:], strict=True))

    methods = {
        "__iter__": lambda self: iter(self[:length]),
        "__getnewargs__": lambda self: self[:],
        "_asdict": as_dict,
        "_replace": lambda self, **changes: type(self)(**as_dict(self) | changes),
        "_make": classmethod(lambda cls, fields: cls(*fields)),
    }

    def decorate(cls: _Class) -> _Class:
        for name, method in methods.items():
            setattr(cls, name, method)
        return cls

    return decorate
