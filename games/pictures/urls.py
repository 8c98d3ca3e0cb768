from django.urls import path

from games.pictures import views

urlpatterns = [
    path("r/<str:code>/picture.png", views.race, name="race-picture"),
    path("replays/<str:code>/picture.png", views.race, {"replay": True}, name="replay-picture"),
    path("c/<str:code>/picture.png", views.challenge, name="challenge-picture"),
    path("players/<int:player_id>/picture.png", views.profile, name="profile-picture"),
    path("e/<str:code>/picture.png", views.event, name="event-picture"),
]
