"""Starting and finishing a club's weeks, and updating finished ones when their runs change."""

from collections.abc import Collection
from datetime import date, timedelta
from statistics import mean

from django.db.models import F, QuerySet

from games.clock import now_ms
from games.clubs import access
from games.clubs.events import scoring
from games.clubs.events.repeats import midnight_before
from games.clubs.locking import locked_club
from games.clubs.membership import seasons
from games.clubs.models import Club, Week, WeekPlace
from games.clubs.posts import news
from games.clubs.weeks.tables import monday_of, scores_in
from games.deals.days import closes_at
from games.races.models import UNFINISHED, Entry
from games.races.results.daily_runs import BEGUN_ON_ITS_DAY
from games.races.running.handicaps import par_of, wins_for_par

_WINS_READ = 300  # enough to reach back past any week


def set_game(club: Club, game: str) -> None:
    """The new game applies to the whole of the present week. The caller holds the club's lock."""
    club.daily_game, monday = game, monday_of(club.day_of(now_ms()))
    present = club.weeks.filter(closed=False, monday__gte=monday)
    if not game:
        present.delete()
    elif not present.update(game=game):
        _open(club, monday, starts_at=now_ms())


def finish_weeks() -> None:
    for week in Week.objects.filter(closed=False, due_at__lte=now_ms()).order_by("due_at"):
        attempts = _attempts(week)
        if attempts.filter(race__status__in=UNFINISHED).exists():
            continue  # Sunday's last run is still being played
        # Include players whose runs do not count just now, since a ban or a void can be lifted.
        places = _read_places(week, set(attempts.values_list("player", flat=True)))
        with locked_club(week.club_id) as club:
            if club.weeks.filter(pk=week.pk, closed=False, game=week.game).update(closed=True):
                week.closed = True
                _store(week, places)
                if club.daily_game:
                    following = week.monday + timedelta(7)
                    _open(club, following, starts_at=midnight_before(following, club.time_zone))
                news.week_finished(week)


def follow_players(player_ids: Collection[int]) -> None:
    """Update these players' rows in finished weeks. Call once the daily boards have been updated."""
    own = WeekPlace.objects.filter(player__in=player_ids, player__deleted=False).select_related("week")
    for stored in list(own):
        week = stored.week
        (place,) = _read_places(week, [stored.player_id])
        if place.scores != stored.scores:
            with locked_club(week.club_id):
                _store(week, [*week.places.exclude(player=place.player_id), place])
                seasons.follow(week)


def _open(club: Club, monday: date, starts_at: int) -> None:
    fields = {"game": club.daily_game, "starts_at": starts_at, "due_at": closes_at(monday + timedelta(6))}
    club.weeks.get_or_create(monday=monday, defaults=fields)


def _attempts(week: Week) -> QuerySet[Entry]:
    inside = week.club.memberships.filter(role__in=access.INSIDE).values("player")
    on_its_deals = Entry.objects.filter(race__deal__daily__game=week.game, race__deal__daily__day__in=week.days)
    return on_its_deals.filter(BEGUN_ON_ITS_DAY, player__in=inside)


def _read_places(week: Week, player_ids: Collection[int]) -> list[WeekPlace]:
    scores = scores_in(week, player_ids)
    return [
        WeekPlace(week=week, player_id=pk, scores=scores[pk], par_share=_par_share(week, pk, scores[pk].keys()))
        for pk in player_ids
    ]


def _par_share(week: Week, player_id: int, days: Collection[str]) -> float | None:
    """The mean of their winning times on these days, each as a share of the par that they had before it."""
    latest = wins_for_par(player_id, week.game).filter(race__created_at__lt=week.due_at)
    wins = list(latest.values_list("ended_ms", "race__deal__daily__day")[:_WINS_READ])
    times = [time_ms or 0 for time_ms, _day in wins]
    shares = [
        times[index] / par_of(times[index + 1 :], week.game)
        for index, (_time_ms, day) in enumerate(wins[:-1])  # before their first win they had no par
        if day and day.isoformat() in days
    ]
    return mean(shares) if shares else None


def _store(week: Week, places: list[WeekPlace]) -> None:
    rows = {row.player: row for row in scoring.week_table({each.player_id: each.scores for each in places})}
    placings = scoring.place({player: (row.rank,) for player, row in rows.items()})
    for place in places:
        _player, place.rank, place.points, place.days = rows.get(place.player_id, (0, 0, 0, 0))
        place.pk, place.season_points = None, 1 + placings[place.player_id].below if place.days else 0
    week.places.all().delete()
    WeekPlace.objects.bulk_create(places)
    Week.objects.filter(pk=week.pk).update(version=F("version") + 1)
