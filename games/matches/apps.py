from django.apps import AppConfig


class MatchesConfig(AppConfig):
    name = "games.matches"

    def ready(self) -> None:
        from games.matches import duels, telling, upkeep
        from games.notices import services as notices
        from games.races import hooks

        hooks.before_deal.append(duels.before_deal)
        hooks.before_finish.append(duels.before_finish)
        hooks.on_finish.append(telling.tell_of_finish)
        hooks.on_prune.extend([upkeep.prune, notices.prune])
