from django.urls import path

from games.standings import pages

urlpatterns = [
    path("leaderboards", pages.leaderboard, name="leaderboards"),
    path("leaderboards/<str:game>", pages.leaderboard, name="leaderboard"),
    path("players/<int:player_id>", pages.profile, name="profile"),
    path("players/<int:player_id>/rivals", pages.rivals, name="rivals"),
]
