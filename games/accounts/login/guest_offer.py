"""After a login: asking whether the browser's guest should join the account, and saying what that would cost."""

from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.accounts.login.merging import games_rated_for, runs_no_longer_first
from games.players.models import Player
from games.players.references import references_to_players
from games.rules import VARIANTS
from games.standings.models import Finish


class Daily(NamedTuple):
    game: str
    day: date
    won: bool


class Offer(NamedTuple):
    played: int
    ratings_kept: list[str]  # the names of games
    ratings_dropped: list[str]
    dailies: list[Daily]  # attempts that would stop counting, as the other player had met the deal earlier
    wins: int  # how many of the fastest wins would stop counting, for the same reason
    shared_races: int
    shared_events: int
    tokens: int

    @property
    def has_losses(self) -> bool:
        return any([self.ratings_dropped, self.dailies, self.wins, self.shared_races, self.shared_events, self.tokens])


def may_add(guest: Player, owner: Player) -> bool:
    return not (guest.banned or owner.banned)


def has_history(guest: Player) -> bool:
    return any(field.model._base_manager.filter(**{field.name: guest}).exists() for field in references_to_players())


def offer_of(guest: Player, owner: Player) -> Offer:
    guests_games, owners_games = games_rated_for(guest), games_rated_for(owner)
    later = Finish.objects.filter(entry__in=runs_no_longer_first(guest, owner))
    later |= Finish.objects.filter(entry__in=runs_no_longer_first(owner, guest))
    dailies = later.filter(day__isnull=False).order_by("-day").values_list("game", "day", "result")
    return Offer(
        played=guest.finishes.filter(by_ghost=False).count(),
        ratings_kept=_names(guests_games - owners_games),
        ratings_dropped=_names(guests_games & owners_games),
        dailies=[Daily(_(VARIANTS[game].name), day, result == "won") for game, day, result in dailies if day],
        wins=later.filter(day=None, ranked=True, result="won").count(),
        shared_races=guest.entries.filter(race__entries__player=owner).count(),
        shared_events=guest.event_entries.filter(event__entrants__player=owner).count(),
        tokens=guest.tokens.count(),
    )


def _names(games: set[str]) -> list[str]:
    return [_(variant.name) for key, variant in VARIANTS.items() if key in games]
