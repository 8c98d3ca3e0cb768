from django import template

from games.players.labels import label_names
from games.standings.history import Opponent

register = template.Library()


@register.filter
def last_digits(time_ms: int) -> str:
    """What `race_time` leaves off, without which runs of different ranks could look equal."""
    return f"{time_ms % 100:02}"


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "±0"


@register.filter
def labelled(opponents: list[Opponent]) -> list[tuple[Opponent, str]]:
    return list(zip(opponents, label_names((each.name, each.kind) for each in opponents), strict=True))
