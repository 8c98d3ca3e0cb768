"""The pages for getting into an account: sign-up, login and password reset."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from axes.utils import reset as forget_login_attempts
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.models import User
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render, resolve_url
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from games.accounts import services
from games.accounts.backends import log_in_as
from games.accounts.login.forms import USERNAME_TAKEN, LogInForm, ResetForm, SignUpForm
from games.accounts.login.guest_offer import has_history, may_add, offer_of
from games.accounts.login.keeping import guest_aside
from games.accounts.login.merging import merge_guest
from games.accounts.login.throttling import RESETS_BY_ADDRESS, RESETS_BY_EMAIL, fold_username
from games.accounts.mail.resets import queue_reset
from games.common import limits
from games.common.costly import hashes_password
from games.common.errors import Refused
from games.players.identity import player_of, refuse_if_banned, session_guest

form_page = require_http_methods(["GET", "HEAD", "POST"])


def account_button(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Decorates a view that a button on the account page posts to. A GET is redirected to that page."""

    @form_page
    @wraps(view)
    def post_only(request: HttpRequest, **path: Any) -> HttpResponse:
        return view(request, **path) if request.method == "POST" else redirect("account")

    return post_only


@form_page
@hashes_password
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("account")
    guest = session_guest(request)
    form = SignUpForm(guest, request.POST or None)
    if guest:
        refuse_if_banned(guest)
    if form.is_valid():
        limits.GUESTS.spend(limits.address_of(request))
        try:
            user = services.sign_up(guest, **form.cleaned_data)
        except IntegrityError:
            form.add_error("username", USERNAME_TAKEN)
        else:
            log_in_as(request, user)
            messages.success(request, _("Your account is ready. You can now log in on any device."))
            return go_on(request)
    return render(request, "accounts/sign_up.html", {"form": form})


@form_page
@hashes_password
def log_in(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return go_on(request)
    form, guest = LogInForm(request, request.POST or None), session_guest(request)
    if not form.is_valid():
        return render(request, "accounts/log_in.html", {"form": form})
    owner = player_of(form.get_user())
    log_in_as(request, form.get_user())
    if guest and may_add(guest, owner):
        if has_history(guest):
            return redirect(reverse("add-guest", query={"next": _onward(request)}))
        merge_guest(guest, owner)
    return go_on(request)


@form_page
def add_guest(request: HttpRequest) -> HttpResponse:
    """A login sets the browser's guest aside. It joins the account only when its owner says so here."""
    guest, owner = guest_aside(request), player_of(request.user) if isinstance(request.user, User) else None
    if not (guest and owner and may_add(guest, owner)):
        return go_on(request)
    if request.POST.get("guest") == str(guest.pk):  # an old tab may have asked about another
        merge_guest(guest, owner)
        messages.success(request, _("What you played here as a guest is now in your account."))
        return go_on(request)
    context = {"guest": guest, "offer": offer_of(guest, owner), "onward": _onward(request)}
    return render(request, "accounts/add_guest.html", context)


@account_button
def log_out(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:  # a guest's session is their only key
        logout(request)
    return redirect("account")


@form_page
def ask_for_reset(request: HttpRequest) -> HttpResponse:
    # Without a public address the link would be built from the Host header, which the requester chooses.
    if not (settings.SENDS_MAIL and settings.PUBLIC_URL):
        message = _("This site sends no mail. Its host can set a new password for you.")
        raise Refused("no_mail", message, 404)
    form = PasswordResetForm(request.POST or None)
    if form.is_valid():
        RESETS_BY_ADDRESS.spend(limits.address_of(request))
        RESETS_BY_EMAIL.spend(form.cleaned_data["email"].casefold())
        queue_reset(form.cleaned_data["email"])
        messages.success(request, _("If an account has that address, a link is on its way. It works for an hour."))
        return redirect("log-in")
    return render(request, "accounts/ask_for_reset.html", {"form": form})


@form_page
@hashes_password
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


def go_on(request: HttpRequest, otherwise: str = "account") -> HttpResponse:
    return HttpResponseRedirect(_onward(request, otherwise))


def _onward(request: HttpRequest, otherwise: str = "account") -> str:
    wanted = request.GET.get("next", "")
    if wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None):
        return wanted
    return resolve_url(otherwise)
