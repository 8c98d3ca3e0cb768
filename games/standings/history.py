"""A player's past races."""

from collections import defaultdict

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Value, When
from pydantic import BaseModel, Field

from games.common.schemas import Page
from games.players.models import Player
from games.races.kinds import kinds_that
from games.races.models import Entry
from games.races.results.verdict import counted, standings
from games.races.visibility.result_codes import Listing, listings
from games.standings.filters import Company, RaceFilter
from games.standings.models import Finish, Record
from games.standings.profiles import without_undecided
from games.standings.records import OPEN_BOARDS


class Opponent(BaseModel):
    id: int
    name: str
    kind: str
    deleted: bool
    place: int | None


class PastRace(BaseModel):
    race: str | None = Field(description="The code. Null if the race is unlisted or its deal hidden from the caller.")
    replay_url: str | None = Field(description="Null while the caller may not open the replay.")
    game: str
    kind: str
    company: Company = Field(description="`alone`, with `someone` in a race or a match, or with a `group` in an event.")
    finished_at: int
    autoplay: bool
    result: str
    place: int
    won: bool = Field(default=False, description="It was a race against other people, and the player came first alone.")
    time_ms: int | None
    moves: int
    home: int
    progress: int | None
    by_ghost: bool = Field(description="Someone raced the ghost of the player's run, which is also listed by itself.")
    assisted: bool
    held: bool = Field(description="Kept off the boards as faster than hands can move.")
    rating_change: int | None
    opponents: list[Opponent]


_OWN_FIELDS = PastRace.model_fields.keys() - {"race", "replay_url", "rating_change", "opponents"}
_COMPANY = Case(
    When(kind__in=kinds_that("event"), then=Value("group")),
    When(Q(contested=True) | Q(kind__in=set(kinds_that("duel")) - set(kinds_that("recorded"))), then=Value("someone")),
    default=Value("alone"),
)


def read_history(player: Player, viewer: Player | None, asked: RaceFilter) -> Page[PastRace]:
    """The latest first."""
    wanted = asked.model_dump(include={"game", "kind", "company", "result", "won", "rated"}, exclude_none=True)
    finishes: QuerySet[Finish] = Finish.objects.alias(company=_COMPANY).filter(player=player, **wanted)
    if viewer != player:
        finishes = without_undecided(finishes)
    if asked.rival:
        finishes = finishes.filter(Exists(Finish.objects.filter(race=OuterRef("race"), player=asked.rival)))
    newest_first = ("-finished_at", "-race_id")
    # A single deal's boards do not count: nearly every win leads one, and only those who know the deal can find it.
    on_board = Record.objects.filter(OPEN_BOARDS, finish=OuterRef("pk"))
    shown = list(
        Finish.objects.filter(pk__in=finishes.order_by(*newest_first).values("pk")[asked.window])
        .annotate(company=_COMPANY, public=F("race__public"), on_board=Exists(on_board))
        .order_by(*newest_first)
    )
    seated = defaultdict(list)
    for entry in Entry.objects.filter(race__in=[finish.race_id for finish in shown]).select_related("player"):
        seated[entry.race_id].append(entry)

    listed, items = listings(seated.keys(), viewer), []
    for finish in shown:
        took_part = viewer is not None and any(
            viewer.pk in (each.player_id, each.player.ghost_of_id) for each in seated[finish.race_id]
        )
        listing = listed[finish.race_id] if took_part or finish.public or finish.on_board else Listing(None, None)
        items.append(
            PastRace(
                race=listing.code,
                replay_url=listing.replay_url,
                rating_change=finish.change if finish.rated and finish.rated_as_id == player.pk else None,
                opponents=_opponents(finish, seated[finish.race_id]),
                **{name: getattr(finish, name) for name in _OWN_FIELDS},
            )
        )
    return Page(items=items, count=finishes.count())


def _opponents(finish: Finish, entries: list[Entry]) -> list[Opponent]:
    """Those whose runs count, the best first."""
    runs = sorted(counted(entries), key=lambda entry: (entry.place or 0, entry.pk))
    return [
        Opponent(id=each.pk, name=each.name, kind=each.kind, deleted=each.deleted, place=standing.place)
        for run, standing in zip(runs, standings(runs), strict=True)
        if (each := run.player) and run.pk != finish.pk
    ]
