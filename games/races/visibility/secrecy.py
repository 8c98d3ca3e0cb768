"""Who may see what of a deal. The question is about the deal, so the answer holds in every race that uses it."""

from collections.abc import Iterable
from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from games.clock import DAY_MS, now_ms
from games.common.errors import Refused
from games.deals.models import Deal
from games.races.kinds import kinds_that
from games.races.models import Entry, Race, Result, Status
from games.races.visibility.sightings import has_met
from games.rules import VARIANTS


class Facts(NamedTuple):
    # Of the deal
    day_open: bool = False  # it is a daily deal whose day is not over everywhere
    attempts_left: bool = False  # its day is over, but attempts that count for it are not
    contested: bool = False  # the race that was first to meet it is still running
    sealed: bool = False  # it is an event's or a duel's, and not everyone who is to play it has finished
    # Of the viewer
    met: bool = False
    racing: bool = False  # they have an unfinished run on it, other than practice by number
    won: bool = False
    finished: bool = False  # a run of theirs on it is over


class Withheld(NamedTuple):
    code: str
    message: str | Promise


UNPLAYED = Withheld(
    "daily_hidden", _("This daily deal is still open. Play it first, or come back when its day is over.")
)
UNWON = Withheld(
    "daily_hidden", _("Until its day is over, the ways to win a daily deal are shown only to those who have won it.")
)
UNFINISHED = Withheld("event_hidden", _("Until this deal has closed, it is shown only to those who have finished it."))
UNBEATEN = Withheld(
    "event_hidden", _("Until this deal has closed, the ways to win it are shown only to those who have won it.")
)
IN_PLAY = Withheld("deal_in_play", _("This deal is being raced. Try again once that race ends."))


class Access(NamedTuple):
    """Why each thing is withheld, or None if it is not. If one is withheld, so are those after it."""

    cards: Withheld | None  # the number and the layout
    runs: Withheld | None  # other people's moves
    wins: Withheld | None  # winning lines: other people's, a bot's, and the solver's help


def decide(facts: Facts) -> Access:
    cards = UNPLAYED if facts.day_open and not facts.met else None
    cards = cards or (UNFINISHED if facts.sealed and not facts.finished else None)
    runs = cards or (IN_PLAY if facts.racing or facts.contested else None)
    wins = runs or (UNWON if (facts.day_open or facts.attempts_left) and not facts.won else None)
    wins = wins or (UNBEATEN if facts.sealed and not facts.won else None)
    return Access(cards, runs, wins)


def access(deal: Deal, viewer_id: int | None, *, apart_from: Race | None = None) -> Access:
    """What this viewer may see of the deal. `apart_from` is a race to ignore, such as the one that wants a hint."""
    now = now_ms()
    live = Race.objects.filter(deal=deal.pk, due_at__gt=now).exclude(pk=apart_from.pk if apart_from else 0)
    running, own = live.filter(status=Status.RUNNING), Entry.objects.filter(player=viewer_id)
    day_open = is_day_open(deal)
    just_closed = not day_open and deal.hidden_until > now - DAY_MS
    attempts_left = just_closed and live.filter(kind__in=kinds_that("dated")).exists()
    unfinished = own.filter(race__in=running.exclude(secret=False, kind__in=kinds_that("hints")), result="")
    known, guarded = viewer_id is not None, day_open or attempts_left or deal.sealed
    return decide(
        Facts(
            day_open=day_open,
            attempts_left=attempts_left,
            # A daily deal is always being raced by someone, and has the rules above instead.
            contested=not deal.hidden_until and running.filter(secret=True, fresh=True, paused_at=None).exists(),
            met=day_open and has_met(viewer_id, deal.pk),
            racing=known and unfinished.exists(),
            sealed=deal.sealed,
            finished=deal.sealed and _has_finished(viewer_id, deal),
            won=known and guarded and own.filter(race__deal=deal.pk, result=Result.WON).exists(),
        )
    )


