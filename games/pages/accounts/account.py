"""The account page, and the changes that are made from it."""

import contextlib
from typing import Any

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.accounts.login.forms import EmailForm, PasswordForm, confirms_deletion
from games.accounts.login.guest_offer import may_add
from games.accounts.login.keeping import guest_aside
from games.accounts.login.repeats import Done
from games.accounts.login.throttling import fold_username
from games.accounts.login.tokens import make_token, revoke_token
from games.accounts.personal_data.download import data_response
from games.accounts.services import delete_account
from games.common.costly import hashes_password
from games.common.errors import Refused
from games.notices.services import note_seen
from games.pages.accounts.login import account_button, form_page
from games.players.blocks import blocked_by
from games.players.identity import current_player, refuse_if_banned
from games.players.models import Player
from games.players.services import rename_player


@require_safe
def account(request: HttpRequest) -> HttpResponse:
    note_seen(player := current_player(request), request.path)
    return _account_page(request, player)


@account_button
def rename(request: HttpRequest) -> HttpResponse:
    player = required_player(request)
    refuse_if_banned(player)
    try:
        rename_player(player, request.POST.get("name", ""))
    except Refused as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, _("Your name is changed."))
    return redirect("account")


@account_button
def add_token(request: HttpRequest) -> HttpResponse:
    player = required_player(request)
    try:
        # No redirect: the secret would have to be stored readably to outlive it.
        return Done(_account_page(request, player, new_token=make_token(player, request.POST.get("label", ""))).content)
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect("account")


@account_button
def remove_token(request: HttpRequest, token_id: int) -> HttpResponse:
    player = required_player(request)
    with contextlib.suppress(Refused):  # an earlier tap did it
        revoke_token(player, token_id)
    messages.success(request, _("The token is revoked."))
    return redirect("account")


@require_safe
def download(request: HttpRequest) -> HttpResponseBase:
    response = data_response(request, required_player(request))
    response["Content-Disposition"] = 'attachment; filename="solitaire-race-data.json"'
    return response


@form_page
@hashes_password
def change_password(request: HttpRequest) -> HttpResponse:
    form = PasswordForm(_user(request), request.POST or None)
    if form.is_valid():
        form.user.set_password(form.cleaned_data["new_password"])
        form.user.save(update_fields=["password"])
        update_session_auth_hash(request, form.user)
        messages.success(request, _("Your password is changed, and your other devices are logged out."))
        return redirect("account")
    return render(request, "accounts/change.html", {"form": form, "heading": _("Change your password")})


@form_page
@hashes_password
def change_email(request: HttpRequest) -> HttpResponse:
    user = _user(request)
    form = EmailForm(user, request.POST or None, initial={"email": user.email})
    if form.is_valid():
        user.email = form.cleaned_data["email"]
        user.save(update_fields=["email"])
        messages.success(request, _("Your email address is saved.") if user.email else _("No email address is kept."))
        return redirect("account")
    return render(request, "accounts/change.html", {"form": form, "heading": _("Change your email address")})


@form_page
@hashes_password
def delete(request: HttpRequest) -> HttpResponse:
    player, tried = required_player(request), request.method == "POST"
    if tried and confirms_deletion(player, request.POST.get("confirmation", "")):
        delete_account(player)
        logout(request)
        messages.success(request, _("Your account is deleted."))
        return redirect("account")
    return render(request, "accounts/delete.html", {"me": player, "wrong": tried})


def _account_page(request: HttpRequest, player: Player | None, **extra: Any) -> HttpResponse:
    context = {"me": player, "tokens": player.tokens.order_by("pk") if player else [], **extra}
    context["blocked"] = blocked_by(player) if player else []
    if player and player.user:
        context["name_is_username"] = fold_username(player.name) == fold_username(player.user.username)
        context["guest_aside"] = guest = guest_aside(request)
        context["may_add_guest"] = guest and may_add(guest, player)
    return render(request, "accounts/account.html", context)


def required_player(request: HttpRequest) -> Player:
    player = current_player(request)
    if player is None:
        raise Refused("unauthorized", _("Log in, or play a deal, first."), 403)
    return player


def _user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Refused("unauthorized", _("Log in first."), 403)
    return request.user
