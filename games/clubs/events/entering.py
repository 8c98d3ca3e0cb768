"""What an entrant does: join, play and leave."""

import contextlib
import threading

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.clock import now_ms
from games.clubs import access, limits
from games.clubs.events import repeats, rounds, turns
from games.clubs.events.tables import rounds_of
from games.clubs.locking import change_repeats, locked_event
from games.clubs.models import Entrant, Event, Round, Run
from games.common.errors import Refused
from games.common.prepared import first, prepared
from games.deals.models import Deal
from games.deals.services import draw_secret_deal
from games.players.models import Player
from games.races.models import DEALT, UNFINISHED, Race, Status
from games.races.options import Options
from games.races.rooms.hosting import opening_empty_race
from games.races.rooms.seating import seat
from games.races.running.lifecycle import resign
from games.races.storage import crowd
from games.rules import VARIANTS

# Many entrants ask for a round's deal at once. These locks let only one of them draw it.
_DRAWING = [threading.Lock() for _ in range(16)]


def join(event_id: int, player: Player) -> None:
    with locked_event(event_id) as event:
        access.require_entry(event, player)
        entrant = first(_entrants(event.pk, player.pk))
        if entrant and entrant.struck:
            raise _struck()
        if entrant and not entrant.left:
            return
        first_round = first_round_for(event, returning=entrant is not None)
        if entrant:
            entrant.left, entrant.first_round = False, first_round
            entrant.save(update_fields=["left", "first_round"])
        elif event.entrants.filter(struck=False).count() >= limits.ENTRANTS:
            raise Refused("full", _("An event holds at most %(count)d players.") % {"count": limits.ENTRANTS})
        else:
            Entrant.objects.create(event=event, player=player, first_round=first_round)
        repeats.carry_latecomer(event, player.pk)


def first_round_for(event: Event, *, returning: bool = False) -> int:
    """The deal at which someone who entered now would begin. Refuses if there is none."""
    _require_unfinished(event)
    if event.status == Event.Status.SCHEDULED or event.is_window or (event.is_knockout and returning):
        return 1
    if event.is_knockout:
        raise Refused("started", _("This knockout has started, so nobody else can enter. You can still watch."))
    number = event.round + event.rounds.exclude(status=Round.Status.WAITING).filter(number=event.round).exists()
    if not event.has_deal(number):
        raise Refused("started", _("The last deal has started. You can still watch."))
    return number


def leave(event_id: int, player: Player) -> None:
    """Take the player out of the event and its repeats. Runs that they have played stay in the table."""

    def take_out(event: Event) -> None:
        if not event.is_over and (entrant := first(_entrants(event.pk, player.pk))):
            withdraw(entrant)

    with locked_event(event_id) as event:
        if not event.is_over:
            take_out(event)
            change_repeats(event, take_out)


def withdraw(entrant: Entrant) -> None:
    """The caller holds the event's lock."""
    stop_runs(entrant)
    if not entrant.runs.filter(race__entries__seq__gt=0).exists():
        entrant.runs.update(abandoned=True)
    if entrant.struck or entrant.runs.exists():
        entrant.left = True
        entrant.save(update_fields=["left"])
    else:
        entrant.delete()


def stop_runs(entrant: Entrant) -> None:
    crowd.cancel(Race.objects.filter(event_run__entrant=entrant))
    entrant.runs.exclude(race__status__in=DEALT).delete()
    for run in entrant.runs.filter(race__status=Status.RUNNING):
        entry = run.race.entries.get()
        with contextlib.suppress(Refused):  # its time has just run out
            resign(run.race_id, entry.player_id)
        Run.objects.filter(pk=run.pk, race__entries__seq=0).update(abandoned=True)


def play(event: Event, player: Player) -> Race:
    """The player's race on their present or next deal."""
    if event.status == Event.Status.SCHEDULED and event.starts_at <= now_ms():
        rounds.advance(event.pk)
    if not event.is_over and (race := first(_unfinished_races(event.pk, player.pk))):
        return race  # so that asking again takes no lock
    while True:
        with locked_event(event.pk) as locked:
            entrant = _require_entrant(locked, player)
            found = _present_or_next(locked, entrant)
            if isinstance(found, Race):
                return found
            if found.deal is not None:
                return _open_race(locked, found, found.deal, entrant, player)
        _draw(locked, found)  # which may wait for the solver, so not under the lock


