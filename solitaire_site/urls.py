from django.urls import include, path

from solitaire_site import health
from solitaire_site.api import api

urlpatterns = [
    path("api/v1/", api.urls),
    path("healthz", health.healthz, name="healthz"),
    path("metrics", health.metrics, name="metrics"),
    path("", include("games.pages.urls")),
    path("", include("games.replays.urls")),
    path("", include("games.standings.urls")),
    path("", include("games.pictures.urls")),
    path("", include("games.accounts.urls")),
]

handler400 = "solitaire_site.middleware.bad_request"
