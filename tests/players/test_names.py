import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.common.errors import Refused
from games.players.models import Player
from games.players.names import BOT_NAMES, clean_name, person_name
from games.players.services import rename_player
from tests.clients import Guest, Visitor

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("  Ann \t\n Lee ", "Ann Lee"),
        ("Zoe\u0308", "Zoë"),
        ("李小龍", "李小龍"),
        ("مهر\u200cناز", "مهر\u200cناز"),
        ("👩\u200d🚀", "👩\u200d🚀"),
        ("\u202eAnn\0\ud800", "Ann"),
        ("\u3164\u200b\u200d", ""),
        ("Sam\u034f", "Sam"),
        ("S\u200da\ufe0fm\U000e0101\u00ad\u180b", "Sam"),
        ("Zoe\u034f\u0308", "Zoë"),
        ("\ufe0f", ""),
        ("\u0301 \u200b\u20dd\u17b4\u2800\U0001d159\ufffc", ""),
        ("Ann \u0301Lee", "Ann Lee"),
        ("❤\ufe0f\ufe0f\u200d", "❤\ufe0f"),
        ("<b>'; --", "<b>'; --"),
    ],
)
def test_cleaning(typed, name):
    assert clean_name(typed) == name


@pytest.mark.parametrize(
    "name",
    [
        "🏳\ufe0f\u200d🌈",
        "👩🏽\u200d🚀",
        "1\ufe0f\u20e3",
        "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
        "葛\U000e0100城",
        "ශ්\u200dරී",
        "അവന്\u200d",
        "ᠨᠠ\u180bᠷ\u180eᠠ",
        "น้ำ",
    ],
)
def test_emoji_and_scripts_keep_what_they_need(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    "name",
    [
        *BOT_NAMES.values(),
        *("You", "yOU", "Y o u", "You\u034f", "Y\u043eu", "Ｙｏｕ", "FASTB0T", "Deleted\u00a0player"),
        *("Sam (ghost)", "Sam( Ghost )\ufe0f", "Sam （ghost）", "Sam (ghost) (2)"),
    ],
)
def test_reserved_names_are_refused_for_people_only(name):
    with pytest.raises(Refused, match="Choose another name"):
        person_name(name)
    assert clean_name(name)


@pytest.mark.parametrize("name", ["Young", "Example bot", "Ghost", "Yoü"])
def test_names_near_the_reserved_are_free(name):
    assert person_name(name) == name


@pytest.mark.parametrize("name", ["You", "\ufe0f"])
def test_a_stored_name_can_be_kept(db, name):
    player = Player.objects.create(name=name)
    rename_player(player, name)
    assert Player.objects.get(pk=player.pk).name == name


@given(st.text(max_size=10))
def test_a_clean_name_is_trimmed_and_storable(typed):
    name = clean_name(typed)
    assert name == name.strip() == name.encode().decode().replace("\0", "")


def test_names_over_the_api(servers):
    guest = Guest(servers[0], " Ann\0 ")
    assert guest.get("me") == {"id": guest.id, "name": "Ann"}
    assert guest.refusal("PATCH", "me", name="x" * 33) == (422, "name_too_long")
    assert guest.refusal("PATCH", "me", name=" ") == (422, "name_empty")
    assert guest.refusal("PATCH", "me", name="you") == (422, "name_reserved")
    assert Visitor(servers[0]).refusal("POST", "guests", name="Fast bot") == (422, "name_reserved")
    assert guest.request("PATCH", "me", json={"name": "Анна"}).json()["name"] == "Анна"
    assert Visitor(servers[0]).request("POST", "guests").json()["name"]
