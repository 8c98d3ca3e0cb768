"""Storing puzzles: the shipped ones, and those from the post-mortems of a player's own games."""

from games.players.models import Player
from games.puzzles.models import Puzzle
from games.puzzles.seeds import shipped
from games.races.models import Entry, Race, Result
from games.races.storage.log import read_log
from games.replays.marks import Mark
from games.replays.post_mortems import is_current, request_study
from games.rules import RESTART, UNDO
from games.standings.models import Finish

GAMES_LOOKED_AT = 20
_STUDIES_AT_ONCE = 2  # the queue is shared with those who are waiting at a replay


def stock_seeds(game: str) -> None:
    """Store the game's shipped puzzles. This is done on demand, so that start-up need not wait for it."""
    stored = set(Puzzle.objects.filter(game=game, entry=None).values_list("key", flat=True))
    missing = [
        Puzzle(
            game=game, key=key, layout=seed["position"], wins=seed["wins"], losses=seed["losses"], rating=seed["rating"]
        )
        for key, seed in shipped(game).items()
        if key not in stored
    ]
    Puzzle.objects.bulk_create(missing, ignore_conflicts=True)


def stock_own(player: Player, game: str) -> int:
    """Make puzzles of the losing moves in the player's latest games. Gives how many games are yet to be studied."""
    finishes = Finish.own_runs.filter(player=player, game=game, idle=False).order_by("-finished_at", "-race_id")
    latest = list(finishes.values_list("pk", flat=True)[:GAMES_LOOKED_AT])
    entries = Entry.objects.filter(pk__in=latest, puzzles=None).select_related("race__deal", "race__post_mortem")
    unstudied = 0
    for entry in entries.order_by("-pk"):
        race = entry.race
        if entry.result == Result.WON and not entry.moves.filter(move__in=(UNDO, RESTART)).exists():
            continue
        study = race.post_mortem.study if hasattr(race, "post_mortem") else None
        if study is None or not is_current(study):
            unstudied += 1
            if unstudied <= _STUDIES_AT_ONCE:
                request_study(race)
            continue
        marks = study["players"][race.entries.filter(pk__lt=entry.pk).count()]["marks"]
        own = [mark for mark in marks if mark["kind"] == "lost" and mark["seq"] > entry.head_start]
        Puzzle.objects.bulk_create(_puzzles_of(race, entry, own), ignore_conflicts=True)
    return unstudied


def _puzzles_of(race: Race, entry: Entry, marks: list[Mark]) -> list[Puzzle]:
    """One for each position, however often the player went wrong there."""
    game, log = race.new_game(), [move for move, _time_ms in read_log(entry.pk)] if marks else []
    puzzles = {}
    for mark in marks:
        seq = mark["seq"]
        game.replay(log[len(game.log) : seq - 1])
        puzzles[game.position] = Puzzle(
            game=race.game,
            key=f"{entry.pk}:{seq}",
            entry=entry,
            seq=seq,
            autoplay=race.autoplay,
            layout=game.position.to_json(),
            wins=[" ".join(mark["better"])],
            losses=[log[seq - 1]],
        )
    return list(puzzles.values())
