"""Pieces that every part of the API shares."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from ninja import Schema
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError, WithJsonSchema

from games.common.errors import Refused
from games.rules import VARIANTS, get_variant

Item = TypeVar("Item")


def _game_key(name: str) -> str:
    return get_variant(name).key


def _fold(value: Any) -> Any:
    return (value.strip().lower() or None) if isinstance(value, str) else value


@contextmanager
def refusing_invalid() -> Iterator[None]:
    """Turns pydantic's error into a refusal that gives the first thing that is wrong, with the field's name."""
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        raise Refused("invalid", ": ".join([*map(str, problem["loc"][:1]), reason_for(problem)]), 422) from None


def reason_for(problem: Mapping[str, Any]) -> str:
    """pydantic speaks only English, so the mistakes that a page's form lets a person make are worded here."""
    wordings = {
        "missing": _("Field required"),
        "int_parsing": _("Input should be a whole number"),
        "greater_than_equal": _("Input should be greater than or equal to %(ge)s"),
        "less_than_equal": _("Input should be less than or equal to %(le)s"),
        "string_too_long": _("String should have at most %(max_length)s characters"),
    }
    if problem["type"] in wordings:
        return wordings[problem["type"]] % dict(problem.get("ctx", {}))
    return str(problem["msg"]).removeprefix("Value error, ")


Folded = BeforeValidator(_fold)  # any case, and blank for none
GameKey = Annotated[str, AfterValidator(_game_key), WithJsonSchema({"type": "string", "examples": list(VARIANTS)})]
Id = Annotated[int, Field(ge=1, lt=2**63)]


class Paging(Schema):
    limit: int = Field(50, ge=1, le=100)
    offset: int = Field(0, ge=0, le=10_000_000)

    @property
    def window(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    count: int


class Error(BaseModel):
    error: str
    message: str


def page_of(
    rows: Sequence[Any] | QuerySet[Any], paging: Paging, show: Callable[[Any], Any] = lambda row: row
) -> dict[str, Any]:
    """A `Page` of a list or a query. `show` makes an item of each row that is on it."""
    count = rows.count() if isinstance(rows, QuerySet) else len(rows)
    return {"items": [show(row) for row in rows[paging.window]], "count": count}
