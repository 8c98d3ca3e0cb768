from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "games.clubs"

    def ready(self) -> None:
        from games.clubs import access, upkeep
        from games.races import hooks

        hooks.on_amend.append(upkeep.follow_amendment)
        hooks.sight_refusals.append(access.run_refusal)
