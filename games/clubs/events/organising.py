"""What an organiser does with an event."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from games.clock import DAY_MS, now_ms
from games.clubs import access, limits
from games.clubs.events import entering, repeats, rounds
from games.clubs.events.tables import EventField, file_results
from games.clubs.locking import change_repeats, locked_club, locked_event
from games.clubs.membership import seasons
from games.clubs.models import UNFINISHED, Club, Entrant, Event, Round, Run, new_invite
from games.clubs.posts import news
from games.clubs.terms import EventChanges, EventEdit, Terms
from games.common.errors import Refused
from games.common.schemas import refusing_invalid
from games.deals.models import Deal
from games.deals.services import require_band
from games.players.models import Player
from games.races.storage import crowd
from games.races.storage.locking import one_at_a_time
from games.rules import VARIANTS

_SLOW_FORM_MS = 5 * 60_000  # a start that passed while the form was being filled in means now


def create_event(organiser: Player, terms: Terms, club: Club | None = None) -> Event:
    lock: AbstractContextManager[Any] = locked_club(club.pk) if club else one_at_a_time(organiser)
    with lock:
        if club:
            access.require_organiser(club, organiser)
        siblings = club.events.all() if club else organiser.organised_events.filter(club=None)
        if siblings.filter(status__in=UNFINISHED).count() >= limits.COMING_EVENTS:
            message = _("There can be at most %(count)d events to come. Call one off, or wait for one to end.")
            raise Refused("too_many_events", message % {"count": limits.COMING_EVENTS})
        event = Event(club=club, organiser=organiser)
        _apply(event, terms)
        event.save()
        Round.objects.create(event=event, number=1, starts_at=event.starts_at)
        news.event_news(event, "scheduled")
    return event


def change_event(event_id: int, organiser: Player, changes: EventEdit) -> None:
    with locked_event(event_id) as event:
        asked = changes.model_dump(exclude_unset=True, exclude={"later_too"})
        if asked.keys() == {"name"}:
            access.require_organiser(event, organiser)
            _rename(event, limits.title(changes.name), later_too=changes.later_too)
            return
        _require_scheduled(event, organiser)
        before = {name: getattr(event, name) for name in EventChanges.model_fields}
        # A window that ends as its repeat begins should still do so after its start or its repeat is changed.
        ends_with_next = event.ends_at == repeats.next_start(event) and asked.get("repeat", event.repeat)
        with refusing_invalid():
            terms = Terms.model_validate(before | ({"ends_at": None} if ends_with_next else {}) | asked)
        this_one_only = bool(event.repeat) and terms.repeat == event.repeat and not changes.later_too
        _apply(event, terms, this_one_only=this_one_only)
        changed = {name: value for name, value in before.items() if getattr(event, name) != value}
        usual = {name: value for name, value in changed.items() if name not in ("starts_at", "ends_at", "repeat")}
        event.usual_terms = usual | event.usual_terms if this_one_only else {}
        if changed.keys() & {"game", "format", "starts_at", "ends_at"}:
            news.event_news(event, "changed")
        first = event.rounds.get(number=1)
        if changed.keys() & {"game", "format", "difficulty"}:
            crowd.cancel(first.races)
            first.runs.all().delete()
            Deal.objects.filter(pk=first.deal_id or 0).update(sealed=False)
            Round.objects.filter(pk=first.pk).update(deal=None)
        crowd.revise(first.races, **entering.race_options(event).race_fields())
        rounds.schedule(event, first, event.starts_at)


def _rename(event: Event, name: str, *, later_too: bool) -> None:
    """Unlike the other options, the name can be changed after the start."""

    def rename_for_good(each: Event) -> None:
        each.name = name
        each.usual_terms = {term: value for term, value in each.usual_terms.items() if term != "name"}

    if later_too:
        rename_for_good(event)
        change_repeats(event, rename_for_good)
        return
    if event.repeat:
        event.usual_terms = {"name": event.name} | event.usual_terms
    event.name = name


def finish_early(event_id: int, organiser: Player) -> None:
    with locked_event(event_id) as event:
        access.require_organiser(event, organiser)
        if event.status == Event.Status.FINISHED:
            return
        if event.status != Event.Status.RUNNING:
            raise Refused("not_running", _("Only an event that is under way can be ended."))
        if not any(row.played for row in EventField(event).rows):
            raise Refused(
                "no_results", _("No deal has a result yet, so there is nothing to keep. Call it off instead.")
            )
        rounds.finish_now(event)
    rounds.advance(event_id)


def make_screen_link(event_id: int, organiser: Player) -> None:
    """Its repeats share the link, so that a TV is set up once."""
    with locked_event(event_id) as event:
        access.require_organiser(event, organiser)
        key = event.screen_key = event.screen_key or new_invite()

        def share(following: Event) -> None:
            following.screen_key = following.screen_key or key

        change_repeats(event, share)


@transaction.atomic
def withdraw_screen_link(event: Event, organiser: Player) -> None:
    """Withdraw the link from every event that shares it, which closes their screens. Locks go earliest first."""
    access.require_organiser(event, organiser)
    sharing = Event.objects.filter(club=event.club_id, screen_key=event.screen_key).exclude(screen_key="")
    while other := sharing.order_by("pk").first():
        with locked_event(other.pk) as locked:
            locked.screen_key = ""


def start_early(event_id: int, organiser: Player) -> None:
    with locked_event(event_id) as event:
        _require_scheduled(event, organiser)
        if not (event.is_window or event.entrants.filter(Entrant.IS_IN).exists()):
            raise Refused("no_entrants", _("Nobody has entered yet."))
        if event.ends_at and event.ends_at - now_ms() > limits.LONGEST_WINDOW_MS:
            message = _("A window can be open for at most %(days)d days. Bring its end forward first.")
            raise Refused("invalid", message % {"days": limits.LONGEST_WINDOW_MS // DAY_MS}, 422)
        notice_ms = 0 if event.is_window else rounds.NOTICE_MS
        rounds.schedule(event, event.rounds.get(number=1), min(event.starts_at, now_ms() + notice_ms))


def cancel(event_id: int, organiser: Player, *, stop_repeating: bool = False) -> None:
    with locked_event(event_id) as event:
        access.require_organiser(event, organiser)
        if event.status == Event.Status.FINISHED:
            raise Refused("finished", _("This event is over."))
        if stop_repeating:
            event.repeat = ""
        if not event.is_over:
            rounds.call_off(event, Event.Reason.ORGANISER)
    if stop_repeating:
        call_off_series(event.next_id)


def call_off_series(event_id: int | None) -> None:
    """Call off this event and its repeats, including any that have already been made."""
    while event_id:
        with locked_event(event_id) as event:
            if not event.is_over:
                rounds.call_off_for_good(event)
        event_id = event.next_id


def strike(event_id: int, organiser: Player, player_id: int, deal: int | None, *, struck: bool = True) -> None:
    """Take a player or one of their runs out of the tables, or put them back."""
    with locked_event(event_id) as event:
        access.require_organiser(event, organiser)
        entrant = event.entrants.filter(player=player_id).first()
        if entrant is None:
            raise Refused("not_found", _("That player has not entered this event."), 404)
        if deal is None:
            entrant.struck = struck
            entrant.save(update_fields=["struck"])
        elif not struck and entrant.runs.filter(round__number=deal, struck=False, race__voided=True).exists():
            raise Refused("voided", _("The site’s host has voided this try, and only they can restore it."))
        elif not Run.objects.filter(entrant=entrant, round__number=deal, race__finished_at__gt=0).update(struck=struck):
            raise Refused("not_found", _("That player has not finished that deal."), 404)
        if struck and (deal is None or event.is_knockout):
            entering.stop_runs(entrant)
        _follow(event)


def refile(event_ids: Iterable[int]) -> None:
    """Update seasons and trophies after a change to these events' players or races."""
    for event_id in sorted(set(event_ids)):
        with locked_event(event_id) as event:
            _follow(event)


