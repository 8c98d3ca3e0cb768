from django.apps import AppConfig


class StandingsConfig(AppConfig):
    name = "games.standings"

    def ready(self) -> None:
        from games.races import hooks
        from games.standings import filing

        hooks.on_finish.append(filing.file_race)
        hooks.on_amend.append(filing.amend_race)
