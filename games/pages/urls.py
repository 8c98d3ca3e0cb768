from collections.abc import Callable
from functools import cache

from django.http import HttpResponseBase
from django.urls import URLPattern, include, path
from django.views.decorators.http import require_safe

from games.pages import (
    afterword,
    clubs,
    daily,
    deals,
    events,
    files,
    insights,
    joining,
    matches,
    notices,
    pictures,
    places,
    puzzles,
    races,
    replays,
    site,
    standings,
)

View = Callable[..., HttpResponseBase]
# A view with two routes stays one view, by which `serving/paths.py` knows that the other would be a 404 too.
_read_only: Callable[[View], View] = cache(require_safe)


def page(route: str, view: View, name: str | None = None, **arguments: object) -> URLPattern:
    """A page only reads, so it answers only GET and HEAD."""
    return path(route, _read_only(view), arguments, name)


urlpatterns = [
    page("", places.play, name="home"),
    page("friends", places.friends, name="friends"),
    page("progress", places.progress, name="progress"),
    page("rules", site.rules, name="rules-index"),
    page("rules/<str:game>", site.rules, name="rules"),
    page("privacy", site.privacy, name="privacy"),
    page("new", races.new_race, name="new-race"),
    page("join", joining.join, name="join"),
    page("under-way", races.under_way),
    page("lobby", races.lobby, name="lobby"),
    page("r/<str:code>", races.race_page, name="race"),
    page("r/<str:code>/", races.race_page),
    page("r/<str:code>/latest", races.latest_race, name="latest-race"),
    page("r/<str:code>/afterword", afterword.afterword),
    page("r/<str:code>/qr.svg", races.race_qr, name="race-qr"),
    page("c/<str:code>", races.challenge_page, name="challenge"),
    page("m/<str:code>", matches.match_page, name="match"),
    page("matches", matches.own_matches, name="matches"),
    page("notices", notices.notices_page, name="notices"),
    page("device", notices.device_page, name="device"),
    page("worker.js", files.service_worker, name="service-worker"),
    page("offline", files.offline, name="offline"),
    page("daily", daily.daily, name="daily"),
    page("daily/<slug:game>", daily.calendar, name="calendar"),
    page("players/<int:player_id>/insights/<str:game>", insights.insights, name="insights"),
    page("puzzles", puzzles.puzzles, name="puzzles-index"),
    page("puzzles/<str:game>", puzzles.puzzles, name="puzzles"),
    page("practice", deals.practice, name="practice"),
    page("practice/<str:game>", deals.catalogue, name="catalogue"),
    page("clubs", clubs.own_clubs, name="clubs"),
    page("clubs/<str:code>", clubs.club_page, name="club"),
    page("clubs/<str:code>/today", clubs.today_page, name="club-today"),
    page("clubs/<str:code>/week", clubs.week_page, name="club-week"),
    page("calendars/<str:key>.ics", clubs.calendar_feed, name="club-calendar"),
    page("clubs/<str:code>/members", clubs.members_page, name="club-members"),
    page("clubs/<str:code>/settings", clubs.settings_page, name="club-settings"),
    page("clubs/<str:code>/table", clubs.season_page, name="club-table"),
    page("clubs/<str:code>/seasons/<int:season_id>", clubs.season_page, name="club-season"),
    page("clubs/<str:code>/events", clubs.past_events_page, name="club-events"),
    page("clubs/<str:code>/qr.svg", clubs.invite_qr, name="club-qr"),
    page("e/new", events.new_event, name="new-event"),
    page("e/<str:code>", events.event_page, name="event"),
    page("e/<str:code>/edit", events.edit_event, name="edit-event"),
    page("e/<str:code>/screen", events.big_screen, name="event-screen"),
    page("e/<str:code>/compare", events.compare, name="event-compare"),
    page("e/<str:code>/qr.svg", events.event_qr, name="event-qr"),
    page("leaderboards", standings.leaderboard, name="leaderboards"),
    page("leaderboards/<str:game>", standings.leaderboard, name="leaderboard"),
    page("players/<int:player_id>", standings.profile, name="profile"),
    page("players/<int:player_id>/rivals", standings.rivals, name="rivals"),
    page("replays", replays.recent, name="replays"),
    page("replays/open", replays.file_viewer, name="open-replay"),
    page("replays/<str:code>", replays.viewer, name="replay"),
    page("r/<str:code>/picture.png", pictures.race, name="race-picture"),
    page("replays/<str:code>/picture.png", pictures.race, name="replay-picture", replay=True),
    page("c/<str:code>/picture.png", pictures.challenge, name="challenge-picture"),
    page("players/<int:player_id>/picture.png", pictures.profile, name="profile-picture"),
    page("e/<str:code>/picture.png", pictures.event, name="event-picture"),
    page("manifest.webmanifest", site.manifest, name="manifest"),
    page("favicon.ico", site.favicon, name="favicon"),
    page("translations.js", files.translations, name="js-catalog"),
    path("", include("games.pages.accounts.urls")),  # these take forms
]
