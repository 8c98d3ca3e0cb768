from django.urls import include, path

from solitaire_site.api import api

urlpatterns = [
    path("api/v1/", api.urls),
    path("", include("games.pages.urls")),
]
