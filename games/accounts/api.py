from typing import Any

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _
from ninja import Field, Query, Router, Schema

from games.accounts.login.forms import confirms_deletion
from games.accounts.login.tokens import make_token, revoke_token
from games.accounts.models import MAX_NOTE_LENGTH
from games.accounts.moderation.reports import report
from games.accounts.personal_data.download import data_response
from games.accounts.personal_data.export import Account, Export, Named, TokenInfo, account_of
from games.accounts.services import delete_account
from games.common import limits
from games.common.costly import hashes_password
from games.common.errors import Refused
from games.common.schemas import Id, Page, Paging, page_of
from games.players.auth import SIGNED_IN, caller, caller_even_if_banned
from games.players.blocks import block, blocked_by, unblock
from games.players.identity import bearer_token
from games.players.services import token_digest
from games.races.lookup import find_result
from games.standings.profiles import find_person

router = Router(tags=["account"], auth=SIGNED_IN)


class TokenRequest(Schema):
    label: str = Field("", max_length=1000)


class NewToken(TokenInfo):
    token: str


class Deletion(Schema):
    confirmation: str = Field(max_length=1000, description="The account's password, or a guest's name.")


class Complaint(Schema):
    player: Id
    race: str | None = Field(None, max_length=100, description="The code of the run's race. Without it, the name.")
    note: str = Field("", max_length=MAX_NOTE_LENGTH)


@router.get("me/account", response=Account)
def get_account(request: HttpRequest) -> Account:
    return account_of(caller_even_if_banned(request))


@router.get("me/data", response=Export)
def download_data(request: HttpRequest) -> HttpResponseBase:
    return data_response(request, caller_even_if_banned(request))


@router.get("me/tokens", response=Page[TokenInfo])
def list_tokens(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    return page_of(caller_even_if_banned(request).tokens.order_by("pk"), paging)


@router.post("me/tokens", response=NewToken)
def add_token(request: HttpRequest, asked: TokenRequest) -> NewToken:
    player = caller_even_if_banned(request)
    secret = make_token(player, asked.label)
    token = player.tokens.get(digest=token_digest(secret))
    return NewToken(id=token.pk, label=token.label, created_at=token.created_at, token=secret)


@router.delete("me/tokens/{token_id}", response={204: None})
def remove_token(request: HttpRequest, token_id: Id) -> None:
    revoke_token(caller_even_if_banned(request), token_id)


@router.post("reports", response={204: None})
def make_report(request: HttpRequest, complaint: Complaint) -> None:
    reporter, race = caller(request), find_result(request, complaint.race) if complaint.race else None
    report(reporter, limits.address_of(request), find_person(complaint.player), race, complaint.note)


@router.get("me/blocks", response=Page[Named])
def list_blocks(request: HttpRequest, paging: Query[Paging]) -> dict[str, Any]:
    return page_of(blocked_by(caller_even_if_banned(request)), paging)


@router.put("me/blocks/{player_id}", response={204: None})
def add_block(request: HttpRequest, player_id: Id) -> None:
    block(caller(request), find_person(player_id))


@router.delete("me/blocks/{player_id}", response={204: None})
def remove_block(request: HttpRequest, player_id: Id) -> None:
    unblock(caller_even_if_banned(request), player_id)


@router.post("me/deletion", response={204: None})
@hashes_password
def delete_me(request: HttpRequest, deletion: Deletion) -> None:
    player = caller_even_if_banned(request)
    if not confirms_deletion(player, deletion.confirmation):
        raise Refused("unconfirmed", _("Confirm with the account’s password, or with the guest’s name."), 403)
    delete_account(player)
    if bearer_token(request) is None:
        logout(request)
