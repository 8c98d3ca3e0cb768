from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from ninja import Body, Field, Router, Schema

from games.common import limits
from games.players.auth import SIGNED_IN, caller, require_csrf
from games.players.identity import ensure_player
from games.players.membership import members_only
from games.players.models import Player
from games.players.services import create_guest, issue_token, rename_player

router = Router(tags=["players"])


class Naming(Schema):
    name: str = Field("", max_length=1000)


class Me(Schema):
    id: int
    name: str


class Guest(Me):
    token: str


_NO_NAME = Naming.model_validate({})


@router.post("guests", response=Guest)
def make_guest(request: HttpRequest, naming: Body[Naming] = _NO_NAME) -> dict[str, Any]:
    if settings.MEMBERS_ONLY:  # or any member could let others in
        raise members_only()
    limits.GUESTS.spend(limits.address_of(request))
    with transaction.atomic():
        player = create_guest(naming.name)
        return {"id": player.pk, "name": player.name, "token": issue_token(player)}


@router.post("session", response=Me)
def open_session(request: HttpRequest, naming: Body[Naming] = _NO_NAME) -> Player:
    require_csrf(request)
    return ensure_player(request, naming.name)


@router.get("me", response=Me, auth=SIGNED_IN)
def get_me(request: HttpRequest) -> Player:
    return caller(request)


@router.patch("me", response=Me, auth=SIGNED_IN)
def rename_me(request: HttpRequest, naming: Naming) -> Player:
    player = caller(request)
    rename_player(player, naming.name)
    return player
