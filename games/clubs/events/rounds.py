"""An event from its start to its end. Its deadlines are stored, so any process may `advance` it at any time."""

from collections.abc import Callable
from functools import partial

from django.db.models import OuterRef, QuerySet, Subquery

from games.clock import now_ms
from games.clubs.events import repeats, scoring
from games.clubs.events.reminders import tell_results
from games.clubs.events.tables import EventField, file_results
from games.clubs.locking import locked_event
from games.clubs.membership import seasons
from games.clubs.models import Entrant, Event, Round
from games.clubs.posts import news
from games.common.prepared import prepared
from games.common.waits import WAITS
from games.deals.models import Deal
from games.races.models import Entry, LoggedMove, Race, Result, Status
from games.races.storage import bulk, crowd

Step = Callable[[], None]

# A start that is this late, because the site was down or nobody was there, is announced again. Otherwise the clock
# would have been running before anyone had cards.
MISSED_MS = 5000
NOTICE_MS = 10_000
CALLED_OFF_MS = 15 * 60_000


@prepared
def coming_due(before: int) -> QuerySet[Event]:
    return Event.objects.filter(due_at__lte=before).order_by("due_at")


def needs_advancing(event: Event) -> bool:
    """Whether the event has a step to take. It takes no lock, so it is cheap to ask while a deal is in play."""
    return _next_step(event, now_ms()) is not None


def advance(event_id: int) -> None:
    with locked_event(event_id) as event:
        while step := _next_step(event, now_ms()):
            step()


def schedule(event: Event, round_: Round, starts_at: int) -> None:
    round_.starts_at = event.due_at = starts_at
    round_.save(update_fields=["starts_at"])
    if event.status == Event.Status.SCHEDULED:
        event.starts_at = starts_at
    if not event.is_window:
        crowd.revise(round_.races, status=Status.COUNTDOWN, starts_at=starts_at)


def call_off(event: Event, reason: Event.Reason) -> None:
    if event.status == Event.Status.SCHEDULED:
        _make_next(event)
    event.reason = reason
    _wind_up(event, Event.Status.CANCELLED)


def call_off_for_good(event: Event) -> None:
    """Call it off as its organiser would, with no repeat to follow."""
    event.repeat = ""
    call_off(event, Event.Reason.ORGANISER)


def finish_now(event: Event) -> None:
    """End it early. A live event keeps only its closed deals. In a window, runs in play stop where they are."""
    if event.is_window:
        event.ends_at = event.due_at = min(event.ends_at or 0, now_ms())
        return
    unclosed = event.rounds.exclude(status=Round.Status.CLOSED)
    for round_ in unclosed:
        crowd.cancel(round_.races)
        crowd.call_time(round_.races, now_ms())
        round_.runs.all().delete()
    event.deals = event.deals if event.is_knockout else event.rounds.count() - unclosed.count()
    _wind_up(event, Event.Status.FINISHED)


def races_of(event: Event) -> QuerySet[Race]:
    return Race.objects.filter(event_run__round__event=event)


def _next_step(event: Event, now: int) -> Step | None:
    if event.due_at is None or now < event.due_at:
        return None
    round_ = event.rounds.get(number=event.round)
    if round_.status == Round.Status.CLOSING:
        stored = not races_of(event).filter(status=Status.RUNNING).exists()
        return partial(_play_again if _was_lost_to_outage(event, round_) else _close, event, round_) if stored else None
    if event.is_window:
        return partial(_open_window, event) if event.status == Event.Status.SCHEDULED else partial(_shut_window, event)
    if round_.status == Round.Status.WAITING:
        return _start_step(event, round_, now)
    return _waiting_step(event, round_, now)


