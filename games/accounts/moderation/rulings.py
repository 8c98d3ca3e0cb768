"""What the host's ruling on a report does, and taking that back."""

import contextlib
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import Q

from games.accounts.models import Report
from games.accounts.moderation.actions import reject_runs, review_flags, set_banned
from games.clock import now_ms
from games.common.errors import Refused
from games.notices.services import notify
from games.players.made_up_names import is_random_name, random_name
from games.players.models import Player
from games.players.services import allow_name, rename_player
from games.standings.filing import suspect_pace
from games.standings.models import Flag


def uphold(reports: Collection[Report], *, ban: bool = False) -> None:
    for report in reports:
        player = Player.objects.get(pk=report.player_id)
        # If the host had banned the player directly, undoing this report must not lift that ban.
        if ban and (not player.banned or player.reports.filter(bans=True).exists()):
            Report.objects.filter(pk=report.pk).update(bans=True)
            set_banned(player, True)
        if report.entry is None:
            take_name_away(player, report.name)
    reject_runs({report.entry_id for report in reports if report.entry_id})
    _close(reports, Report.Status.UPHELD)


def take_back(reports: Collection[Report], status: Report.Status) -> None:
    """Opens or dismisses them, with other people's reports of the same thing, and undoes what upholding them did."""
    for report in reports:
        upheld = report.of_the_same().filter(status=Report.Status.UPHELD)
        if report.status == Report.Status.UPHELD:
            player, had_banned = Player.objects.get(pk=report.player_id), upheld.filter(bans=True).exists()
            _undo(report, player, status)
            if had_banned and not player.reports.filter(bans=True).exclude(pk__in=upheld).exists():
                set_banned(player, False)
            upheld.update(status=Report.Status.OPEN, closed_at=None, bans=False)
        if status == Report.Status.OPEN:
            Report.objects.filter(pk=report.pk).update(status=status, closed_at=None)
        else:
            _close([report], status)


@transaction.atomic
def take_name_away(player: Player, name: str) -> None:
    player.barred_names.get_or_create(name=name)
    if player.name == name:
        notify(player.pk, "name_replaced", "/account")
        player.name = random_name()
        rename_player(player, player.name)


def _undo(report: Report, player: Player, status: Report.Status) -> None:
    if entry := report.entry:
        held = status == Report.Status.OPEN and suspect_pace(entry)
        review_flags([entry.pk], Flag.Review.PENDING if held else Flag.Review.CLEARED)
        return
    allow_name(player, report.name)
    if is_random_name(player.name):  # otherwise they have chosen a new name since
        with contextlib.suppress(Refused):  # it may have a word that is now forbidden
            rename_player(player, report.name)


def _close(reports: Iterable[Report], status: Report.Status) -> None:
    """Other people's reports of the same thing close with them."""
    for each in reports:
        closing = each.of_the_same().filter(Q(status=Report.Status.OPEN) | Q(pk=each.pk))
        closing.update(status=status, closed_at=now_ms())
