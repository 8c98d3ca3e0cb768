from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "games.accounts"

    def ready(self) -> None:
        from games.accounts.moderation.reports import prune_reports
        from games.races import hooks

        hooks.on_prune.append(prune_reports)
