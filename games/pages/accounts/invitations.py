"""Coming into a site that is for members only."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.accounts.models import Admission, Invitation
from games.common import limits
from games.common.errors import Refused
from games.pages.accounts.login import form_page, go_on
from games.players.identity import become_guest, current_player
from games.players.models import Player
from games.players.services import create_guest
from games.races.codes import normalize_code

_CODE_IN_LINK = re.compile(r"[?&]code=([\w-]+)")
_UNUSABLE = _("This invitation is mistyped, used up or out of date. Ask the host for another.")


class InvitationForm(forms.Form):
    code = forms.CharField(
        label=_("Your invitation’s link or code"),
        max_length=1000,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}),
    )
    name = forms.CharField(
        label=_("The name that others see"),
        max_length=1000,
        required=False,
        widget=forms.TextInput({"autocomplete": "nickname"}),
        help_text=_("You can change it at any time."),
    )


def door(request: HttpRequest) -> HttpResponse:
    """What a stranger gets in place of any page. It leads back to that page."""
    return _page(request, InvitationForm(), 403, next=request.get_full_path() if request.method == "GET" else "")


@form_page
def invitation(request: HttpRequest) -> HttpResponse:
    """Opening the link does not use up the invitation, since chat apps open links too."""
    if not settings.MEMBERS_ONLY or current_player(request):
        return go_on(request, "home")
    if request.method != "POST":
        code = request.GET.get("code", "")
        if code and not _is_usable(request, code):
            return _page(request, InvitationForm(), 404, problem=_UNUSABLE)
        return _page(request, InvitationForm(initial={"code": code}), invited=bool(code))
    form = InvitationForm(request.POST)
    invited = form.is_valid() and _is_usable(request, form.cleaned_data["code"])
    if invited:
        try:
            become_guest(request, admit(form.cleaned_data["code"], form.cleaned_data["name"]))
        except Refused as refusal:
            invited = refusal.code != "bad_invitation"
            form.add_error("name" if invited else "code", refusal.message)
        else:
            if request.GET.get("next", "/") == "/":  # a race's page has no place for it
                messages.success(request, _("You are in. Make an account to play on other devices too."))
            return go_on(request, "home")
    elif form.is_valid():
        form.add_error("code", _UNUSABLE)
    return _page(request, form, invited=invited)


@transaction.atomic
def admit(code: str, name: str) -> Player:
    usable = _usable(code)
    invitation = usable.first()
    if not usable.update(places=F("places") - 1):
        raise Refused("bad_invitation", str(_UNUSABLE), 404)
    return Admission.objects.create(player=create_guest(name), invitation=invitation).player


def _is_usable(request: HttpRequest, code: str) -> bool:
    usable = _usable(code).exists()
    limits.count_guess(request, right=bool(usable))
    return usable


def _usable(typed: str) -> QuerySet[Invitation]:
    in_link = _CODE_IN_LINK.search(typed)
    code = normalize_code(in_link[1] if in_link else typed)
    return Invitation.objects.filter(Q(until=None) | Q(until__gt=timezone.now()), code=code, places__gt=0)


def _page(request: HttpRequest, form: InvitationForm, status: int = 200, **context: Any) -> HttpResponse:
    context = {"form": form, "next": request.GET.get("next", ""), **context}
    response = render(request, "accounts/invitation.html", context, status=status)
    response["Cache-Control"] = "no-store"
    return response
