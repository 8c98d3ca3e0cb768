"""What each kind of link's picture says. A picture is for anyone, so it has only what a stranger may see.

A name that the font cannot draw is left to the link's title.
"""

from functools import lru_cache

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.clubs import access
from games.clubs.events.tables import EventField
from games.clubs.events.wording import game_and_format, zoned_start
from games.clubs.models import Event
from games.common.durations import race_time
from games.deals.days import number_of
from games.pictures.lettering import can_draw
from games.pictures.poster import MOST_ROWS, Poster, Row
from games.players.labels import labels
from games.races.models import Challenge, Entry, Race, Status
from games.races.storage.log import read_log
from games.races.visibility import secrecy
from games.rules import VARIANTS, progress
from games.standings.profiles import Profile

_CURVE_POINTS = 40


def of_race(race: Race, *, replay: bool = False) -> Poster:
    seated = list(race.entries.select_related("player").order_by("pk"))
    called = labels([entry.player for entry in seated])
    if race.status != Status.FINISHED:
        headings: dict[str, str] = {Status.WAITING: _("Take a seat"), Status.CANCELLED: _("This room has closed")}
        vacant = race.seats - len(seated) if race.status == Status.WAITING else 0
        seats = (*(Row(_name(called[entry.player_id])) for entry in seated), *[Row(_("Open seat"))] * vacant)
        return _poster(_title(race), headings.get(race.status, _("A race is on")), seats, _("First home wins."))
    entries = sorted(seated, key=lambda entry: entry.place or 0)
    first = [entry for entry in entries if entry.place == 1]
    if len(first) == 1 and first[0].time_ms is not None:
        won = {"name": called[first[0].player_id], "time": _outcome(first[0])}
        heading = (_("%(name)s won in %(time)s") if can_draw(won["name"]) else _("Won in %(time)s")) % won
    else:
        heading = _("The result")
    with_curves = replay and not secrecy.access(race.deal, None).wins
    curves = {entry: _curve(race.code, entry.pk, entry.seq) for entry in entries[:MOST_ROWS] if with_curves}
    length_ms = max([1, *(curve[-1][0] for curve in curves.values() if curve)])
    rows = tuple(
        Row(
            _name(called[entry.player_id]),
            _outcome(entry),
            entry.progress,
            tuple((ms / length_ms, share) for ms, share in curves.get(entry, ())),
        )
        for entry in entries
    )
    return _poster(_title(race), heading, rows, _("Watch the replay") if replay else "")


def of_challenge(challenge: Challenge) -> Poster:
    run = challenge.entry
    name = run.player.name
    heading = _("Can you beat %(name)s?") % {"name": name} if can_draw(name) else _("Can you beat this?")
    rows = (Row(_name(name), _outcome(run), run.progress), Row(_("You"), "?", 0))
    return _poster(_title(run.race), heading, rows, _("Race their ghost on the same deal"))


def of_profile(profile: Profile) -> Poster:
    rows = []
    for each in sorted((each for each in profile.games if each.played), key=lambda each: -each.played)[:MOST_ROWS]:
        figures = _joined(
            each.rating and _("rated %(rating)d") % {"rating": each.rating},
            each.times and _("best %(time)s") % {"time": race_time(min(times.best_ms for times in each.times))},
        )
        played = ngettext("%(count)d deal", "%(count)d deals", each.played) % {"count": each.played}
        rows.append(Row(_(VARIANTS[each.game].name), figures or played))
    days = profile.daily_streak.current
    footer = _joined(
        profile.wins and ngettext("%(count)d race won", "%(count)d races won", profile.wins) % {"count": profile.wins},
        days and ngettext("%(days)d-day streak", "%(days)d-day streak", days) % {"days": days},
    )
    return _poster(
        _("Player"), profile.name if can_draw(profile.name) else _("Ratings and best times"), tuple(rows), footer
    )


def of_event(event: Event) -> Poster:
    """It names people only if a stranger may see the event's table."""
    eyebrow, when = game_and_format(event), zoned_start(event)
    heading = event.name if can_draw(event.name) else _("An event")
    if event.status == Event.Status.CANCELLED:
        return _poster(eyebrow, heading, (Row(_("Cancelled")),), when)
    table = EventField(event).standings() if access.may_see(event.club, None) else []
    if not any(row["played"] for row in table):
        entered = (Row(_("Entered"), str(len(table))),) if table else ()
        return _poster(eyebrow, heading, (Row(when), *entered), _("The same deals for all"))
    rows = tuple(
        Row(
            f"{row['rank']}. {_name(row['label'])}",
            "" if event.is_knockout else ngettext("%d point", "%d points", row["points"]) % row["points"],
        )
        for row in table
    )
    return _poster(eyebrow, heading, rows, _("Final standings") if event.is_over else _("Under way"))


def _poster(eyebrow: str, heading: str, rows: tuple[Row, ...], footer: str) -> Poster:
    more = len(rows[MOST_ROWS:])
    left_out = more and ngettext("and %(count)d more", "and %(count)d more", more) % {"count": more}
    return Poster(settings.SITE_NAME, eyebrow, heading, rows[:MOST_ROWS], _joined(left_out, footer))


def _name(name: str) -> str:
    return name if can_draw(name) else _("A player")


def _joined(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def _title(race: Race) -> str:
    game = _(VARIANTS[race.game].name)
    if race.allows.dated and hasattr(race.deal, "daily"):
        return _("%(game)s daily #%(number)d") % {"game": game, "number": number_of(race.deal.daily.day)}
    return game


def _outcome(entry: Entry) -> str:
    return _("%(home)s home") % {"home": entry.home} if entry.time_ms is None else race_time(entry.time_ms)


@lru_cache(maxsize=1024)
def _curve(race_code: str, entry_id: int, _log_length: int) -> tuple[tuple[int, int], ...]:
    """Times and progress. Playing a long log through is slow, so each is remembered by its race, seat and length."""
    if not (log := read_log(entry_id)):
        return ()
    game = Race.objects.get(code=race_code).new_game()
    points, stride = [(0, 0)], len(log) // _CURVE_POINTS + 1
    for start in range(0, len(log), stride):
        game.replay(move for move, _time_ms in log[start : start + stride])
        points.append((log[len(game.log) - 1][1], progress(game.variant, game.start, game.position)))
    return tuple(points)
