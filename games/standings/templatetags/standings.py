from datetime import UTC, date, datetime

from django import template

register = template.Library()


@register.filter
def day_of(moment: int) -> date:
    """The UTC day of a time since the epoch."""
    return datetime.fromtimestamp(moment // 1000, UTC).date()


@register.filter
def last_digits(time_ms: int) -> str:
    """What `race_time` leaves off, without which runs of different ranks could look equal."""
    return f"{time_ms % 100:02}"


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "±0"
