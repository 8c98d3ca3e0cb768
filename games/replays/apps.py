from django.apps import AppConfig


class ReplaysConfig(AppConfig):
    name = "games.replays"

    def ready(self) -> None:
        from games.races import hooks
        from games.replays import post_mortems

        hooks.on_amend.append(post_mortems.forget_study)
