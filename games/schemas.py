"""Pieces that every part of the API shares."""

from typing import Annotated, Generic, TypeVar

from ninja import Schema
from pydantic import AfterValidator, BaseModel, Field, WithJsonSchema

from games.rules import VARIANTS, get_variant

Item = TypeVar("Item")


def _game_key(name: str) -> str:
    return get_variant(name).key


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
