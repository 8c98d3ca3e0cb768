from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Router, Schema
from pydantic import BaseModel, Field

from games.common import limits
from games.common.costly import waits_for_solver
from games.common.errors import Refused
from games.common.schemas import GameKey, Id
from games.players.auth import SIGNED_IN, caller
from games.players.models import Player
from games.puzzles.judging import Judgement, judge
from games.puzzles.models import Attempt
from games.puzzles.ratings import settle, standing_of
from games.puzzles.setting import require_puzzles, set_puzzle, withheld
from games.puzzles.stock import stock_own, stock_seeds
from games.races.visibility import secrecy
from games.rules import VARIANTS
from games.standings.skill import PROVISIONAL_RACES

router = Router(tags=["puzzles"], auth=SIGNED_IN)


class PuzzleRating(BaseModel):
    rating: int
    provisional: bool


class Origin(BaseModel):
    race: str
    seq: int


class SetPuzzle(BaseModel):
    attempt: int
    position: dict[str, Any]
    autoplay: bool
    rating: int | None = Field(description="Null for one of the caller's own.")
    own: Origin | None = Field(description="The caller's losing move that it came from.")


class NextPuzzle(BaseModel):
    puzzle: SetPuzzle | None
    you: PuzzleRating
    studying: int = Field(description="How many of the caller's latest games have yet to be searched for puzzles.")


class Answer(Schema):
    move: str | None = Field(max_length=20, description="Null gives up.")


class Marking(BaseModel):
    verdict: str | None = Field(description="Of the position after the move. `unknown` settles nothing.")
    why: str | None
    stuck: str | None = Field(description="A card that can never get home after the move.")
    solved: bool | None = Field(description="By the first answer that was decided.")
    winning_moves: list[str] = Field(description="Once the caller has found one, or given up.")
    you: PuzzleRating
    change: int | None


@router.post("puzzles/{game}/next", response=NextPuzzle)
def next_puzzle(request: HttpRequest, game: GameKey, wait_for_own: bool = False) -> NextPuzzle:
    """With `wait_for_own`, no shipped puzzle is set while the caller's games are being searched."""
    require_puzzles(VARIANTS[game])
    limits.SOLVER.spend(limits.address_of(request))
    player, puzzle = caller(request), None
    stock_seeds(game)
    studying = stock_own(player, game)
    if attempt := set_puzzle(player, game, own_only=wait_for_own and studying > 0):
        found = attempt.puzzle
        own = Origin(race=found.entry.race.code, seq=found.seq or 0) if found.entry else None
        rating = None if own else round(found.rating)
        puzzle = SetPuzzle(attempt=attempt.pk, position=found.layout, autoplay=found.autoplay, rating=rating, own=own)
    return NextPuzzle(puzzle=puzzle, you=_rating_of(player, game), studying=studying)


@router.post("puzzle-attempts/{attempt_id}", response=Marking)
@waits_for_solver
def answer_puzzle(request: HttpRequest, attempt_id: Id, answer: Answer) -> Marking:
    """Only the first answer counts. Later ones are judged but not recorded."""
    limits.SOLVER.spend(limits.address_of(request))
    player = caller(request)
    attempt = Attempt.objects.filter(pk=attempt_id, player=player).select_related("puzzle").first()
    if attempt is None:
        raise Refused("not_found", _("That puzzle was not set to you. Ask for the next one."), 404)
    puzzle = attempt.puzzle
    secrecy.require(withheld(puzzle, player))
    gives_up = answer.move is None
    found = Judgement("unwinnable") if answer.move is None else judge(puzzle, answer.move)
    if found.verdict != "unknown":
        attempt = settle(attempt, solved=found.verdict == "winnable")
    return Marking(
        verdict=None if gives_up else found.verdict,
        why=found.why,
        stuck=found.stuck,
        solved=attempt.solved,
        winning_moves=[line.split()[0] for line in puzzle.wins if gives_up or found.verdict == "winnable"],
        you=_rating_of(player, puzzle.game),
        change=round(attempt.rating) - round(attempt.before) if attempt.number else None,
    )


def _rating_of(player: Player, game: str) -> PuzzleRating:
    skill, rated = standing_of(player, game)
    return PuzzleRating(rating=round(skill.rating), provisional=rated < PROVISIONAL_RACES)
