from django.apps import AppConfig


class PuzzlesConfig(AppConfig):
    name = "games.puzzles"

    def ready(self) -> None:
        from games.puzzles.setting import prune_attempts
        from games.races import hooks

        hooks.on_prune.append(prune_attempts)
