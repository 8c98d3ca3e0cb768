"""A crowd's races are read in a few queries, and each is told what it would have been told alone."""

import asyncio

import pytest

from games.races.live import together
from games.races.live.view import Asked, load_view, load_views
from games.realtime.database import DatabaseAway
from tests.races.shortcuts import guest, play_moves, run, win
from tests.site.serving import test_admission
from tests.standings.shortcuts import new_deal, seated


def test_races_that_are_read_together_look_as_they_do_alone(db, clock, django_assert_num_queries):
    ann, bob, deal = guest("Ann"), guest("Bob"), new_deal()
    waiting, running = seated([ann, bob], deal), [run(clock, seated([ann, bob], deal)) for _ in range(6)]
    for number, race in enumerate(running[:5], 1):
        play_moves(race, ann, deal.solution.split()[:number])
        play_moves(race, bob, deal.solution.split()[:2])
    win(running[5], ann, 60_000)
    newcomers = [Asked(race.pk, {}, {ann.pk, bob.pk, None}) for race in [waiting, *running[:3]]]
    others = [
        Asked(running[3].pk, {ann.pk: 2}, {ann.pk}),
        Asked(running[4].pk, {}, {None}),
        Asked(running[5].pk, {}, {ann.pk}),
    ]

    assert load_views([*newcomers, *others, Asked(0, {}, ())]) == [*map(load_view, newcomers + others), None]
    with django_assert_num_queries(4):
        load_views(newcomers)


@pytest.mark.parametrize("shared_query", ["works", "fails"])
def test_only_a_crowd_is_read_together_and_everyone_is_answered(shared_query):
    batches = []

    class Database:
        async def read(self, query, asked):
            await asyncio.sleep(0)
            if query is load_view:
                return ("alone", asked)
            batches.append(len(asked))
            if shared_query == "fails":
                raise DatabaseAway
            return [None if each == 7 else ("together", each) for each in asked]

    async def scenario():
        reader = together.Together(Database())
        assert await reader.load(1) == ("alone", 1)
        answers = await asyncio.gather(*map(reader.load, range(64)))
        assert [asked for _how, asked in answers] == list(range(64))
        alone = [asked for how, asked in answers if how == "alone"]
        assert (batches, alone) == (([50, 10], [0, 1, 2, 3, 7]) if shared_query == "works" else ([50], [*range(64)]))

    test_admission.run(scenario())
