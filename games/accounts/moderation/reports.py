"""Players' reports of a name or a run."""

from django.utils.translation import gettext as _

from games.accounts.login.throttling import REPORTS
from games.accounts.models import Report
from games.common.errors import Refused
from games.players.models import Player
from games.players.names import DELETED_NAME, visible
from games.races.models import Entry, Race, Status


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
