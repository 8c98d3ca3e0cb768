"""Who won a race, and what it counts for. Pure: result cards, scores, profiles and ratings all ask here.

Results become places in `places.py`, which replay files share.
"""

from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple, Protocol

from games.clock import DAY_MS, day_of
from games.players.models import Player
from games.races.models import Entry, Race, Result, Review, Scoring, Status


class Finished(Protocol):
    """An entry, or a row with these of its fields."""

    @property
    def place(self) -> int | None: ...
    @property
    def result(self) -> str: ...
    @property
    def idle(self) -> bool: ...


class Placement(NamedTuple):
    place: int
    outcome: Literal["won", "tied", "lost"] | None  # None: there was no contest
    beaten: int  # rivals placed below


class Worth(NamedTuple):
    """What a race counts for. Before it has finished, what it would count for as things stand."""

    unranked_reason: str | None
    rating: bool
    fastest: bool  # the site-wide fastest wins
    day: date | None  # that day's board, for those at their first sight


def standings(runs: Sequence[Finished], scoring: int = Scoring.THIRD) -> list[Placement]:
    """How a finished race's runs stand among themselves, in the order given. A win is first place, alone."""
    stored = [run.place or len(runs) for run in runs]
    contest = len(runs) > 1 and not all(run.idle for run in runs)
    found = []
    for run, own in zip(runs, stored, strict=True):
        place, beaten = 1 + sum(other < own for other in stored), sum(other > own for other in stored)
        if scoring == Scoring.FIRST and place == 1 and (beaten or run.result == Result.WON):
            found.append(Placement(place, "won", beaten))
        elif contest:
            found.append(
                Placement(place, "lost" if place > 1 else "won" if beaten == len(runs) - 1 else "tied", beaten)
            )
        else:
            found.append(Placement(place, None, 0))
    return found


def is_profile_win(standing: Placement, result: str, scoring: int) -> bool:
    if scoring == Scoring.FIRST:  # profiles counted wins differently then, and old figures must not move
        return standing.place == 1 and result != Result.RESIGNED
    return standing.outcome == "won"


def counted(entries: Sequence[Entry]) -> list[Entry]:
    """The runs that scores and ratings compare.

    That leaves out rejected runs, banned players, and the second seat of someone who sat both as a guest and with their
    account.
    """
    standing = [entry for entry in entries if entry.review != Review.REJECTED]
    return [entry for entry in standing if not (entry.human and (entry.player.banned or entry.player.merged_into_id))]


def stands_for(race: Race, ghost: Entry, entries: Sequence[Entry]) -> Entry | None:
    """The run of the person for whom a ghost's result counts, if it counts for anyone."""
    original = ghost.original if race.against_person else None
    if original is None or original.race.voided or not counted([original]):
        return None
    (challenger,) = (entry for entry in entries if entry.human)
    # A win that is held for review still counts in a duel. In a challenge it does not, since the hold is the only guard
    # there against a copied line.
    fair = challenger.first_sight and (race.allows.duel or not challenger.under_review)
    return original if fair and challenger.player_id != original.player_id else None


def is_live(entries: Sequence[Entry]) -> bool:
    """Whether the runs were made at the same time. A ghost's was not, so who gave up later says nothing."""
    return all(entry.player.kind != Player.Kind.GHOST for entry in entries)


def is_sure_of_first(entry: Entry, entries: Sequence[Entry]) -> bool:
    """Whether this player is still racing while every rival has resigned."""
    rivals = [other.result for other in entries if other is not entry]
    return not entry.result and set(rivals) == {Result.RESIGNED} and is_live(entries)


def worth(race: Race, entries: Sequence[Entry]) -> Worth:
    reason = unranked_reason(race, entries)
    # While the race waits, an empty seat may yet take a person.
    empty_seats = race.seats - len(entries) if race.status == Status.WAITING else 0
    people = sum(entry.human for entry in entries) + empty_seats + (race.allows.recorded and race.against_person)
    return Worth(
        reason,
        rating=not reason and people > 1 and (race.allows.recorded or not race.allows.duel),
        fastest=not reason and race.fresh,
        day=_day_named(race),
    )


def unranked_reason(race: Race, entries: Sequence[Entry]) -> str | None:
    """Why the race counts for neither ratings nor fastest wins."""
    humans = [entry for entry in entries if entry.human]
    reasons = {
        "voided": race.voided,
        "chosen": not race.secret,
        "bot": any(entry.player.kind == Player.Kind.BOT for entry in entries),
        "open_boards": race.open_boards,
        "handicap": race.handicap,
        "assisted": any(entry.assisted for entry in humans),
        "seen": not all(entry.first_sight for entry in humans),
        "outage": race.ended_in_outage,
        "unplayed": len(entries) > 1 and all(entry.idle for entry in entries),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _day_named(race: Race) -> date | None:
    """The day whose board the race counts for: its deal's, if the race was made while that day was open."""
    taken_up = (race.starts_at or 0) if race.scoring == Scoring.FIRST else race.created_at
    ends_at = race.deal.hidden_until
    return day_of(ends_at - DAY_MS) if race.secret and taken_up < ends_at else None
