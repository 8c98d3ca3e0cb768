"""The pages for reporting a name or a run, and for blocking a player."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from games.accounts.models import MAX_NOTE_LENGTH
from games.accounts.moderation.reports import report, reportable_runs
from games.common import limits
from games.pages.accounts.account import required_player
from games.pages.accounts.login import account_button, form_page, go_on
from games.players import blocks
from games.players.identity import current_player, refuse_if_banned
from games.players.labels import labels
from games.players.models import Player
from games.races.lookup import find_result
from games.standings.profiles import find_person


class NoteField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        """A browser counts a line break as one character, and sends two."""
        return " ".join((value or "").split())


class ReportForm(forms.Form):
    note = NoteField(
        label=_("What is wrong? (optional)"),
        max_length=MAX_NOTE_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("Only the host reads this. The player is not told who reported them."),
    )


class RunReportForm(ReportForm):
    player = forms.TypedChoiceField(coerce=int, error_messages={"required": _("Choose whose try it is.")})


@form_page
def report_name(request: HttpRequest, player_id: int) -> HttpResponse:
    player, me = find_person(player_id), _reporter(request)
    if player == me:
        return redirect("account")
    form = ReportForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        report(me, limits.address_of(request), player, note=form.cleaned_data["note"])
        messages.success(request, _("Thank you. The host will look at this name."))
        return redirect("profile", player.pk)
    blocked = me is not None and me.blocks.filter(blocked=player).exists()
    return render(request, "accounts/report_name.html", {"form": form, "player": player, "blocked": blocked})


@form_page
def report_run(request: HttpRequest, code: str) -> HttpResponse:
    race, me = find_result(request, code), _reporter(request)
    players = {entry.player_id: entry.player for entry in reportable_runs(race, me)}
    form = RunReportForm(request.POST if request.method == "POST" else None)
    form.fields["player"].choices = choices = list(labels(list(players.values())).items())  # type: ignore[attr-defined]
    if form.is_valid():
        report(me, limits.address_of(request), players[form.cleaned_data["player"]], race, form.cleaned_data["note"])
        return redirect(f"{request.path}?sent")
    context = {"form": form, "race": race, "choices": choices, "sent": "sent" in request.GET}
    return render(request, "accounts/report_run.html", context)


@account_button
def block(request: HttpRequest, player_id: int) -> HttpResponse:
    other = find_person(player_id)
    blocks.block(required_player(request), other)
    messages.success(request, _("You will not be paired with %(name)s.") % {"name": other.name})
    return go_on(request)


@account_button
def unblock(request: HttpRequest, player_id: int) -> HttpResponse:
    blocks.unblock(required_player(request), player_id)
    messages.success(request, _("That player is no longer blocked."))
    return go_on(request)


def _reporter(request: HttpRequest) -> Player | None:
    if player := current_player(request):
        refuse_if_banned(player)
    return player
