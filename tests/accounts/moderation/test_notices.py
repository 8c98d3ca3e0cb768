"""What the host tells players: announcements, and what the site stores."""

from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.db.models import F
from django.template.loader import render_to_string
from django.test import Client
from django.utils import timezone

from games.accounts.models import Announcement
from tests.accounts.shortcuts import log_in, member

pytestmark = pytest.mark.django_db


def test_an_announcement_is_set_in_the_admin_and_shown_until_its_time():
    host, _player = member()
    User.objects.update(is_staff=True, is_superuser=True)
    text = "Back at <b>six</b>: see https://example.org/news"
    assert host.post("/admin/accounts/announcement/add/", {"text": text}).status_code == 302
    page = Client().get("/lobby").text
    assert 'Back at &lt;b&gt;six&lt;/b&gt;: see <a href="https://example.org/news"' in page
    for minutes, shown in [(5, True), (-5, False)]:
        Announcement.objects.update(until=timezone.now() + timedelta(minutes=minutes))
        assert ("Back at" in Client().get("/").text) == shown


def test_the_page_for_an_outage_needs_no_database(django_assert_num_queries, settings):
    settings.SITE_NAME = "Ann & Bob"
    with django_assert_num_queries(0):
        assert "Ann &amp; Bob" in render_to_string("500.html")
    assert render_to_string("accounts/reset_subject.txt").strip() == "Reset your Ann & Bob password"


def test_the_page_on_what_is_stored_is_linked_and_its_word_on_addresses_holds():
    assert 'href="/privacy"' in Client().get("/").text
    page = Client().get("/privacy").text
    assert [words for words in ("after 30 days", "up to 400 days", "once 15 minutes") if words not in page] == []
    member("Ann")
    log_in(Client(), "bob", "mistyped")
    assert AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16)) == 1
    assert log_in(Client()).status_code == 302
    assert not AccessAttempt.objects.exists()