def race_options(event: Event) -> Options:
    shared = ("game", "time_limit_s", "autoplay", "undo", "difficulty", "open_boards")
    return Options.model_validate({name: getattr(event, name) for name in shared} | {"seats": 1})


def _require_unfinished(event: Event) -> None:
    if event.status == Event.Status.CANCELLED:
        raise Refused("cancelled", _("This event was called off."))
    if event.is_over or (event.ends_at and event.ends_at <= now_ms()):
        raise Refused("finished", _("This event is over."))


def _struck() -> Refused:
    return Refused("struck", _("An organiser has struck you from this event."), 403)


def _require_entrant(event: Event, player: Player) -> Entrant:
    _require_unfinished(event)
    entrant = first(_entrants(event.pk, player.pk))
    if entrant is None or (entrant.left and not entrant.struck):
        if access.may_enter(event, player):
            first_round_for(event, returning=entrant is not None)  # if it is too late to enter, this says so instead
        raise Refused("not_entered", _("Enter the event first."), 403)
    if entrant.struck:
        raise _struck()
    return entrant


def _present_or_next(event: Event, entrant: Entrant) -> Race | Round:
    """The race that the entrant is in, or else the round for which they need a race."""
    runs = {run.round.number: run for run in _runs(entrant.pk)}
    for number in [number for number, run in runs.items() if run.race.status == Status.CANCELLED]:
        runs.pop(number).delete()  # it was left waiting, and showed no card
    if turns.out_after(event, entrant.out_after, (number for number, run in runs.items() if run.struck)):
        raise Refused("knocked_out", _("You are out of this knockout. You can still watch."))
    if unfinished := [number for number, run in runs.items() if run.race.status in UNFINISHED]:
        return runs[min(unfinished)].race
    if event.is_window and event.status == Event.Status.SCHEDULED:
        raise Refused("not_open", _("This event has not opened yet."))
    known = {each.number: each for each in rounds_of(event.pk)}
    if following := turns.next_deal(event, known, entrant.first_round, runs):
        return known.get(following) or Round.objects.create(event=event, number=following)
    if not event.is_knockout:
        raise Refused("nothing_left", _("You have no deal left to play in this event."))
    if event.round not in runs:
        raise Refused("too_late", _("This deal has closed."))
    return runs[event.round].race  # until the deal closes, nobody knows whether there is a next one for them


@prepared
def _entrants(event_id: int, player_id: int) -> QuerySet[Entrant]:
    return Entrant.objects.filter(event=event_id, player=player_id)


@prepared
def _unfinished_races(event_id: int, player_id: int) -> QuerySet[Race]:
    own = Race.objects.filter(event_run__entrant__event=event_id, event_run__entrant__player=player_id)
    return own.filter(status__in=UNFINISHED).order_by("pk")


@prepared
def _runs(entrant_id: int) -> QuerySet[Run]:
    return Run.objects.filter(entrant=entrant_id).select_related("round", "race")


def _draw(event: Event, round_: Round) -> None:
    with _DRAWING[round_.pk % len(_DRAWING)]:
        undrawn = Round.objects.filter(pk=round_.pk, deal=None)
        if not undrawn.exists():
            return
        deal = draw_secret_deal(VARIANTS[event.game], event.difficulty)
        with locked_event(event.pk) as since:
            wanted = (since.game, since.difficulty) == (event.game, event.difficulty) and not since.is_over
            if wanted and undrawn.exclude(status=Round.Status.CLOSED).update(deal=deal):
                Deal.objects.filter(pk=deal.pk).update(sealed=True)


def _open_race(event: Event, round_: Round, deal: Deal, entrant: Entrant, player: Player) -> Race:
    fields: dict[str, object] = {"kind": Race.Kind.WINDOW}
    if not event.is_window:
        status = Status.COUNTDOWN if round_.starts_at else Status.WAITING
        fields = {"kind": Race.Kind.EVENT, "status": status, "starts_at": round_.starts_at}
        fields |= {"due_at": None, "attended_at": 0}
    with opening_empty_race(race_options(event), deal, **fields) as locked:
        locked.race.fresh = False
        seat(locked, player)
    run = Run.objects.create(race=locked.race, round=round_, entrant=entrant)
    if round_.status == Round.Status.RUNNING and not event.is_window:
        # A latecomer gets the cards at once, on the clock that is already running.
        crowd.show_cards(Race.objects.filter(pk=run.pk))
    return locked.race
