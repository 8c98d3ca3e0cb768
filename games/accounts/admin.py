"""The host's pages. Bans, voids and reviews are list actions, which Django does not wrap in one long transaction."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group, User
from django.db.models import CharField, Count, Model, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from games.accounts.models import Announcement, Invitation, Report
from games.accounts.moderation.actions import review_flags, set_banned, set_voided
from games.accounts.moderation.rulings import take_back, take_name_away, uphold
from games.accounts.moderation.staff import FORMER_ADMIN, require_another_admin
from games.clock import day_of
from games.common.errors import Refused
from games.common.links import site_origin
from games.players.models import ForbiddenWord, Player
from games.players.names import person_name
from games.players.naming_admin import NameFilter, rename_form
from games.players.services import allow_name, rename_player
from games.races.models import Race
from games.standings.models import Finish, Flag

admin.site.site_header = admin.site.site_title = settings.SITE_NAME
admin.site.unregister([Group, User])


class Moderated(admin.ModelAdmin[Any]):
    """For rows that the admin may not add or delete, since play makes them and other people's races need them."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """Saves nothing: writing the whole row could undo what a live race has stored since it was read."""

    def report(self, request: HttpRequest, rows: list[Any], what: str) -> None:
        for row in rows:
            self.log_change(request, row, what)
        self.message_user(request, _("Done. After a change to old races, ratings can take a few minutes to follow."))


@admin.register(Announcement)
class AnnouncementAdmin(admin.ModelAdmin[Announcement]):
    list_display = ["text", "until"]
    formfield_overrides = {CharField: {"widget": forms.Textarea({"rows": 3})}}


@admin.register(ForbiddenWord)
class ForbiddenWordAdmin(admin.ModelAdmin[ForbiddenWord]):
    list_display = ["word", "anywhere"]
    search_fields = ["word"]


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin[Invitation]):
    fields = ["note", "places", "until"]
    search_fields = ["note", "=code"]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return settings.MEMBERS_ONLY and super().has_module_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return Invitation.objects.annotate(admitted=Count("admissions"))

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @admin.display(description=_("Link to send"))
        def link(invitation: Invitation) -> str:
            address = f"{site_origin(request)}{reverse('invitation')}?code={invitation.code}"
            return format_html('<span class="to-copy">{}</span>', address)

        return ["note", link, "places", "until", "came_in"]

    @admin.display(description=_("Came in"), ordering="admitted")
    def came_in(self, invitation: Any) -> str:
        players = reverse("admin:players_player_changelist", query={"admissions__invitation": invitation.pk})
        return format_html('<a href="{}">{}</a>', players, invitation.admitted)


@admin.register(Group)
class RoleAdmin(GroupAdmin):
    filter_horizontal = ()  # Django's two-pane picker is mislabelled for screen readers


class AccountForm(UserChangeForm[User]):
    def clean(self) -> dict[str, Any] | None:
        if not all(self.cleaned_data.get(right, True) for right in ("is_active", "is_staff", "is_superuser")):
            try:
                require_another_admin(self.instance)
            except Refused as refusal:
                raise forms.ValidationError(refusal.message) from None
        return super().clean()


@admin.register(User)
class AccountAdmin(UserAdmin[User]):
    form = AccountForm
    filter_horizontal = RoleAdmin.filter_horizontal
    readonly_fields = ["last_login", "date_joined"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).exclude(username=FORMER_ADMIN)

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False  # it would leave a guest that nobody can reach


