"""A table that points at a player is safe in merging and pruning by itself, and cannot be overlooked elsewhere."""

import json

import pytest

from games.accounts.login.merging import NOT_SIMPLY_MOVED, merge_guest
from games.accounts.models import Admission
from games.accounts.moderation.reports import report
from games.accounts.personal_data.export import export_json
from games.accounts.services import delete_account
from games.clock import now_ms
from games.clubs.models import Season
from games.lobby.pairing import race_now
from games.matches.playing import create_match, join
from games.players.blocks import block
from games.players.models import Player
from games.players.references import references_to_players
from games.players.services import issue_token
from games.puzzles.setting import set_puzzle
from games.puzzles.stock import stock_seeds
from games.races.pruning import prune
from tests.accounts.shortcuts import member
from tests.clubs.shortcuts import new_club, new_event
from tests.races.shortcuts import guest
from tests.standings.shortcuts import play

# Where a person finds each reference in their download, or why it is not there.
IN_THE_DOWNLOAD = {
    "players.Player.ghost_of": "a copy of the name",
    "players.Player.merged_into": "races",
    "players.Token.player": "tokens",
    "players.BarredName.player": "barred_names",
    "players.Block.player": "blocks",
    "players.Block.blocked": "would tell them who has blocked them",
    "accounts.Admission.player": "invited_at",
    "accounts.Report.reporter": "reports",
    "accounts.Report.player": "would give away who reported them",
    "clubs.Membership.player": "clubs",
    "clubs.SeasonPlace.player": "seasons",
    "clubs.WeekPlace.player": "weeks",
    "clubs.Event.organiser": "events",
    "clubs.Entrant.player": "events",
    "races.Room.owner": "rooms",
    "races.Member.player": "rooms",
    "races.Race.host": "rooms",
    "races.Entry.player": "races",
    "races.Entry.played_as": "races",
    "races.Sighting.player": "would give away secret deals",
    "accounts.DeviceLink.player": "lasts ten minutes",
    "matches.Match.starter": "matches",
    "matches.Match.joiner": "matches",
    "matches.Match.invited": "notices",
    "notices.Notice.player": "notices",
    "notices.Notice.actor": "belongs to whoever was told",
    "notices.Mute.player": "muted_pushes",
    "notices.Subscription.player": "push_browsers",
    "lobby.Seek.player": "lasts a few seconds",
    "puzzles.Attempt.player": "puzzles",
    "standings.Finish.player": "races",
    "standings.Finish.rated_as": "races",
    "standings.Record.player": "worked out from the races",
    "standings.Rivalry.player": "worked out from the races",
    "standings.Rivalry.rival": "worked out from the races",
}


def pointing_at(player):
    return {str(field) for field in references_to_players() if field.model._base_manager.filter(**{field.name: player})}


@pytest.fixture
def busy_guest(db, clock):
    player = guest("Unmistakable")
    issue_token(player)
    player.barred_names.create(name="Unmistakable too")
    race = play(clock, {player: 60, (rival := guest()): 70})
    Admission.objects.create(player=player)
    player.device_links.create(digest="0", expires_at=0)
    player.mutes.create(kind="rated")
    player.subscriptions.create(endpoint="https://push.invalid/")
    join(create_match(rival, "tuxedo", player).pk, player)
    create_match(player, "tuxedo", rival)
    for one, other in [(player, rival), (rival, player)]:
        block(one, other)
        report(one, "", other, note="Unmistakable")
        report(one, "", other, race, note="Unmistakable")
    club = new_club(player, rival)
    season = Season.objects.create(club=club, name="Spring", starts_at=0, ends_at=1, closed=True)
    season.places.create(player=player, rank=1, points=2, events=1)
    week = club.weeks.create(monday="2026-01-05", game="tuxedo", starts_at=0, due_at=1, closed=True)
    week.places.create(player=player, scores={}, rank=1, points=2, days=1, season_points=1)
    new_event(player, player, club=club)
    stock_seeds("tuxedo")
    set_puzzle(player, "tuxedo")
    race_now(player, "tuxedo", 1500, "")
    assert len(pointing_at(player)) == len(IN_THE_DOWNLOAD) - 3  # all but a ghost, and a merge's two
    return player


def test_every_reference_has_been_weighed_for_the_download():
    assert {str(field) for field in references_to_players()} == IN_THE_DOWNLOAD.keys() > NOT_SIMPLY_MOVED


def test_the_download_has_something_of_each_kind(busy_guest):
    data, club = json.loads(b"".join(export_json(busy_guest))), busy_guest.club_memberships.get().club
    assert [name for name, value in data.items() if value == []] == []
    assert data["seasons"] == [{"club": club.code, "name": "Spring", "rank": 1, "points": 2}]
    assert data["weeks"] == [{"club": club.code, "monday": "2026-01-05", "rank": 1, "points": 2}]
    assert [each["race"] is None for each in data["reports"]] == [True, False]


def test_a_merged_guest_keeps_only_what_its_rating_needs(busy_guest, clock):
    play(clock, {(owner := member("Ann")[1]): 60, guest(): 70})
    merge_guest(busy_guest, owner)
    assert pointing_at(busy_guest) == {"races.Entry.played_as", "standings.Finish.rated_as"}


def test_no_table_keeps_a_deleted_name(busy_guest):
    delete_account(busy_guest)
    models = {Player, *(field.model for field in references_to_players())}
    assert "Unmistakable" not in str([list(model._base_manager.values()) for model in models])


def test_a_guest_is_kept_by_a_table_that_pruning_does_not_know(db):
    kept, idle = guest(), guest()
    Player.objects.create(name="Other", merged_into=kept)
    prune(now_ms() + 1)
    assert list(Player.objects.filter(pk__in=[kept.pk, idle.pk])) == [kept]
