"""Each race is studied once, in a solver process, when its replay is first opened."""

import logging
from concurrent.futures import Future
from functools import partial

from django.db import connection

from games.clock import now_ms
from games.deals import workers
from games.races import secrecy
from games.races.models import Race
from games.replays.file import Replay
from games.replays.models import PostMortem
from games.replays.queries import replay_of
from games.replays.study import Study, study_race, study_times

logger = logging.getLogger(__name__)

# A claim lapses, so that a study is taken up again if its process died.
CLAIM_MS = 120_000

# Apart from the pool for hints, which a long study would keep waiting.
studies = workers.WorkerPool("studies", workers=1, waiting=8)


def request_study(race: Race) -> Study | None:
    """The race's study, or None while it is being worked out."""
    row, now = PostMortem.objects.get_or_create(race=race)[0], now_ms()
    if row.study is not None or row.claimed_until > now:
        study: Study | None = row.study
        return study and _with_progress(race, study)
    mine = PostMortem.objects.filter(race=race)
    if mine.filter(claimed_until=row.claimed_until).update(claimed_until=now + CLAIM_MS):
        try:
            replay = replay_of(race)
            studies.submit(study_race, replay, race.deal.solution.split()).add_done_callback(
                partial(_store, race.pk, replay)
            )
        except workers.Busy:
            mine.update(claimed_until=0)  # the next request tries again
    return None


def study_for(race: Race, viewer_id: int | None) -> tuple[Study | None, str | None]:
    """The study without the winning lines that the viewer may not see, and why they are missing."""
    study, withheld = request_study(race), secrecy.access(race.deal, viewer_id).wins
    if study is None or withheld is None:
        return study, None
    study["solution"] = []
    for run in study["players"]:
        if run["losing_move"]:
            run["losing_move"]["winning_line"] = []
    return study, str(withheld.message)


def forget_study(race: Race) -> None:
    """The hook for a finished race whose moves have changed."""
    PostMortem.objects.filter(race=race).delete()


def _with_progress(race: Race, study: Study) -> Study:
    """A study that an earlier version stored knows only the cards home."""
    if any("progress" not in run for run in study.get("players", ())):
        times = study_times(replay_of(race))
        study["lead_changes"] = times["lead_changes"]
        for run, timed in zip(study["players"], times["players"], strict=True):
            run["progress"] = timed["progress"]
    return study


def _store(race_id: int, replay: Replay, job: Future[Study]) -> None:
    try:
        # A study that overran would only do so again.
        study = study_times(replay) if isinstance(job.exception(), workers.Overran) else job.result()
        PostMortem.objects.filter(race_id=race_id).update(study=study)
    except Exception:
        logger.exception("Race %s could not be studied", race_id)
    finally:
        connection.close()  # no request ends on the pool's thread to do it
