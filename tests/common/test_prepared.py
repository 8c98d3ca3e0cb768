import pytest
from django.db.models import F, QuerySet

from games.common.prepared import insert, prepared, update_columns
from games.players.models import Player
from games.races.models import Entry
from tests.races.shortcuts import guest
from tests.standings.shortcuts import seated

pytestmark = pytest.mark.django_db


def seats(name: str, after: int) -> QuerySet[Entry]:
    named = Entry.objects.filter(player__name=name, pk__gt=after, race__pk__gte=after, ready=False)
    return named.select_related("player", "race__deal").order_by("-pk")


def test_a_prepared_query_gives_what_the_plain_one_does(django_assert_num_queries):
    for name in ("Ann", "100%s", "Ann", "2000000001"):
        seated([guest(name)])
    quick = prepared(seats)
    for name in ("Ann", "100%s", "2000000001", "Nobody"):
        for after in range(4):
            with django_assert_num_queries(1):
                found = [(each.pk, each.player.name, each.race.deal.layout) for each in quick(name, after)]
            assert found == [(each.pk, each.player.name, each.race.deal.layout) for each in seats(name, after)]
    assert len(quick("Ann", 0)) == 2


def test_an_argument_that_is_not_a_plain_filter_is_caught():
    with pytest.raises(AssertionError, match="must filter by each"):
        prepared(lambda name: Player.objects.filter(name__contains=name))("Ann")


def test_only_the_named_columns_are_written():
    player = guest("Ann")
    player.name, player.banned = "Bob", True
    update_columns(player, ["banned"])
    assert list(Player.objects.values_list("name", "banned")) == [("Ann", True)]


@pytest.mark.parametrize(
    "shape",
    [
        lambda rows: rows.values("pk", "race__deal__layout", "ready"),
        lambda rows: rows.values_list("ready", "player__name"),
        lambda rows: rows.values_list("ready", "player__name", named=True),
        lambda rows: rows.values_list("ready", flat=True),
    ],
)
def test_rows_keep_their_shape_and_types(shape):
    seated([guest("Ann")])
    (quick,), (plain,) = prepared(lambda name: shape(seats(name, 0)))("Ann"), shape(seats("Ann", 0))
    assert repr(quick).removeprefix("named") == repr(plain).removeprefix("Row")


def test_an_inserted_row_and_a_prepared_one_are_whole_models():
    insert(made := Player(name="Ann"))
    (read,) = prepared(lambda pk: Player.objects.filter(pk=pk).select_related("user").annotate(again=F("name")))(
        made.pk
    )
    assert (read, read.user, read.again, read.created_at) == (made, None, "Ann", made.created_at)
    read.save()
    made.save()
    assert Player.objects.count() == 1
