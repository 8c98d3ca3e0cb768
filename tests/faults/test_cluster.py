"""Two processes on PostgreSQL and Redis, with races running while one of the four fails."""

import time

from tests.clients import Guest, start_race
from tests.faults.racers import Races


def test_one_server_is_killed_and_later_the_other_is_stopped(own_cluster):
    first, second = own_cluster
    with Races(own_cluster) as races:
        first.kill()
        races.wait_for_acks()
        first.start()
        assert second.stop() == 0
        races.wait_for_acks()
        races.finish(first)


def test_postgres_restarts(own_cluster, own_postgres):
    with Races(own_cluster) as races:
        own_postgres.stop()
        with races.unacked():
            assert own_cluster[0].health() == (503, ["database"])
            assert races.racers[0].guest.refusal("GET", f"races/{races.racers[0].code}") == (503, "unavailable")
        own_postgres.start()
        races.wait_for_acks()
        races.finish(own_cluster[0])


def test_redis_is_flushed_restarted_and_away_while_a_room_sits_idle(own_cluster, redis):
    ann, bob = Guest(own_cluster[0]), Guest(own_cluster[1])
    _, (hers, his) = start_race(ann, bob)
    with Races(own_cluster) as races:
        redis.client.flushall()
        races.wait_for_progress()
        redis.stop()
        redis.start()
        races.wait_for_progress()

        redis.stop()
        back_at = time.monotonic() + 30
        assert own_cluster[0].health() == (503, ["redis"])
        races.wait_for_acks()
        races.wait_for_progress()
        races.finish(own_cluster[0])
        time.sleep(max(0, back_at - time.monotonic()))
        redis.start()

    # Presence and reactions travel only through Redis, so they show that both processes are listening again.
    hers.play(["1-a"])
    his.progress(ann, 1)
    for listener, other in [(his, ann), (hers, bob)]:
        listener.next("presence", lambda frame, other=other: other.id not in frame["connected"])
        listener.next("presence", lambda frame, other=other: other.id in frame["connected"])
    hers.send("react", reaction="nice")
    assert his.next("reaction")["player"] == ann.id
    assert own_cluster[0].health() == (200, [])
