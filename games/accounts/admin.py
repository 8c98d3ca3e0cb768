"""The host's pages. Bans, voids and reviews are list actions, which Django does not wrap in one long transaction."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group, User
from django.db.models import CharField, Model, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from games.accounts.models import Announcement
from games.accounts.moderation import review_flags, set_banned, set_voided
from games.accounts.staff import FORMER_ADMIN, require_another_admin
from games.clock import day_of
from games.errors import Refused
from games.players.models import Player
from games.players.names import person_name
from games.players.services import rename_player
from games.races.models import Race
from games.standings.models import Flag

admin.site.site_header = admin.site.site_title = settings.SITE_NAME
admin.site.unregister([Group, User])


class Moderated(admin.ModelAdmin[Any]):
    """Rows that only play makes, and that other people's races need."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """Saving a whole row could undo what a live race has written since it was read."""

    def report(self, request: HttpRequest, rows: list[Any], what: str) -> None:
        for row in rows:
            self.log_change(request, row, what)
        self.message_user(request, _("Done. After a change to old races, ratings can take a few minutes to follow."))


@admin.register(Announcement)
class AnnouncementAdmin(admin.ModelAdmin[Announcement]):
    list_display = ["text", "until"]
    formfield_overrides = {CharField: {"widget": forms.Textarea({"rows": 3})}}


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


class RenameForm(forms.ModelForm[Player]):
    def clean_name(self) -> str:
        try:
            return person_name(self.cleaned_data["name"])
        except Refused as refusal:
            raise forms.ValidationError(refusal.message) from None


@admin.register(Player)
class PlayerAdmin(Moderated):
    form = RenameForm
    fields = ["name", "user", "banned", "profile"]
    readonly_fields = ["user", "banned", "profile"]
    list_display = ["name", "id", "user", "banned", "profile"]
    list_filter = ["banned"]
    list_select_related = ["user"]
    search_fields = ["name", "user__username", "=id"]
    actions = ["ban", "lift_ban"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return Player.objects.filter(kind=Player.Kind.HUMAN, deleted=False, merged_into=None)

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        rename_player(obj, obj.name)

    @admin.display(description=_("Profile"))
    def profile(self, player: Player) -> str:
        return format_html('<a href="/players/{}">{}</a>', player.pk, _("Open"))

    @admin.action(description=_("Ban the selected players"), permissions=["change"])
    def ban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        for player in players:
            set_banned(player, True)
        self.report(request, list(players), "Banned")

    @admin.action(description=_("Lift the ban on the selected players"), permissions=["change"])
    def lift_ban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        for player in players:
            set_banned(player, False)
        self.report(request, list(players), "Ban lifted")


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

    @admin.action(description=_("Clear: let the selected runs onto the boards"), permissions=["change"])
    def clear(self, request: HttpRequest, flags: QuerySet[Flag]) -> None:
        review_flags([flag.pk for flag in flags], Flag.Review.CLEARED)
        self.report(request, list(flags), "Cleared")

    @admin.action(description=_("Reject: keep the selected runs off the boards"), permissions=["change"])
    def reject(self, request: HttpRequest, flags: QuerySet[Flag]) -> None:
        review_flags([flag.pk for flag in flags], Flag.Review.REJECTED)
        self.report(request, list(flags), "Rejected")


def _replay_link(race: Race) -> str:
    return format_html('<a href="/replays/{}">{}</a>', race.code, _("Watch"))
