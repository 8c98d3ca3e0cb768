from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class RacesConfig(AppConfig):
    name = "games.races"

    def ready(self) -> None:
        from games.races.live import logouts

        post_delete.connect(logouts.session_deleted, "sessions.Session")
        post_delete.connect(logouts.token_deleted, "players.Token")
        post_save.connect(logouts.user_saved, "auth.User")
