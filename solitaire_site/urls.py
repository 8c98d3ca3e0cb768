from django.urls import include, path

from solitaire_site.api import api
from solitaire_site.serving import health

urlpatterns = [
    path("api/v1/", api.urls),
    path("healthz", health.healthz, name="healthz"),
    path("metrics", health.metrics, name="metrics"),
    path("", include("games.pages.urls")),
]

handler400 = "solitaire_site.serving.middleware.bad_request"
