"""What the host's admin and bans do to clubs and events."""

import pytest
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.test import Client
from django.urls import reverse

from games.accounts.moderation.actions import reject_runs, set_banned, set_voided
from games.accounts.moderation.reports import report
from games.clock import DAY_MS, now_ms
from games.clubs import access
from games.clubs.events import organising
from games.clubs.membership import members, seasons
from games.clubs.models import UNFINISHED
from games.clubs.terms import NewSeason
from games.players.models import ForbiddenWord
from tests.accounts.shortcuts import log_in
from tests.clubs.shortcuts import call, held, new_club, new_event, now, people, table_of, to_start
from tests.standings.shortcuts import client_of


def page(model, view, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}", args=args)


def test_every_list_sorts_and_searches_and_every_action_runs_twice(site, admin_client):
    ann, bob = people("Ann Bob")
    club = new_club(ann, bob)
    held(site, ann, {ann: 40.0, bob: 50.0}, club=club)
    run = bob.entries.get()
    report(ann, "", bob)
    report(None, "", bob, run.race)
    reject_runs([run.pk])
    log_in(Client(), "nobody")
    table_of(new_event(ann, ann, bob, club=club, repeat="daily"), ann)
    for model, options in admin.site._registry.items():
        listed = admin_client.get(url := page(model, "changelist")).context["cl"]
        every_column = ".".join(map(str, range(len(listed.list_display))))
        ticked = [row.pk for row in listed.result_list]
        for path in (f"{url}?o={every_column}&q=+aNN+{'9' * 20}", *(page(model, "change", pk) for pk in ticked[:1])):
            assert admin_client.get(path).status_code == 200, path
        for action in 2 * [name for name in options.actions if isinstance(name, str)]:
            assert admin_client.post(url, {"action": action, "_selected_action": ticked}).status_code == 302, action


@pytest.mark.parametrize("kind", ["club", "season", "event"])
def test_the_host_finds_a_forbidden_name_and_changes_it_by_the_sites_own_rules(site, admin_client, kind):
    (ann,) = people("Ann")
    club = new_club(ann, name="Toad Hall")
    terms = NewSeason(name="Toad Hall", starts_at=now_ms(), ends_at=now_ms() + DAY_MS)
    named = {"club": club, "season": seasons.save_season(club.pk, ann, terms), "event": new_event(ann, name=club.name)}
    row, _innocent = named[kind], new_event(ann, club=new_club(ann))
    ForbiddenWord.objects.create(word="toad")
    assert list(admin_client.get(f"{page(row, 'changelist')}?named=badly").context["cl"].result_list) == [row]
    for typed, refusal in [("T0AD", "does not allow"), ("\u200b", "visible character")]:
        assert refusal in admin_client.post(page(row, "change", row.pk), {"name": typed}).text
    admin_client.post(page(row, "change", row.pk), {"name": " Frog \u200b Hall"})
    row.refresh_from_db()
    assert row.name == "Frog Hall"
    assert kind != "event" or row.version == 2  # which calendars and open pages go by


@pytest.mark.parametrize("skips_one", [False, True])
@pytest.mark.parametrize("by_host", [False, True])
def test_calling_off_a_running_event_stops_its_repeats(site, admin_client, by_host, skips_one):
    (ann,) = people("Ann")
    club = new_club(ann)
    event = new_event(ann, club=club, format="window", ends_at=now_ms() + DAY_MS // 2, repeat="daily")
    to_start(site, event)
    if skips_one:
        organising.cancel(now(event).next_id, ann)
    if by_host:
        admin_client.post(page(event, "changelist"), {"action": "call_off", "_selected_action": event.pk})
        assert LogEntry.objects.get().object_id == str(event.pk)
    else:
        organising.cancel(event.pk, ann, stop_repeating=True)
    assert not club.events.filter(status__in=UNFINISHED).exists()


def test_an_organiser_is_told_that_a_voided_run_is_not_theirs_to_restore(site):
    ann, bob = people("Ann Bob")
    event = held(site, ann, {ann: 40.0, bob: 50.0})
    set_voided([bob.entries.get().race_id], True)
    assert call(ann, "POST", f"events/{event.code}/strike", player=bob.pk, deal=1, struck=False) == (409, "voided")


def test_a_banned_organiser_sees_neither_a_private_club_nor_its_invite(site):
    ann, bob = people("Ann Bob")
    club = new_club(ann, bob)
    members.set_role(club.pk, ann, bob.pk, "organiser")
    event = new_event(ann, club=club)
    paths = [f"clubs/{club.code}{end}" for end in ("", "/members", "/standings.csv")] + [f"events/{event.code}"]
    for banned in (True, False):
        set_banned(bob, banned)
        client = client_of(bob)
        assert {client.get(f"/api/v1/{path}").status_code for path in paths} == {403 if banned else 200}
        assert (club.invite in client.get(f"/clubs/{club.code}").text) != banned
        assert (event.name in client.get("/clubs").text) != banned


@pytest.mark.parametrize("heir", ["joins", "is let back", "is let back after the owner left"])
def test_a_ban_leaves_no_club_with_members_and_no_owner(site, heir):
    ann, bob = people("Ann Bob")
    club = new_club(ann)
    if heir == "joins":
        set_banned(ann, True)
        call(bob, "POST", f"clubs/{club.code}/join", invite=club.invite)
    else:
        members.join(club.pk, bob, club.invite)
        set_banned(bob, True)
        if heir == "is let back":
            set_banned(ann, True)
        else:
            members.leave(club.pk, ann)
        set_banned(bob, False)
    set_banned(ann, False)
    assert (access.role_in(club.pk, bob), club.memberships.filter(role="owner").count()) == ("owner", 1)
