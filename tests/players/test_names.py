import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.players.names import clean_name
from tests.clients import Guest, Visitor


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
        ("<b>'; --", "<b>'; --"),
    ],
)
def test_cleaning(typed, name):
    assert clean_name(typed) == name


@settings(derandomize=True, database=None)
@given(st.text(max_size=10))
def test_a_clean_name_is_trimmed_and_storable(typed):
    name = clean_name(typed)
    assert name == name.strip() == name.encode().decode().replace("\0", "")


def test_names_over_the_api(servers):
    guest = Guest(servers[0], " Ann\0 ")
    assert guest.get("me") == {"id": guest.id, "name": "Ann"}
    assert guest.refusal("PATCH", "me", name="x" * 33) == (422, "name_too_long")
    assert guest.refusal("PATCH", "me", name=" ") == (422, "name_empty")
    assert guest.request("PATCH", "me", json={"name": "Анна"}).json()["name"] == "Анна"
    assert Visitor(servers[0]).request("POST", "guests").json()["name"]
