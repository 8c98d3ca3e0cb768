"""A club's seasons and their tables."""

from collections import defaultdict
from datetime import timedelta
from functools import lru_cache

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.clubs import access, limits
from games.clubs.events import scoring
from games.clubs.events.repeats import midnight_before
from games.clubs.events.scoring import SeasonRow, SeasonTotal
from games.clubs.locking import locked_club
from games.clubs.membership.naming import RankedPlayer, labels_in
from games.clubs.models import UNFINISHED, Club, Entrant, Event, Season, SeasonPlace, Week, WeekPlace
from games.clubs.posts import news
from games.clubs.terms import SeasonChanges
from games.common.errors import Refused
from games.players.models import Player

_FOR_EVER = 2**62
Versions = tuple[tuple[int, int], ...]  # ids, each with its version


class SeasonStanding(RankedPlayer):
    points: int
    events: int


def save_season(club_id: int, organiser: Player, changes: SeasonChanges, season_id: int | None = None) -> Season:
    with locked_club(club_id) as club:
        access.require_organiser(club, organiser)
        season = Season(club=club) if season_id is None else _find_changeable(club, season_id)
        if season_id is None and club.seasons.count() >= limits.SEASONS:
            raise Refused(
                "too_many_seasons", _("A club can have at most %(count)d seasons.") % {"count": limits.SEASONS}
            )
        _apply(season, changes)
        if season.ends_at <= season.starts_at:
            raise Refused("invalid", _("A season needs an end that is after its start."), 422)
        others = club.seasons.exclude(pk=season_id or 0)
        if other := others.filter(starts_at__lt=season.ends_at, ends_at__gt=season.starts_at).first():
            raise Refused("overlap", _("Those dates overlap “%(name)s”.") % {"name": other.name})
        if season.ends_at <= now_ms() and not changes.close and _present_table(season):
            message = _("That end has passed, so the season would close for good, and its trophies would be given.")
            raise Refused("would_close", message)
        season.closed = False
        season.save()
        season.places.all().delete()
    return season


def _apply(season: Season, changes: SeasonChanges) -> None:
    for name, value in changes.model_dump(exclude={"first_day", "last_day", "close"}, exclude_unset=True).items():
        setattr(season, name, limits.title(value) if name == "name" else value)
    if changes.first_day:
        season.starts_at = midnight_before(changes.first_day, season.club.time_zone)
    if changes.last_day:
        season.ends_at = midnight_before(changes.last_day + timedelta(1), season.club.time_zone)


def delete_season(club_id: int, organiser: Player, season_id: int) -> None:
    with locked_club(club_id) as club:
        access.require_organiser(club, organiser)
        _find_changeable(club, season_id).delete()


def find_season(club: Club, season_id: int) -> Season:
    if season := club.seasons.filter(pk=season_id).first():
        return season
    raise Refused("not_found", _("This club has no such season."), 404)


def changeable(club: Club) -> QuerySet[Season]:
    """The seasons that can be changed: open ones, and those that closed with nobody in them, perhaps by mistake."""
    played = SeasonPlace.objects.filter(season=OuterRef("pk"), events__gt=0)
    return club.seasons.filter(Q(closed=False) | ~Exists(played))


def present_season(club: Club) -> Season:
    """The season that is on. If none is, an unsaved one that began when the last ended."""
    begun = club.seasons.filter(starts_at__lte=now_ms())
    if season := begun.filter(closed=False).order_by("-starts_at").first():
        return season
    return Season(club=club, starts_at=begun.aggregate(end=Max("ends_at"))["end"] or 0, ends_at=_FOR_EVER)


def standings(season: Season) -> list[SeasonStanding]:
    if season.closed:
        places = season.places.filter(events__gt=0, player__banned=False).order_by("rank", "player_id")
        rows = [SeasonRow(*values) for values in places.values_list("player_id", "rank", "points", "events")]
    else:
        rows = _present_table(season)
    names = dict(Player.objects.filter(pk__in=[row.player for row in rows]).values_list("pk", "name"))
    label = labels_in(season.club_id, names)
    return [
        SeasonStanding(rank=rank, id=pk, name=names[pk], label=label[pk], points=points, events=events)
        for pk, rank, points, events in rows
    ]


