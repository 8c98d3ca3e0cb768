from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "games.clubs"

    def ready(self) -> None:
        from games.clubs import access, lookup, upkeep
        from games.races import hooks
        from games.standings.hooks import club_members

        hooks.on_amend.append(upkeep.follow_amendment)
        hooks.sight_refusals.append(access.run_refusal)
        hooks.on_prune.append(upkeep.prune)
        club_members.append(lookup.member_ids)