def shown_wins(race: Race, viewer_ids: set[int | None]) -> set[int | None]:
    """Which of these viewers may see this race's live boards, which can show a winning line."""
    others = Race.objects.filter(deal=race.deal_id, status=Status.RUNNING).exclude(pk=race.pk)
    if viewer_ids and race.allows.event:  # the event announced that anyone who is not racing can see its boards
        return viewer_ids - set(Entry.objects.filter(race__in=others).values_list("player", flat=True))
    if not viewer_ids or not (race.deal.hidden_until or race.deal.sealed or others.exists()):
        return viewer_ids
    return {viewer_id for viewer_id in viewer_ids if not access(race.deal, viewer_id, apart_from=race).wins}


def cards_withheld(deal: Deal, viewer_id: int | None) -> Withheld | None:
    """`access(…).cards`, with no query for most deals."""
    day_open = is_day_open(deal)
    facts = Facts(day_open=day_open, met=day_open and has_met(viewer_id, deal.pk), sealed=deal.sealed)
    return decide(facts._replace(finished=deal.sealed and _has_finished(viewer_id, deal))).cards


def choice_withheld(deal: Deal, player_id: int | None) -> Withheld | None:
    """Why the player may not open a race on this deal by its number.

    A daily's is allowed, and uses up their attempt.
    """
    return cards_withheld(deal, player_id) if deal.sealed else None


def number_for_racer(race: Race, *, finished: bool) -> int | None:
    """The deal's number as a seated player is told it. A sealed one is kept back, or they could give it to a solver."""
    return None if race.deal.sealed and not finished else race.deal.number


def _has_finished(viewer_id: int | None, deal: Deal) -> bool:
    return viewer_id is not None and Entry.objects.filter(player=viewer_id, race__deal=deal.pk, result__gt="").exists()


def replay_withheld(deal: Deal, shown: Access, *, others_won: bool) -> Withheld | None:
    """A replay holds the whole layout, which with cards face down is as good as a winning line."""
    return shown.wins if others_won or VARIANTS[deal.game].hides_cards else shown.runs


def layout_withheld(deal: Deal, player_id: int) -> Withheld | None:
    """For a download of the player's own finished runs, with no query for most deals."""
    if not (deal.hidden_until or deal.sealed):
        return None
    return replay_withheld(deal, access(deal, player_id), others_won=False)


def is_day_open(deal: Deal) -> bool:
    return deal.hidden_until > now_ms()


def require(withheld: Withheld | None) -> None:
    if withheld:
        raise Refused(withheld.code, str(withheld.message), 403)


def may_see_deal(race: Race, player_id: int | None) -> bool:
    return race.dealt and not cards_withheld(race.deal, player_id)


def replay_refusal(deal: Deal, entries: Iterable[Entry], viewer_id: int | None, shown: Access) -> Withheld | None:
    """Why the viewer may not open the replay of a finished race with these entries."""
    others_won = any(entry.result == Result.WON and entry.player_id != viewer_id for entry in entries)
    return replay_withheld(deal, shown, others_won=others_won)


class Embargo:
    """For lists and links: what one viewer may not see yet. It asks only about recent dailies and events' deals."""

    def __init__(self, viewer_id: int | None) -> None:
        self._viewer_id = viewer_id
        self._known: dict[int, Access] = {}

    def covers(self, deal: Deal) -> bool:
        return (deal.sealed or is_day_open(deal)) and bool(self._access(deal).runs)

    def covers_replay(self, deal: Deal, entries: Iterable[Entry]) -> bool:
        guarded = deal.sealed or deal.hidden_until > now_ms() - DAY_MS
        return guarded and bool(replay_refusal(deal, entries, self._viewer_id, self._access(deal)))

    def _access(self, deal: Deal) -> Access:
        if deal.pk not in self._known:
            self._known[deal.pk] = access(deal, self._viewer_id)
        return self._known[deal.pk]
