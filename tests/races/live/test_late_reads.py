"""A process's copy of a race, when pub/sub is quicker than a read of the database."""

import asyncio

from games.races.live.race import LiveRace
from games.races.live.relay import Relay
from games.races.live.view import Asked, load_view
from tests.races.shortcuts import guest, play_moves, run
from tests.site.serving import test_admission
from tests.standings.shortcuts import new_deal, seated


def test_a_move_that_is_heard_of_while_its_board_is_first_read_reaches_that_board(db, clock):
    ann, bob, deal = guest("Ann"), guest("Bob"), new_deal()
    stored = run(clock, seated([ann, bob], deal))
    reads = [load_view(Asked(stored.pk, {}, present)) for present in ({bob.pk}, {ann.pk, bob.pk})]
    play_moves(stored, ann, deal.solution.split()[:1])
    reads.append(load_view(Asked(stored.pk, {}, {ann.pk, bob.pk})))

    class Database:
        async def read(self, *_):
            if len(reads) == 2:
                race.hear_progress(ann.pk, 1, 1, 0)
            return reads.pop(0)

    race = LiveRace(stored.pk, Database(), None, Relay(None))

    async def scenario():
        assert await race.refresh()
        assert race.seats[ann.pk].game is None
        assert await race.refresh()
        await asyncio.sleep(0)
        assert race.seats[ann.pk].loaded == 1

    test_admission.run(scenario())
