"""Links unfurl with pictures of their own, which give no deal away."""

import io
import re
from urllib.parse import urlsplit

import pytest
from PIL import Image

from games.clock import DAY_MS
from games.deals.models import Deal
from games.pictures import subjects
from games.pictures.lettering import can_draw, fitting_font
from games.pictures.subjects import of_challenge, of_event, of_race
from games.races.challenges import issue_challenge
from games.races.models import Race, Sighting
from games.races.rooms.hosting import enter_daily
from games.rules import VARIANTS
from tests.clubs.shortcuts import held, new_club, new_event
from tests.races.shortcuts import guest, run, win
from tests.standings.shortcuts import client_of, play, seated

pytestmark = pytest.mark.django_db


def picture_of(page):
    path = urlsplit(re.search(r'property="og:image" content="([^"]+)"', client_of().get(page).text)[1]).path
    response = client_of().get(path)
    image = Image.open(io.BytesIO(response.content))
    assert (response["Content-Type"], image.size) == ("image/png", (1200, 630))
    return response.content


def test_each_kind_of_link_has_its_own_picture(clock):
    ann = guest("Ánn 李 🎴 " + "W" * 20)
    race = win(run(clock, seated([ann])), ann, 90_000)
    crowd = play(clock, {ann: "resigned", **{guest(): "timeout" for _ in range(7)}})
    pages = [f"/r/{each.code}" for each in (race, crowd, seated([ann]))] + [f"/replays/{race.code}"]
    pages += [f"/replays/{crowd.code}", f"/c/{issue_challenge(race, ann).code}", f"/players/{ann.pk}"]
    pages += [f"/e/{new_event(ann, ann, club=club).code}" for club in (None, new_club(ann))]
    assert len(set(map(picture_of, pages))) == len(pages)
    missing = [f"/{kind}/404/picture.png" for kind in ("r", "c", "e", "replays", "players")]
    assert {client_of().get(path).status_code for path in missing} == {404}


def test_a_picture_tells_nothing_of_a_withheld_deal_and_is_no_sight_of_it(clock):
    ann, bob = guest(), guest()
    race = win(run(clock, enter_daily(ann, "tuxedo")), ann, 90_000)
    pages = (f"r/{race.code}", f"replays/{race.code}", f"c/{issue_challenge(race, ann).code}")
    before = [client_of(bob).get(f"/{page}/picture.png").content for page in pages]
    assert all(content.startswith(b"\x89PNG") for content in before)
    assert not Sighting.objects.filter(player=bob).exists()
    Deal.objects.filter(pk=race.deal_id).update(number=7, layout=VARIANTS["tuxedo"].deal(7).to_json())
    assert [client_of(bob).get(f"/{page}/picture.png").content for page in pages] == before
    race.deal.save()
    clock.advance(2 * DAY_MS)
    assert of_race(Race.objects.get(pk=race.pk), replay=True).rows[0].curve[-1] == (1, 100)


@pytest.mark.parametrize("public", [True, False])
def test_an_events_picture_names_people_only_if_its_club_is_public(clock, public):
    ann, bob = guest("Ann"), guest("Bob")
    event = held(clock, ann, {ann: 90.0, bob: 2}, club=new_club(ann, bob, public=public))
    assert (event.status, ("1. Ann", "1 point") in [row[:2] for row in of_event(event).rows]) == ("finished", public)


def test_a_name_is_drawn_whole_and_right_or_not_at_all(clock):
    assert all(map(can_draw, ["Dvořák", "Анна (2)", "Νίκος", "Nguyễn ♠", "O’Neil"]))
    for name in ("田中 太郎", "Ann 李", "प्रिया शर्मा", "محمد", "שרה", "Ann 🎴"):
        player = guest(name)
        race = win(run(clock, seated([player])), player, 90_000)
        for poster in (of_race(race), of_challenge(issue_challenge(race, player))):
            assert (can_draw(poster.heading), poster.rows[0].name) == (True, "A player")
        assert f'og:title" content="{name}' in client_of().get(f"/replays/{race.code}").text
    assert fitting_font("W" * 32, 36, 300).getlength("W" * 32) <= 300


def test_a_replays_moves_are_played_through_once(clock, monkeypatch):
    race = win(run(clock, seated([ann := guest()])), ann, 90_000)
    first = of_race(race, replay=True)
    monkeypatch.delattr(subjects, "read_log")
    assert (of_race(race, replay=True), first.rows[0].curve[-1]) == (first, (1, 100))
