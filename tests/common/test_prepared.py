from importlib import import_module
from inspect import signature
from itertools import product

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db.models import F, Model, Q, QuerySet, Value
from django.db.models.expressions import DatabaseDefault
from django.utils import timezone

from games.accounts.models import Announcement
from games.clock import now_ms
from games.clubs.models import Event
from games.common.prepared import ALL_PREPARED, NotPreparable, insert, prepared, update_columns
from games.matches.models import Match
from games.matches.playing import create_match
from games.players.models import ForbiddenWord, Player, Token
from games.players.services import issue_token
from games.races.models import Entry, Race
from tests.clubs.shortcuts import new_event, table_of
from tests.races.shortcuts import guest, run, win
from tests.standings.shortcuts import new_deal, seated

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


def _longer(name):
    return len(name) > 3


@pytest.mark.parametrize(
    "misuse",
    [
        lambda name, pk: Q(name=name, pk=pk, created_at__lt=now_ms()),
        lambda name, pk: Q(name=name, pk=pk, user__date_joined__lt=timezone.now()),
        lambda name, pk: Q(name=name, pk=pk) if pk else Q(),
        lambda name, pk: Q(name=name, pk=pk, banned=pk > 5),
        lambda name, pk: Q(name=name, pk=pk, banned=name == "Ann"),
        lambda name, pk: Q(name=name, pk=pk, banned=name.startswith("A")),
        lambda name, pk: Q(name=name, pk=pk, banned=_longer(name)),
        lambda name, pk: Q(name=name, pk=max(pk, 5)),
        lambda name, pk: Q(name=name, pk__range=(pk, pk + 1)),
        lambda name, pk: Q(name__iexact=name, pk=pk),
        lambda name, pk: Q(name=name, name__contains=name, pk=pk),
        lambda name, pk: Q(name=name),
    ],
)
def test_what_would_be_frozen_or_changed_is_refused(misuse):
    def players(name: str, pk: int):
        return Player.objects.filter(misuse(name, pk))

    with pytest.raises(NotPreparable):
        prepared(players)("A_n", 1)


def test_none_and_values_that_only_the_database_knows_are_refused():
    with pytest.raises(NotPreparable):
        prepared(seats)(None, 0)
    with pytest.raises(NotPreparable, match="database default"):
        insert(Player(name=DatabaseDefault(Value("Ann"))))
    with pytest.raises(NotPreparable, match="expression"):
        update_columns(Player(pk=1, name=F("kind")), ["name"])


def _facts(row):
    """A model's fields and the related rows that came with it. Other rows are compared as they are."""
    if not isinstance(row, Model):
        return tuple(row) if isinstance(row, tuple) else row
    fields = {name: value for name, value in vars(row).items() if name != "_state"}
    related = {name: each and vars(each) | {"_state": None} for name, each in row._state.fields_cache.items()}
    return type(row), fields, related


def _use_the_site(clock, client):
    """Leaves rows for every prepared query to find."""
    ann, bob = guest("Ann"), guest("Bob")
    deal = new_deal()
    for _ in range(2):
        win(win(run(clock, seated([ann, bob], deal)), ann, 60_000), bob, 70_000)
    table_of(new_event(ann, ann, bob), bob)
    run(clock, seated([ann, bob]))
    issue_token(ann)
    create_match(ann, "tuxedo")
    Announcement.objects.create(text="Back soon")
    ForbiddenWord.objects.create(word="toad")
    Player.objects.create(name="Cat", user=User.objects.create(username="cat"))
    client.post("/api/v1/session", {}, "application/json")


def _values_for(parameter):
    if parameter.annotation is str:
        stored = [(Race, "code"), (Event, "code"), (Token, "digest"), (Session, "pk"), (Match, "code")]
        texts = [text for model, name in stored for text in model.objects.values_list(name, flat=True)]
        return ["tuxedo", "easy", "%", *texts]
    models = [each for each in apps.get_models() if f"_{parameter.name}".endswith(f"_{each._meta.model_name}_id")]
    ids = [pk for model in models for pk in model.objects.values_list("pk", flat=True)[:4]]
    return [0, *ids] if models else [0, 1, now_ms() + 10**9]


def test_every_prepared_query_of_the_site_gives_what_the_orm_does(site, client):
    _use_the_site(site, client)
    import_module("solitaire_site.jobs")
    queries = [each for each in ALL_PREPARED if each.__module__.startswith("games.")]
    for query in queries:
        found = 0
        for arguments in product(*map(_values_for, signature(query).parameters.values())):
            rows = query(*arguments)
            assert [*map(_facts, rows)] == [*map(_facts, query.__wrapped__(*arguments))], (query.__name__, arguments)
            found += len(rows)
        assert found, f"{query.__name__} found nothing; give it rows in _use_the_site"
    assert len(queries) > 20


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

    def rows(name: str):
        return shape(seats(name, 0))

    (quick,), (plain,) = prepared(rows)("Ann"), rows("Ann")
    assert repr(quick).removeprefix("named") == repr(plain).removeprefix("Row")


def test_an_inserted_row_and_a_prepared_one_are_whole_models():
    insert(made := Player(name="Ann"))

    def players(pk: int):
        return Player.objects.filter(pk=pk).select_related("user").annotate(again=F("name"))

    (read,) = prepared(players)(made.pk)
    assert (read, read.user, read.again, read.created_at) == (made, None, "Ann", made.created_at)
    read.save()
    made.save()
    assert Player.objects.count() == 1
