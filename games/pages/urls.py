from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.i18n import JavaScriptCatalog

from games.pages import deals, joining, races, site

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
    path("r/<str:code>/qr.svg", races.race_qr, name="race-qr"),
    path("c/<str:code>", races.challenge_page, name="challenge"),
    path("daily", deals.daily, name="daily"),
    path("practice", deals.practice, name="practice"),
    path("practice/<str:game>", deals.catalogue, name="catalogue"),
    path("manifest.webmanifest", site.manifest, name="manifest"),
    path("favicon.ico", site.favicon, name="favicon"),
    path("translations.js", cache_control(max_age=3600)(JavaScriptCatalog.as_view()), name="js-catalog"),
]
