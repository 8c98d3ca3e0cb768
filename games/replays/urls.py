from django.urls import path

from games.replays import pages

urlpatterns = [
    path("replays", pages.recent, name="replays"),
    path("replays/open", pages.file_viewer, name="open-replay"),
    path("replays/<str:code>", pages.viewer, name="replay"),
]