@admin.register(Player)
class PlayerAdmin(Moderated):
    form = rename_form(person_name)
    fields = ["name", "user", "banned", "profile"]
    readonly_fields = ["user", "banned", "profile"]
    list_display = ["name", "id", "user", "joined", "last_seen", "games", "banned", "profile"]
    list_filter = ["banned", NameFilter]
    list_select_related = ["user"]
    search_fields = ["name", "user__username", "=id"]
    actions = ["ban", "lift_ban", "replace_name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        finishes = Finish.objects.filter(player=OuterRef("pk"))
        played = finishes.values("player").annotate(games=Count("*")).values("games")
        last_played = finishes.order_by("-finished_at").values("finished_at")[:1]
        return Player.objects.filter(kind=Player.Kind.HUMAN, deleted=False, merged_into=None).annotate(
            played=Coalesce(Subquery(played), 0), seen=Coalesce("seen_at", Subquery(last_played), "created_at")
        )

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        return lookup == "admissions__invitation" or super().lookup_allowed(lookup, value, request)

    @admin.display(description=_("Joined"), ordering="created_at")
    def joined(self, player: Player) -> str:
        return day_of(player.created_at).isoformat()

    @admin.display(description=_("Last seen"), ordering="seen")
    def last_seen(self, player: Any) -> str:
        return _moment(player.seen)

    @admin.display(description=_("Games"), ordering="played")
    def games(self, player: Any) -> int:
        return int(player.played)

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        allow_name(obj, obj.name)
        rename_player(obj, obj.name)

    @admin.display(description=_("Profile"))
    def profile(self, player: Player) -> str:
        return format_html('<a href="/players/{}">{}</a>', player.pk, _("Open"))

    @admin.action(description=_("Ban the selected players"), permissions=["change"])
    def ban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        for player in players:
            set_banned(player, True)
            player.reports.update(bans=False)  # so that dismissing a report no longer lifts the ban
        self.report(request, list(players), "Banned")

    @admin.action(description=_("Lift the ban on the selected players"), permissions=["change"])
    def lift_ban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        for player in players:
            set_banned(player, False)
            player.reports.update(bans=False)
        self.report(request, list(players), "Ban lifted")

    @admin.action(description=_("Give the selected players random names"), permissions=["change"])
    def replace_name(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        for player in players:
            take_name_away(player, player.name)
        self.report(request, list(players), "Renamed")


@admin.register(Race)
class RaceAdmin(Moderated):
    """Shows no deal numbers, so that the host can play too."""

    list_display = fields = readonly_fields = ("code", "game", "kind", "status", "players", "day", "voided", "replay")
    list_filter = ["voided", "status", "kind"]
    search_fields = ["=code", "entries__player__name"]
    actions = ["void", "restore"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Race]:
        return Race.objects.prefetch_related("entries__player")

    @admin.display(description=_("Players"))
    def players(self, race: Race) -> str:
        return ", ".join(entry.player.name for entry in race.entries.all())

    @admin.display(description=_("Day"))
    def day(self, race: Race) -> str:
        return day_of(race.created_at).isoformat()

    @admin.display(description=_("Replay"))
    def replay(self, race: Race) -> str:
        return _replay_link(race) if race.finished_at else ""

    @admin.action(description=_("Void the selected races"), permissions=["change"])
    def void(self, request: HttpRequest, races: QuerySet[Race]) -> None:
        set_voided([race.pk for race in races], True)
        self.report(request, list(races), "Voided")

    @admin.action(description=_("Count the selected races again"), permissions=["change"])
    def restore(self, request: HttpRequest, races: QuerySet[Race]) -> None:
        set_voided([race.pk for race in races], False)
        self.report(request, list(races), "Restored")


@admin.register(Flag)
class FlagAdmin(Moderated):
    list_display = fields = readonly_fields = ("player", "game", "seconds", "mean_ms", "median_ms", "review", "replay")
    list_filter = ["review", "entry__finish__ranked"]
    list_select_related = ["entry__player", "entry__race"]
    search_fields = ["entry__player__name", "=entry__race__code"]
    actions = ["clear", "reject"]

    @admin.display(description=_("Player"))
    def player(self, flag: Flag) -> str:
        return flag.entry.player.name

    @admin.display(description=_("Game"))
    def game(self, flag: Flag) -> str:
        return flag.entry.race.game

    @admin.display(description=_("Seconds"))
    def seconds(self, flag: Flag) -> float:
        return (flag.entry.ended_ms or 0) / 1000

    @admin.display(description=_("Replay"))
    def replay(self, flag: Flag) -> str:
        return _replay_link(flag.entry.race)

    @admin.action(description=_("Clear: let the selected tries onto the leaderboards"), permissions=["change"])
    def clear(self, request: HttpRequest, flags: QuerySet[Flag]) -> None:
        review_flags([flag.pk for flag in flags], Flag.Review.CLEARED)
        self.report(request, list(flags), "Cleared")

    @admin.action(description=_("Reject: keep the selected tries off the leaderboards"), permissions=["change"])
    def reject(self, request: HttpRequest, flags: QuerySet[Flag]) -> None:
        review_flags([flag.pk for flag in flags], Flag.Review.REJECTED)
        self.report(request, list(flags), "Rejected")


class StatusFilter(admin.SimpleListFilter):
    """Shows the open reports by default, since the list is a queue of work."""

    title, parameter_name = _("status"), "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return list(Report.Status.choices)

    def value(self) -> str:
        return super().value() or Report.Status.OPEN

    def choices(self, changelist: Any) -> Any:
        return list(super().choices(changelist))[1:]  # without "All"

    def queryset(self, request: HttpRequest, queryset: QuerySet[Report]) -> QuerySet[Report]:
        return queryset.filter(status=self.value())


@admin.register(Report)
class ReportAdmin(Moderated):
    list_display = fields = readonly_fields = ("made", "about", "name", "reported", "note", "reported_by", "status")
    list_filter = [StatusFilter]
    list_select_related = ["player", "reporter", "entry__race"]
    search_fields = ["name", "player__name", "reporter__name"]
    ordering = ["pk"]
    actions = ["uphold", "uphold_and_ban", "dismiss", "reopen"]

    @admin.display(description=_("Made"), ordering="created_at")
    def made(self, report: Report) -> str:
        return _moment(report.created_at)

    @admin.display(description=_("About"))
    def about(self, report: Report) -> str:
        if report.entry is None:
            return str(_("The name"))
        replay = reverse("replay", args=[report.entry.race.code], query={"player": report.entry.player_id})
        return format_html('<a href="{}">{}</a>', replay, _("A try"))

    @admin.display(description=_("Player now"), ordering="player")
    def reported(self, report: Report) -> str:
        return _player_link(report.player)

    @admin.display(description=_("Reported by"), ordering="reporter")
    def reported_by(self, report: Report) -> str:
        return _player_link(report.reporter) if report.reporter else str(_("A visitor"))

    def has_ban_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(["accounts.change_report", "players.change_player"])

    @admin.action(
        description=_("Uphold: replace the name, or keep the try off the leaderboards"), permissions=["change"]
    )
    def uphold(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        uphold(chosen := list(reports))
        self.report(request, chosen, "Upheld")

    @admin.action(description=_("Uphold, and ban the player"), permissions=["ban"])
    def uphold_and_ban(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        uphold(chosen := list(reports), ban=True)
        self.report(request, chosen, "Upheld, and banned")

    @admin.action(description=_("Dismiss, and undo any ruling"), permissions=["change"])
    def dismiss(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        self._take_back(request, list(reports), Report.Status.DISMISSED, "Dismissed")

    @admin.action(description=_("Open again, and undo any ruling"), permissions=["change"])
    def reopen(self, request: HttpRequest, reports: QuerySet[Report]) -> None:
        self._take_back(request, list(reports), Report.Status.OPEN, "Reopened")

    def _take_back(self, request: HttpRequest, reports: list[Report], status: Report.Status, what: str) -> None:
        if not self.has_ban_permission(request) and any(each.of_the_same().filter(bans=True) for each in reports):
            self.message_user(request, _("Nothing was changed: that would lift a ban, which you may not do."), "error")
            return
        take_back(reports, status)
        self.report(request, reports, what)
        for player in Player.objects.filter(pk__in=[each.player_id for each in reports], banned=True):
            notice = _("%(name)s is still banned, for another reason. You can lift that under Players.")
            self.message_user(request, notice % {"name": player.name}, "warning")


def _moment(ms: int) -> str:
    return f"{datetime.fromtimestamp(ms / 1000, UTC):%Y-%m-%d %H:%M}"


def _player_link(player: Player) -> str:
    if player.deleted:
        return player.name
    return format_html('<a href="{}">{}</a>', reverse("admin:players_player_change", args=[player.pk]), player.name)


def _replay_link(race: Race) -> str:
    return format_html('<a href="/replays/{}">{}</a>', race.code, _("Watch"))
