import asyncio

from games.realtime.sockets import Postman, Socket
from games.realtime.tasks import in_slices
from tests.site.serving.test_admission import run


def test_a_chore_in_slices_misses_nothing_and_lets_other_work_in():
    async def scenario():
        done = []
        async for some in in_slices(range(250)):
            done += some
            asyncio.get_running_loop().call_soon(done.append, "move")
        assert done == [*range(100), "move", *range(100, 200), "move", *range(200, 250), "move"]

    run(scenario())


def test_a_clogged_socket_delays_no_other_and_keeps_its_order():
    async def scenario():
        postman, reads_again, sent = Postman(), asyncio.Event(), asyncio.Queue()

        async def send(message):
            if message["text"].startswith("stuck"):
                await reads_again.wait()
            sent.put_nowait(message["text"])

        stuck, other = Socket(postman, send, 1, ""), Socket(postman, send, 2, "")
        async with asyncio.timeout(30):
            for number in range(4):
                stuck.post(f"stuck {number}")
                other.post(f"other {number}")
                assert await sent.get() == f"other {number}"
            assert (stuck.clogged, other.clogged) == (True, False)
            reads_again.set()
            return [await sent.get() for _ in range(4)]

    assert run(scenario()) == [f"stuck {number}" for number in range(4)]
