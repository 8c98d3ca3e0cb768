"""What a player has to do with clubs and events."""

from datetime import date
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from games.clock import now_ms
from games.clubs import access
from games.clubs.models import UNFINISHED, Club, Entrant, Event, Format
from games.common.prepared import prepared
from games.players.models import Player
from games.races.models import Status


class Trophy(NamedTuple):
    place: int
    at: int
    name: str | None  # None if the viewer may not see its club
    club: Club | None
    event: Event | None  # None for a season
    season_id: int | None

    @property
    def season_day(self) -> date | None:
        """A season's last day, on its club's clocks."""
        return self.club.day_of(self.at - 1) if self.club and self.season_id else None


def events_ahead(player: Player) -> QuerySet[Event]:
    """Those to come or under way that the player has entered or organises, or that their clubs hold."""
    entered = Entrant.objects.filter(Entrant.IS_IN, player=player).values("event")
    theirs = Q(pk__in=entered) | Q(club=None, organiser=player) | Q(club__in=access.clubs_of(player))
    return coming(Event.objects.filter(theirs), player)


def coming(events: QuerySet[Event], viewer: Player | None, *, called_off: bool = False) -> QuerySet[Event]:
    """Of these events, those to come or under way, the soonest first. Each is annotated with the viewer's `entered`."""
    entry = Entrant.objects.filter(Entrant.IS_IN, player=viewer, event=OuterRef("pk"))
    would_be_coming = Q(status=Event.Status.CANCELLED, starts_at__gt=now_ms()) if called_off else Q()
    unfinished = events.filter(Q(due_at__isnull=False) | would_be_coming).annotate(entered=Exists(entry))
    return unfinished.select_related("club").order_by("starts_at", "pk")


def windows_to_play(player: Player) -> QuerySet[Event]:
    """The open windows that the player has entered, and in which they have a deal left."""
    entries = Entrant.objects.filter(Entrant.IS_IN, player=player)
    played = Count("runs", filter=Q(runs__race__status=Status.FINISHED))
    unfinished = entries.annotate(played=played).filter(played__lt=F("event__deals")).values("event")
    return Event.objects.filter(pk__in=unfinished, format=Format.WINDOW, status=Event.Status.RUNNING).order_by(
        "ends_at"
    )


@prepared
def events_that_may_call(player_id: int) -> QuerySet[Entrant, str]:
    """The codes of the player's next live events. Every page asks, so that it can call them to a start."""
    entries = Entrant.objects.filter(Entrant.IS_IN, player=player_id, out_after=None)
    open_windows = Q(event__format=Format.WINDOW, event__status=Event.Status.RUNNING)
    unfinished = entries.filter(~open_windows, event__status__in=UNFINISHED).order_by("event__due_at")
    return unfinished.values_list("event__code", flat=True)[:3]


def trophies(player_id: int, viewer: Player | None) -> list[Trophy]:
    """A player's trophies, the latest first. The name of a private club or event is shown only to those who belong."""
    person = Player(pk=player_id)
    medals = person.event_entries.filter(medal__isnull=False).select_related("event__club")
    places = person.season_places.filter(rank__range=(1, 3), player__banned=False).select_related("season__club")
    beat_someone = Exists(places.model.objects.filter(season=OuterRef("season"), rank__gt=OuterRef("rank")))
    found = [
        *(
            Trophy(each.medal or 0, each.event.starts_at, each.event.name, each.event.club, each.event, None)
            for each in medals
        ),
        *(
            Trophy(each.rank, each.season.ends_at, each.season.name, each.season.club, None, each.season_id)
            for each in places.filter(beat_someone)
        ),
    ]
    if not found:
        return []
    clubs = set(access.clubs_of(viewer))
    entered = set(viewer.event_entries.filter(event__club=None).values_list("event", flat=True)) if viewer else set()

    def shown(trophy: Trophy) -> bool:
        if trophy.club is None:
            return trophy.event is not None and trophy.event.pk in entered
        return access.is_open_to_all(trophy.club) or trophy.club in clubs

    return sorted((each if shown(each) else each._replace(name=None) for each in found), key=lambda each: -each.at)
