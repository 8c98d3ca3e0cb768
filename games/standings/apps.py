from django.apps import AppConfig


class StandingsConfig(AppConfig):
    name = "games.standings"

    def ready(self) -> None:
        from games.races import hooks
        from games.standings import filing, queries

        hooks.on_finish.append(filing.file_race)
        hooks.on_amend.append(filing.amend_race)
        hooks.rating_changes.append(queries.rating_changes)