def podium(season: Season) -> list[SeasonStanding]:
    return [row for row in standings(season) if row["rank"] <= 3][:6]


def _ready_to_close(now: int) -> list[int]:
    """The seasons that have ended and whose events and weeks are all over."""
    within = {"club": OuterRef("club"), "starts_at__gte": OuterRef("starts_at"), "starts_at__lt": OuterRef("ends_at")}
    unfinished = Event.objects.filter(status__in=UNFINISHED, **within)
    open_weeks = Week.objects.filter(closed=False, **within)
    ended = Season.objects.filter(closed=False, ends_at__lte=now)
    return list(ended.filter(~Exists(unfinished), ~Exists(open_weeks)).values_list("pk", flat=True))


def close_ended() -> None:
    for season_id in _ready_to_close(now_ms()):
        with transaction.atomic():
            if Season.objects.filter(pk=season_id, closed=False, ends_at__lte=now_ms()).update(closed=True):
                season = Season.objects.get(pk=season_id)
                inside = season.club.memberships.filter(role__in=access.INSIDE)
                _store(season, list(inside.values_list("player", flat=True)))
                news.season_finished(season, standings(season))


def follow(event: Event | Week) -> None:
    """Recompute the closed season that holds this event or week. It keeps the members that it had at its close."""
    closed = Season.objects.filter(club=event.club_id or 0, closed=True).select_for_update(no_key=True)
    for season in closed.filter(starts_at__lte=event.starts_at, ends_at__gt=event.starts_at):
        _store(season, list(season.places.values_list("player", flat=True)))


def _find_changeable(club: Club, season_id: int) -> Season:
    season = find_season(club, season_id)
    if not changeable(club).filter(pk=season_id).exists():
        raise Refused("closed", _("This season has ended, and its standings stay as they are."))
    return season


def _store(season: Season, player_ids: list[int]) -> None:
    """Store a closed season's table. Members with no event get an empty row, in case a run of theirs is restored."""
    rows = _table(_sum_up(*_parts(season), season.best_of), set(player_ids))
    rows += [SeasonRow(pk, 0, 0, 0) for pk in set(player_ids) - {row.player for row in rows}]
    season.places.all().delete()
    SeasonPlace.objects.bulk_create(
        SeasonPlace(season=season, player_id=pk, rank=rank, points=points, events=events)
        for pk, rank, points, events in rows
    )


def _present_table(season: Season) -> list[SeasonRow]:
    totals = _remembered_totals(season.club.code, *_parts(season), season.best_of)
    return _table(totals, set(access.members(season.club_id).values_list("player", flat=True)))


def _parts(season: Season) -> tuple[Versions, Versions]:
    """The ids and versions of the season's finished events, and of its closed weeks."""
    within = Q(club=season.club_id, starts_at__gte=season.starts_at, starts_at__lt=season.ends_at)
    events = Event.objects.filter(within, status=Event.Status.FINISHED).order_by("pk")
    weeks = Week.objects.filter(within, closed=True).order_by("pk")
    return tuple(events.values_list("pk", "version")), tuple(weeks.values_list("pk", "version"))


@lru_cache(maxsize=64)
def _remembered_totals(_club: str, events: Versions, weeks: Versions, best_of: int | None) -> dict[int, SeasonTotal]:
    """Safe to cache, since any change to an event or a week raises its version."""
    return _sum_up(events, weeks, best_of)


def _sum_up(events: Versions, weeks: Versions, best_of: int | None) -> dict[int, SeasonTotal]:
    points = defaultdict(list)
    entrants = Entrant.objects.filter(event__in=[pk for pk, _version in events])
    places = WeekPlace.objects.filter(week__in=[pk for pk, _version in weeks])
    for rows in (entrants, places):
        for player_id, earned in rows.filter(season_points__gt=0).values_list("player_id", "season_points"):
            points[player_id].append(earned)
    return {player: scoring.season_total(earned, best_of) for player, earned in points.items()}


def _table(totals: dict[int, SeasonTotal], among: set[int]) -> list[SeasonRow]:
    return scoring.season_table({player: total for player, total in totals.items() if player in among})
