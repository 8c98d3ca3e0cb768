from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.i18n import JavaScriptCatalog

from games.pages import afterword, clubs, daily, deals, events, joining, puzzles, races, site

urlpatterns = [
    path("", site.home, name="home"),
    path("rules", site.rules, name="rules-index"),
    path("rules/<str:game>", site.rules, name="rules"),
    path("new", races.new_race, name="new-race"),
    path("join", joining.join, name="join"),
    path("under-way", races.under_way),
    path("lobby", races.lobby, name="lobby"),
    path("r/<str:code>", races.race_page, name="race"),
    path("r/<str:code>/", races.race_page),
    path("r/<str:code>/latest", races.latest_race, name="latest-race"),
    path("r/<str:code>/afterword", afterword.afterword),
    path("r/<str:code>/qr.svg", races.race_qr, name="race-qr"),
    path("c/<str:code>", races.challenge_page, name="challenge"),
    path("daily", daily.daily, name="daily"),
    path("daily/<slug:game>", daily.calendar, name="calendar"),
    path("puzzles", puzzles.puzzles, name="puzzles-index"),
    path("puzzles/<str:game>", puzzles.puzzles, name="puzzles"),
    path("practice", deals.practice, name="practice"),
    path("practice/<str:game>", deals.catalogue, name="catalogue"),
    path("clubs", clubs.own_clubs, name="clubs"),
    path("clubs/<str:code>", clubs.club_page, name="club"),
    path("clubs/<str:code>/members", clubs.members_page, name="club-members"),
    path("clubs/<str:code>/settings", clubs.settings_page, name="club-settings"),
    path("clubs/<str:code>/table", clubs.season_page, name="club-table"),
    path("clubs/<str:code>/seasons/<int:season_id>", clubs.season_page, name="club-season"),
    path("clubs/<str:code>/events", clubs.past_events_page, name="club-events"),
    path("clubs/<str:code>/qr.svg", clubs.invite_qr, name="club-qr"),
    path("e/new", events.new_event, name="new-event"),
    path("e/<str:code>", events.event_page, name="event"),
    path("e/<str:code>/edit", events.edit_event, name="edit-event"),
    path("e/<str:code>/screen", events.big_screen, name="event-screen"),
    path("e/<str:code>/compare", events.compare, name="event-compare"),
    path("e/<str:code>/qr.svg", events.event_qr, name="event-qr"),
    path("manifest.webmanifest", site.manifest, name="manifest"),
    path("favicon.ico", site.favicon, name="favicon"),
    path("translations.js", cache_control(max_age=3600)(JavaScriptCatalog.as_view()), name="js-catalog"),
]