def _start_step(event: Event, round_: Round, now: int) -> Step | None:
    late_ms = now - (round_.starts_at or now)
    if event.status == Event.Status.SCHEDULED:
        just_entered = event.entrants.filter(Entrant.IS_IN, entered_at__gt=now - round(WAITS.nobody * 1000))
        deserted = not (round_.runs.exists() or just_entered.exists())
        if deserted and late_ms < WAITS.nobody * 1000:
            return None
        if not event.entrants.exists():
            return partial(call_off, event, Event.Reason.NOBODY)
        if late_ms > CALLED_OFF_MS:
            return partial(call_off, event, Event.Reason.OUTAGE)
        if deserted:
            return partial(_start_late, event, round_)
    if late_ms > MISSED_MS:
        return partial(schedule, event, round_, now + NOTICE_MS)
    return partial(_begin, event, round_)


def _waiting_step(event: Event, round_: Round, now: int) -> Step | None:
    """A live deal stays open for those who are on their way, and for those who are there and moving."""
    assert round_.starts_at is not None
    starts_at, half_gone_ms = round_.starts_at, WAITS.deserted * 500
    if now >= starts_at + event.time_limit_s * 1000:
        return partial(_shut, round_, now)
    someone_waits = round_.races.filter(status=Status.FINISHED).exists()
    arrival_ms = 1000 * (WAITS.arrival if someone_waits else WAITS.host_away)
    came = stirring = expected = False
    for made_at, attended_at, moved_ms, outage_until_ms in _still_racing(round_.pk):
        # Nobody could come or move while the site was down, so they are waited for from its return.
        moved_at = max(made_at, starts_at + max(moved_ms or 0, outage_until_ms or 0))
        if not attended_at and moved_ms is None:
            expected = expected or now < moved_at + arrival_ms
            continue
        came = True
        idle = someone_waits and now - moved_at > WAITS.idle * 1000
        stirring = stirring or (now - max(attended_at, moved_at) < half_gone_ms and not idle)
    if stirring or expected or (now < starts_at + arrival_ms and _has_no_race(event, round_)):
        return partial(_give_up_at, round_, None) if round_.gives_up_at else None
    if came and round_.gives_up_at is None:
        return partial(_give_up_at, round_, now + round(half_gone_ms))
    return partial(_shut, round_, now) if not came or now >= (round_.gives_up_at or 0) else None


def _still_racing(round_id: int) -> list[tuple[int, int, int | None, int | None]]:
    last_move = LoggedMove.objects.filter(entry=OuterRef("pk"), seq=OuterRef("seq")).values("time_ms")
    racing = Entry.objects.filter(race__event_run__round=round_id, race__status=Status.RUNNING)
    return list(
        racing.annotate(moved_ms=Subquery(last_move)).values_list(
            "race__created_at", "race__attended_at", "moved_ms", "race__outage_until_ms"
        )
    )


def _has_no_race(event: Event, round_: Round) -> bool:
    """Whether someone who is to play this deal has not asked for their race yet."""
    field = EventField(event)
    return any(field.contends(each, round_.number) for each in field.people.keys() - field.runs[round_.number].keys())


def _give_up_at(round_: Round, moment: int | None) -> None:
    round_.gives_up_at = moment
    round_.save(update_fields=["gives_up_at"])


def _start(event: Event) -> None:
    if event.status == Event.Status.SCHEDULED:
        event.status = Event.Status.RUNNING
        _make_next(event)


def _make_next(event: Event) -> None:
    if following := repeats.schedule_next(event, now_ms()):
        news.event_news(following, "scheduled", routine=True)


def _start_late(event: Event, round_: Round) -> None:
    """Start an event whose entrants did not come in time. They can still come while the first deal is open."""
    _start(event)
    schedule(event, round_, now_ms() + NOTICE_MS)


def _begin(event: Event, round_: Round) -> None:
    _start(event)
    round_.status = Round.Status.RUNNING
    round_.save(update_fields=["status"])
    # A visit long before the start does not count as having come to the table.
    bulk.forget_attendance(round_.races, until=now_ms() - round(WAITS.deserted * 500))
    crowd.show_cards(round_.races)


