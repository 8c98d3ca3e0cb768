"""Reports of a name or a run: making them, the host's ruling on them, and taking that back."""

import contextlib
from collections.abc import Collection, Iterable

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from games.accounts.login.throttling import REPORTS
from games.accounts.models import Report
from games.accounts.moderation.actions import reject_runs, review_flags, set_banned
from games.clock import now_ms
from games.common.errors import Refused
from games.notices.services import notify
from games.players.models import Player
from games.players.names import DELETED_NAME, is_random_name, random_name, visible
from games.players.services import allow_name, rename_player
from games.races.models import Entry, Race, Status
from games.standings.filing import suspect_pace
from games.standings.models import Flag


def reportable_runs(race: Race, reporter: Player | None) -> list[Entry]:
    if race.status != Status.FINISHED:
        raise Refused("not_finished", _("A try can be reported once its race has finished."))
    entries = race.entries.select_related("player").order_by("pk")
    return [entry for entry in entries if entry.human and not entry.player.deleted and entry.player != reporter]


def report(reporter: Player | None, address: str, player: Player, race: Race | None = None, note: str = "") -> None:
    """With no race, the report is about the name. A repeat is stored only if it has a new note."""
    if player == reporter:
        raise Refused("invalid", _("You cannot report yourself."), 422)
    entry = next((run for run in reportable_runs(race, reporter) if run.player == player), None) if race else None
    if race and entry is None:
        raise Refused("not_found", _("That player did not play in this race."), 404)
    REPORTS.spend(address)
    note = visible(note)
    subject = {"reporter": reporter, "player": player, "entry": entry, "name": player.name}
    earlier = Report.objects.filter(status=Report.Status.OPEN, **subject)
    if not (earlier.filter(note=note) if note else earlier).exists() and not earlier.filter(note="").update(note=note):
        Report.objects.create(note=note, **subject)


def forget_reports(player_ids: list[int]) -> None:
    """For a deleted account. The host can still review a run, since it stays in its rivals' ratings."""
    Report.objects.filter(player__in=player_ids, entry=None).delete()
    Report.objects.filter(player__in=player_ids).update(name=DELETED_NAME, note="")
    Report.objects.filter(reporter__in=player_ids).update(reporter=None, note="")


def prune_reports(before: int) -> None:
    Report.objects.filter(closed_at__lt=before).delete()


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
