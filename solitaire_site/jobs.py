"""Everything that a server process does in the background. The ASGI application starts and stops it.

To add a job, write a blocking function that does whatever is due, and list it as `ThreadJob(function, every_s)`.
Work that touches sockets belongs on the event loop instead, as a `LoopJob`.
"""

from django.conf import settings
from django.db import connection

from games.accounts.mail import resets
from games.clubs.events import reminders
from games.clubs.live.clock import EventClock
from games.clubs.live.feeds import feeds
from games.clubs.membership import seasons
from games.clubs.posts import news
from games.clubs.posts.sending import send_due_posts
from games.clubs.weeks import keeping
from games.common.jobs import ThreadJob
from games.common.waits import WAITS
from games.deals import pool, verdicts
from games.followups import tasks as followups
from games.matches import recorded
from games.notices.push import queue, sending
from games.races.live.hub import hub
from games.realtime.switchboard import switchboard
from games.realtime.tasks import LoopJob
from games.standings import filing, ratings
from solitaire_site.operations import checkpoints

Job = LoopJob | ThreadJob


def all_jobs() -> list[Job]:
    event_clock = EventClock(hub.database, hub.pulse)
    jobs: list[Job] = [
        # Sockets
        LoopJob(switchboard.close_lapsed_logins),
        LoopJob(switchboard.store_visits),
        # Races
        LoopJob(hub.journal.commit_batch),
        LoopJob(hub.pulse.keep_beating),
        LoopJob(hub.meet_deadlines),
        LoopJob(hub.sweep),
        LoopJob(hub.close_barred_watchers),
        LoopJob(hub.note_attended_races),
        # Clubs
        LoopJob(event_clock.advance_events),
        LoopJob(feeds.update_followers),
        ThreadJob(reminders.remind_entrants, every_s=WAITS.sweep),
        ThreadJob(keeping.finish_weeks, every_s=3 * WAITS.sweep, delay_s=WAITS.sweep),
        ThreadJob(seasons.close_ended, every_s=3 * WAITS.sweep, delay_s=WAITS.sweep),
        ThreadJob(news.post_mornings, every_s=10 * WAITS.sweep, delay_s=WAITS.sweep),
        ThreadJob(send_due_posts, every_s=WAITS.sweep, wake=news.queued),
        # Matches and notices
        ThreadJob(recorded.lapse_runs, every_s=3 * WAITS.sweep, delay_s=WAITS.sweep),
        ThreadJob(sending.send_due, every_s=WAITS.sweep, wake=queue.queued),
        # Deals, ratings and accounts
        ThreadJob(pool.refill_pool, every_s=60, wake=pool.drawn_from, delay_s=WAITS.refill),
        ThreadJob(verdicts.find_owed_verdicts, every_s=WAITS.sweep, wake=verdicts.newly_owed),
        ThreadJob(filing.file_the_unfiled, every_s=3 * WAITS.sweep, wake=filing.left_unfiled, delay_s=WAITS.sweep),
        ThreadJob(ratings.rate_all_stale, every_s=3 * WAITS.sweep, wake=ratings.left_stale, delay_s=WAITS.sweep),
        ThreadJob(followups.run_overdue, every_s=3 * WAITS.sweep, delay_s=WAITS.sweep),
    ]
    if settings.SENDS_MAIL:
        jobs.append(ThreadJob(resets.send_due_mail, every_s=WAITS.sweep, wake=resets.sent))
    if settings.REDIS_URL:
        jobs += [LoopJob(hub.relay.publish), LoopJob(hub.relay.listen)]
    if connection.vendor == "sqlite":
        jobs.append(LoopJob(checkpoints.keep_log_short))
    return jobs
