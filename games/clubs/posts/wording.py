"""A post in a few lines, for a chat."""

from collections.abc import Callable, Mapping
from typing import Any

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.clubs.events.repeats import local_time
from games.clubs.models import Post
from games.common.durations import race_time
from games.rules import VARIANTS

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_PODIUM_ROWS = 5  # only the ranks that have a medal are listed, but ties can make more than three rows


def text_of(post: Post, escape: Callable[[str], str]) -> str:
    """Whatever a user wrote passes through `escape`."""
    data, zone = post.data, post.webhook.club.time_zone
    values = {"club": escape(data["club"]["name"]), "name": escape(data.get("name", ""))}
    if "game" in data:
        values["game"] = _(VARIANTS[data["game"]].name)
    if "starts_at" in data:
        values["start"] = f"{date_format(local_time(data['starts_at'], zone), 'DATETIME_FORMAT')} ({escape(zone)})"
    headline = {
        "test": _("This is a test. %(club)s will post its results here."),
        "day.finished": _("Yesterday’s %(game)s at %(club)s:"),
        "week.finished": _("The week’s %(game)s at %(club)s is decided:"),
        "season.finished": _("“%(name)s” is over at %(club)s:"),
        "event.scheduled": _("“%(name)s” is on: %(game)s, %(start)s."),
        "event.changed": _("“%(name)s” has changed: %(game)s, %(start)s."),
        "event.soon": _("“%(name)s” starts soon: %(game)s, %(start)s."),
        "event.finished": _("“%(name)s” is over:"),
        "event.cancelled": _("“%(name)s” of %(start)s is called off."),
    }[post.type]
    top = [
        row for row in data.get("standings", ()) if row["rank"] <= 3 and row["id"] in data.get("podium", [row["id"]])
    ]
    lines = [headline % values]
    lines += [f"{_MEDALS[row['rank']]} {escape(row['label'])} · {_figure(row)}" for row in top[:_PODIUM_ROWS]]
    if best := data.get("most_improved"):
        lines.append(
            _("%(label)s most beat their usual time, by %(percent)d%%.") % {**best, "label": escape(best["label"])}
        )
    lines.append(_("Play today’s: %(url)s") % data if post.type == "day.finished" else data["url"])
    return "\n".join(lines)


def _figure(row: Mapping[str, Any]) -> str:
    if "points" in row:
        points: int = row["points"]
        return ngettext("%d point", "%d points", points) % points
    return f"{row['progress'] or 0}%" if row["time_ms"] is None else race_time(row["time_ms"])