def _open_window(event: Event) -> None:
    _start(event)
    Round.objects.bulk_create(Round(event=event, number=number) for number in range(2, event.deals + 1))
    event.rounds.update(status=Round.Status.RUNNING, starts_at=event.starts_at)
    event.due_at = event.ends_at


def _shut(round_: Round, now: int) -> None:
    round_.status = Round.Status.CLOSING
    round_.save(update_fields=["status"])
    crowd.call_time(round_.races, now)


def _shut_window(event: Event) -> None:
    assert event.ends_at is not None
    event.rounds.update(status=Round.Status.CLOSING)
    crowd.cancel(races_of(event))
    crowd.call_time(races_of(event), event.ends_at)


def _was_lost_to_outage(event: Event, round_: Round) -> bool:
    """A live deal's time ran out while the site was down, and nobody had won it."""
    runs = Entry.objects.filter(race__event_run__round=round_)
    cut_short = runs.filter(result=Result.TIMEOUT, race__ended_in_outage=True)
    return not event.is_window and cut_short.exists() and not runs.filter(result=Result.WON).exists()


def _play_again(event: Event, round_: Round) -> None:
    """Start the round again on new cards. The races that were played stay in their players' histories."""
    round_.runs.all().delete()
    Deal.objects.filter(pk=round_.deal_id or 0).update(sealed=False)
    round_.deal, round_.status, round_.gives_up_at = None, Round.Status.WAITING, None
    round_.save()
    schedule(event, round_, now_ms() + max(NOTICE_MS, event.break_s * 1000))


def _close(event: Event, round_: Round) -> None:
    event.rounds.filter(status=Round.Status.CLOSING).update(status=Round.Status.CLOSED, gives_up_at=None)
    Deal.objects.filter(pk=round_.deal_id or 0).update(sealed=False)
    field, following = EventField(event), round_.number + 1
    going_on = _cut(event, field, round_.number) if event.is_knockout else field.people
    if not event.is_window and event.has_deal(following) and any(field.contends(each, following) for each in going_on):
        event.round = following
        next_round, _made = Round.objects.get_or_create(event=event, number=following)
        schedule(event, next_round, now_ms() + event.break_s * 1000)
    elif field.came:
        _wind_up(event, Event.Status.FINISHED)
    else:
        call_off(event, Event.Reason.NOBODY)


def _cut(event: Event, field: EventField, number: int) -> set[int]:
    """Knock out the worse half. Gives those who play another deal, which is nobody if the event is over."""
    alive = [each for each in field.players if (field.out_after(each) or number) >= number]
    marks = field.marks(number)
    through = {each for each in scoring.survivors(alive, marks) if not field.out_after(each)}
    if not marks.keys() & alive:  # if nobody played the deal, everyone who has not left goes through
        through = set(filter(field.is_entered, through))
    event.entrants.filter(out_after=None).exclude(player__in=through).update(out_after=number)
    out = [field.people[each].out_after or number for each in field.players if each not in through]
    # Nobody has been knocked out in two deals in a row.
    stalled = number > 1 and all(after < number - 1 for after in out)
    return set() if stalled or len(through) < 2 else through


def _wind_up(event: Event, status: Event.Status) -> None:
    event.status, event.finished_at, event.due_at = status, now_ms(), None
    crowd.cancel(races_of(event))
    crowd.call_time(races_of(event), now_ms())
    Deal.objects.filter(pk__in=event.rounds.values("deal")).update(sealed=False)
    if status == Event.Status.FINISHED:
        event.save(update_fields=["status"])  # since a season reads which of its events have finished
        field = EventField(event)
        file_results(field)
        tell_results(field)
        seasons.follow(event)
        repeats.count_misses(event, field.came)
        news.event_news(event, status, result=field)
    else:
        if nobody_came := event.reason == Event.Reason.NOBODY:
            repeats.count_misses(event, came=set())
        news.event_news(event, status, routine=nobody_came)
