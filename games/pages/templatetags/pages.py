from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache

from django import template
from django.http import HttpRequest, QueryDict
from django.templatetags.static import static
from django.utils.formats import number_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext, ngettext

from games.common.durations import race_time, whole_time
from games.common.links import site_origin
from games.lobby.queries import ticking_race
from games.pages.files import edition, modules_of
from games.pictures.thumbnail import thumbnail_of
from games.races.options import usual_limit_s
from games.rules import VARIANTS, Family, Variant

_PLACES = {
    **dict.fromkeys(("", "daily", "practice", "puzzles", "rules"), "play"),
    **dict.fromkeys(("friends", "new", "join", "lobby", "matches", "m", "c", "clubs", "e", "notices"), "friends"),
    **dict.fromkeys(("progress", "players", "leaderboards", "replays"), "progress"),
}

register = template.Library()
register.simple_tag(edition)
register.simple_tag(ticking_race)
register.filter(thumbnail_of)
register.filter(usual_limit_s)
register.filter(race_time)
register.filter(whole_time)


@register.simple_tag
def absolute(request: HttpRequest, path: str) -> str:
    return site_origin(request) + path


@register.simple_tag
def absolute_static(request: HttpRequest, path: str) -> str:
    return site_origin(request) + static(path)


@register.simple_tag
@cache
def preload(path: str, beyond: str = "js/site.js") -> SafeString:
    """Fetch a script's imports at once, rather than one round trip per level. Those of `beyond` are left out."""
    wanted = [module for module in modules_of(path) if not beyond or module not in modules_of(beyond)]
    return format_html_join("", '<link rel="modulepreload" href="{}">', ((static(module),) for module in wanted))


@register.simple_tag
@cache
def script(path: str) -> SafeString:
    return format_html('{}<script type="module" src="{}"></script>', preload(path), static(path))


@register.simple_tag
def place_of(request: HttpRequest | str) -> str:
    """Which of the three places a page belongs to. An error page has no request, and so no place."""
    return _PLACES.get(request.path.split("/")[1], "") if isinstance(request, HttpRequest) else ""


@register.simple_tag
def families() -> list[tuple[Family, list[Variant]]]:
    """The games by family, in the order of the registry."""
    grouped = defaultdict(list)
    for variant in VARIANTS.values():
        grouped[variant.family].append(variant)
    return list(grouped.items())


@register.filter
def game_name(key: str) -> str:
    return gettext(VARIANTS[key].name)


@register.filter
def in_seconds(ms: float) -> str:
    return gettext("%(seconds)s s") % {"seconds": number_format(round(ms / 1000, 1), 1)}


@register.filter
def is_recent(moment: datetime) -> bool:
    """Too recent for `timesince`, which would say "0 minutes"."""
    return datetime.now(UTC) - moment < timedelta(minutes=1)


@register.filter
def duration(seconds: int) -> str:
    if seconds % 60:
        return ngettext("%d second", "%d seconds", seconds) % seconds
    return ngettext("%d minute", "%d minutes", seconds // 60) % (seconds // 60)


@register.filter
def suited_to(query: str, game: Variant) -> str:
    """A query string without the filters that this game does not have."""
    asked = QueryDict(query.removeprefix("?"), mutable=True)
    if game.autoplay_lead < 0:
        asked.pop("autoplay", None)
    if asked.get("difficulty") not in game.bands:
        asked.pop("difficulty", None)
    return f"?{asked.urlencode()}" if asked else ""
