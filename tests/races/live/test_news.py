import msgspec
import redis

from tests.clients import Guest, start_race


def test_a_process_is_sent_only_the_news_of_races_that_it_follows(cluster):
    one, other = cluster
    with redis.Redis.from_url(one.env["REDIS_URL"]) as client, client.pubsub() as overheard:
        overheard.psubscribe("*")
        assert overheard.get_message(timeout=30)["type"] == "psubscribe"
        apart, (alone,) = start_race(Guest(one))
        shared, (hers, his) = start_race(ann := Guest(one), Guest(other))
        for socket in (alone, hers):
            socket.play(["1-a"])
            socket.send("react", reaction="nice")
            socket.sync()
        assert his.next("reaction")["player"] == ann.id
        ids, told = dict(one.query("SELECT code, id FROM races_race")), set()
        while message := overheard.get_message(timeout=0.1 if ids[shared] in told else 30):
            news = msgspec.msgpack.decode(message["data"])
            told |= {item[0] for items in news.values() if isinstance(items, list) for item in items}
    assert (ids[shared] in told, ids[apart] in told) == (True, False)
