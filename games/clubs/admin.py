from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.clubs import limits
from games.clubs.events import organising
from games.clubs.locking import locked_club, locked_event
from games.clubs.models import Club, Event, Season
from games.players.naming_admin import NameFilter, rename_form


class _RenameOnly(admin.ModelAdmin[Any]):
    """Each saves the name alone, since the rest may have changed since the form was read."""

    form = rename_form(limits.title)
    fields = ["name"]
    search_fields = ["name", "code"]
    list_filter = [NameFilter]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(Club)
class ClubAdmin(_RenameOnly):
    list_display = ["name", "code", "public"]

    def save_model(self, request: HttpRequest, obj: Club, form: object, change: bool) -> None:
        with locked_club(obj.pk):
            obj.save(update_fields=["name"])


@admin.register(Season)
class SeasonAdmin(_RenameOnly):
    list_display = ["name", "club", "closed"]
    search_fields = ["name", "club__name"]

    def save_model(self, request: HttpRequest, obj: Season, form: object, change: bool) -> None:
        with locked_club(obj.club_id):
            obj.save(update_fields=["name"])


@admin.register(Event)
class EventAdmin(_RenameOnly):
    list_display = ["name", "code", "club", "organiser", "format", "status"]
    list_filter = ["status", NameFilter]
    list_select_related = ["club", "organiser"]
    actions = ["call_off"]

    def save_model(self, request: HttpRequest, obj: Event, form: object, change: bool) -> None:
        with locked_event(obj.pk) as event:
            event.name = obj.name

    @admin.action(description=_("Call off, and stop repeating"), permissions=["change"])
    def call_off(self, request: HttpRequest, events: QuerySet[Event]) -> None:
        for event in events:
            organising.call_off_series(event.pk)
            self.log_change(request, event, "Called off")
        self.message_user(request, _("Done. An event that was already over stays as it was."))
