"""The pages for getting into an account: sign-up, login and password reset."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from axes.utils import reset as forget_login_attempts
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.models import User
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from games import limits
from games.accounts import services
from games.accounts.forms import USERNAME_TAKEN, LogInForm, ResetForm, SignUpForm
from games.accounts.mail import AskForResetForm
from games.accounts.merging import merge_guest
from games.accounts.throttling import RESETS_BY_ADDRESS, RESETS_BY_EMAIL, fold_username
from games.errors import Refused
from games.players.identity import player_of, refuse_if_banned, session_guest

form_page = require_http_methods(["GET", "HEAD", "POST"])


def account_button(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For the target of a form on the account page. Opening its address leads back to that page."""

    @form_page
    @wraps(view)
    def post_only(request: HttpRequest, **path: Any) -> HttpResponse:
        return view(request, **path) if request.method == "POST" else redirect("account")

    return post_only


@form_page
@never_cache
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("account")
    guest = session_guest(request)
    form = SignUpForm(request.POST or None, initial={"name": guest.name if guest else ""})
    if guest:
        refuse_if_banned(guest)
    if form.is_valid():
        limits.GUESTS.spend(limits.address_of(request))
        try:
            user = services.sign_up(guest, **form.cleaned_data)
        except IntegrityError:
            form.add_error("username", USERNAME_TAKEN)
        else:
            _enter(request, user)
            messages.success(request, _("Your account is ready. You can now log in on any device."))
            return go_on(request)
    return render(request, "accounts/sign_up.html", {"form": form})


@form_page
@never_cache
def log_in(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return go_on(request)
    form, guest = LogInForm(request, request.POST or None), session_guest(request)
    played = guest.finishes.count() if guest else 0
    if form.is_valid():
        owner = player_of(form.get_user())
        if guest and not (form.cleaned_data["not_mine"] or guest.banned or owner.banned):
            merge_guest(guest, owner)
            if played:
                messages.success(request, _("The games that you played here as a guest are now in your account."))
        _enter(request, form.get_user())
        return go_on(request)
    return render(request, "accounts/log_in.html", {"form": form, "played": played})


@account_button
def log_out(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:  # a guest's session is their only key
        logout(request)
    return redirect("account")


@form_page
@never_cache
def ask_for_reset(request: HttpRequest) -> HttpResponse:
    if not can_send_resets():
        message = _("This site sends no mail. Its host can set a new password for you.")
        raise Refused("no_mail", message, 404)
    form = AskForResetForm(request.POST or None)
    if form.is_valid():
        RESETS_BY_ADDRESS.spend(limits.address_of(request))
        RESETS_BY_EMAIL.spend(email := form.cleaned_data["email"].casefold())
        if form.send_links():
            messages.success(request, _("If an account has that address, a link is on its way. It works for an hour."))
            return redirect("log-in")
        RESETS_BY_EMAIL.refund(email)
        form.add_error(None, _("The mail could not be sent. Try again later, or ask the host for a new password."))
        return render(request, "accounts/ask_for_reset.html", {"form": form}, status=503)
    return render(request, "accounts/ask_for_reset.html", {"form": form})


@form_page
@never_cache
def reset_password(request: HttpRequest) -> HttpResponse:
    """The link carries its key after `#`, which browsers do not send, so no log on the way can hold it."""
    form = ResetForm(request.POST or None)
    if form.is_valid():
        form.user.set_password(form.cleaned_data["new_password"])
        form.user.save(update_fields=["password"])
        forget_login_attempts(username=fold_username(form.user.username))
        messages.success(request, _("Your password is changed. Log in with the new one."))
        return redirect("log-in")
    return render(request, "accounts/reset_password.html", {"form": form})


def can_send_resets() -> bool:
    """Without a public address the link would be built from the Host header, which the requester chooses."""
    return bool(settings.SENDS_MAIL and settings.PUBLIC_URL)


def _enter(request: HttpRequest, user: User) -> None:
    login(request, user, "games.accounts.backends.AnyCaseBackend")


def go_on(request: HttpRequest, otherwise: str = "account") -> HttpResponse:
    wanted = request.GET.get("next", "")
    if wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None):
        return HttpResponseRedirect(wanted)
    return redirect(otherwise)