def _follow(event: Event) -> None:
    if event.status == Event.Status.FINISHED:
        file_results(EventField(event))
        seasons.follow(event)


def _require_scheduled(event: Event, organiser: Player) -> None:
    access.require_organiser(event, organiser)
    if event.status != Event.Status.SCHEDULED:
        raise Refused("started", _("This event has started or is over, so it can no longer be changed."))


def _apply(event: Event, terms: Terms, *, this_one_only: bool = False) -> None:
    now = now_ms()
    require_band(VARIANTS[terms.game], terms.difficulty)
    if terms.repeat and event.club is None:
        raise Refused("invalid", _("Only a club’s event can repeat, since it needs the club’s time zone."), 422)
    if terms.starts_at > now + limits.FURTHEST_MS:
        message = _("An event can start at most %(days)d days from now.") % {"days": limits.FURTHEST_MS // DAY_MS}
        raise Refused("invalid", message, 422)
    if terms.starts_at < now - _SLOW_FORM_MS or (terms.ends_at and terms.ends_at <= now):
        raise Refused("invalid", _("That time has passed. Choose one that is still to come."), 422)
    for name, value in (terms.event_fields() | {"name": limits.title(terms.name)}).items():
        setattr(event, name, value)
    if this_one_only:
        repeats.end_before_next(event)
    else:
        repeats.note_local_times(event)
    if event.ends_at and event.ends_at <= event.starts_at:
        raise Refused("invalid", _("By then the next one will have begun. Move the later ones too."), 422)
    event.starts_at = event.due_at = max(event.starts_at, now)
