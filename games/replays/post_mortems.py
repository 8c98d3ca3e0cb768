"""Each race is studied once, in a solver process, when its replay is first opened."""

import logging
from concurrent.futures import Future
from functools import partial

from django.db import connection

from games.clock import now_ms
from games.common.jobs import claim
from games.deals import workers
from games.races.models import Race
from games.races.visibility import secrecy
from games.replays.file import Replay
from games.replays.marks import mark_of_loss
from games.replays.models import PostMortem
from games.replays.queries import replay_of
from games.replays.study import Study, study_race, study_times, turning_point_of

logger = logging.getLogger(__name__)

# A claim lapses, so that a study is taken up again if its process died.
CLAIM_MS = 120_000

# Not the pool that hints use, since a long study would keep them waiting.
studies = workers.WorkerPool("studies", workers=1, waiting=8)


def request_study(race: Race) -> Study | None:
    """The race's study, or None while it is being worked out."""
    row, now = PostMortem.objects.get_or_create(race=race)[0], now_ms()
    study: Study | None = row.study
    if study is not None and is_current(study):
        return study
    if row.claimed_until <= now and claim(row, claimed_until=now + CLAIM_MS):
        try:
            replay = replay_of(race)
            studies.submit(study_race, replay, race.deal.solution.split()).add_done_callback(
                partial(_store, race.pk, replay)
            )
        except workers.Busy:
            PostMortem.objects.filter(race=race).update(claimed_until=0)  # the next request tries again
    return study and _brought_up_to_date(replay_of(race), study)


def study_for(race: Race, viewer_id: int | None) -> tuple[Study | None, str | None]:
    """The study without the winning lines that the viewer may not see, and why they are missing."""
    study, withheld = request_study(race), secrecy.access(race.deal, viewer_id).wins
    if study is None or withheld is None:
        return study, None
    study["solution"] = []
    for run in study["players"]:
        if run["losing_move"]:
            run["losing_move"]["winning_line"] = []
        for mark in run["marks"]:
            mark["better"] = []
    return study, str(withheld.message)


def is_current(study: Study) -> bool:
    """False for a study that an earlier release stored, which has no marks."""
    return all("marks" in run for run in study.get("players", ()))


def forget_study(race: Race) -> None:
    """The hook for a finished race whose moves have changed."""
    PostMortem.objects.filter(race=race).delete()


def _brought_up_to_date(replay: Replay, stored: Study) -> Study:
    """Stands in for a study that an earlier version stored, while the race is studied again."""
    study = study_times(replay)
    study["verdict"], study["solution"] = stored["verdict"], stored["solution"]
    for run, old in zip(study["players"], stored["players"], strict=True):
        run["verdict"], run["losing_move"] = old["verdict"], old["losing_move"]
        if losing := run["losing_move"]:
            run["marks"] = [mark_of_loss(losing["seq"], losing["time_ms"], losing["winning_line"])]
    study["turning_point"] = turning_point_of(replay, study)
    return study


def _store(race_id: int, replay: Replay, job: Future[Study]) -> None:
    try:
        rows = PostMortem.objects.filter(race_id=race_id)
        if isinstance(job.exception(), workers.Overran):  # a retry would overrun too
            old = rows.values_list("study", flat=True).first()
            rows.update(study=_brought_up_to_date(replay, old) if old else study_times(replay))
        else:
            rows.update(study=job.result())
    except Exception:
        logger.exception("Race %s could not be studied", race_id)
    finally:
        connection.close()  # Django closes connections when a request ends, and this thread has none
