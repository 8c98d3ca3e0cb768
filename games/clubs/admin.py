from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from games.clubs import rounds
from games.clubs.locking import locked_event
from games.clubs.models import Club, Event


class _RenameOnly(admin.ModelAdmin):  # type: ignore[type-arg]  # for both models
    search_fields = ["name", "code"]
    fields = ["name"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Club | Event, form: object, change: bool) -> None:
        obj.save(update_fields=["name"])  # the rest may have changed since the form was read


@admin.register(Club)
class ClubAdmin(_RenameOnly):
    list_display = ["name", "code", "public"]


@admin.register(Event)
class EventAdmin(_RenameOnly):
    list_display = ["name", "code", "club", "organiser", "format", "status"]
    list_filter = ["status"]
    list_select_related = ["club", "organiser"]
    actions = ["call_off"]

    @admin.action(description="Call off, and stop repeating", permissions=["change"])
    def call_off(self, request: HttpRequest, events: QuerySet[Event]) -> None:
        for event_id in events.values_list("pk", flat=True):
            with locked_event(event_id) as event:
                if not event.is_over:
                    event.repeat = ""
                    rounds.call_off(event, Event.Reason.ORGANISER)
