from typing import Any

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _
from ninja import Field, Query, Router, Schema, Status

from games.accounts.download import data_response
from games.accounts.export import Account, Export, TokenInfo, account_of, tokens_of
from games.accounts.forms import confirms_deletion
from games.accounts.services import delete_account
from games.accounts.tokens import make_token, revoke_token
from games.errors import Refused
from games.players.auth import SIGNED_IN, caller_even_if_banned
from games.players.identity import bearer_token
from games.players.services import token_digest
from games.schemas import Id, Page, Paging

router = Router(tags=["account"], auth=SIGNED_IN)


class TokenRequest(Schema):
    label: str = Field("", max_length=1000)


class NewToken(TokenInfo):
    token: str


class Deletion(Schema):
    confirmation: str = Field(max_length=1000, description="The account's password, or a guest's name.")


@router.get("me/account", response=Account)
def get_account(request: HttpRequest) -> Account:
    return account_of(caller_even_if_banned(request))


@router.get("me/data", response=Export)
def download_data(request: HttpRequest) -> HttpResponseBase:
    return data_response(request, caller_even_if_banned(request))


@router.get("me/tokens", response=Page[TokenInfo])
def list_tokens(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    tokens = tokens_of(caller_even_if_banned(request))
    return {"items": tokens[paging.window], "count": len(tokens)}


@router.post("me/tokens", response=NewToken)
def add_token(request: HttpRequest, asked: TokenRequest) -> NewToken:
    player = caller_even_if_banned(request)
    secret = make_token(player, asked.label)
    token = player.tokens.get(digest=token_digest(secret))
    return NewToken(id=token.pk, label=token.label, created_at=token.created_at, token=secret)


@router.delete("me/tokens/{token_id}", response={204: None})
def remove_token(request: HttpRequest, token_id: Id) -> Status[None]:
    revoke_token(caller_even_if_banned(request), token_id)
    return Status(204, None)


@router.post("me/deletion", response={204: None})
def delete_me(request: HttpRequest, deletion: Deletion) -> Status[None]:
    player = caller_even_if_banned(request)
    if not confirms_deletion(player, deletion.confirmation):
        raise Refused("unconfirmed", _("Confirm with the account’s password, or with the guest’s name."), 403)
    delete_account(player)
    if bearer_token(request) is None:
        logout(request)
    return Status(204, None)
