from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class NoticesConfig(AppConfig):
    name = "games.notices"

    def ready(self) -> None:
        from games.notices.push import subscriptions

        user_logged_out.connect(subscriptions.end_with_login)
