"""A month of a club whose organiser does nothing after the first day, beside a plain second calculation."""

import random
from datetime import timedelta
from itertools import product

import pytest

from games.accounts.moderation.actions import set_banned
from games.clock import now_ms
from games.clubs.membership import members
from games.clubs.models import Post
from games.clubs.posts import news
from games.clubs.posts.wording import text_of
from tests.clubs.shortcuts import new_club
from tests.clubs.weeks.shortcuts import MONDAY, go_to, play_daily, week
from tests.races.shortcuts import guest
from tests.standings.shortcuts import get

ZONES = (-11, -8, -3, 0, 1, 5, 9, 13)  # hours from UTC, one for each person
HOURS = (2, 7, 13, 19)  # in UTC. The club is in Tokyo, whose morning comes before the first.


def ranked(scores):
    """(rank, player) for scores in which more is better."""
    return sorted((1 + sum(other > own for other in scores.values()), player) for player, own in scores.items())


def plain_week(times, monday, among):
    points = {}
    for player in among:
        own = []
        for day in (monday + timedelta(number) for number in range(7)):
            if (player, day) in times:
                own.append(1 + sum(times.get((other, day), 0) > times[player, day] for other in among))
        if own:
            points[player] = sum(sorted(own)[-5:]), len(own)
    return [(rank, pk, *points[pk]) for rank, pk in ranked({pk: total for pk, (total, _days) in points.items()})]


@pytest.mark.parametrize("seed", [1])
def test_every_post_and_table_of_a_month(site, seed):
    chance = random.Random(seed)
    go_to(site, MONDAY, 0)
    everyone = [guest(f"Player {number}") for number in range(len(ZONES))]
    owner, inside, banned = everyone[0], {each.pk for each in everyone[:5]}, set()
    club = new_club(*everyone[:5], daily_game="tuxedo", time_zone="Asia/Tokyo")
    club.webhooks.create(url="https://chat.invalid/", format="slack", origin="https://site.invalid")
    times, finished, day_posts = {}, {}, 0
    for number, hour in product(range(30), HOURS):
        today = MONDAY + timedelta(number)
        go_to(site, today, hour)
        news.post_mornings()
        present, expected = inside - banned, []
        yesterday = today - timedelta(1)
        if hour == HOURS[0] and (played := {pk: -times[pk, yesterday] for pk in present if (pk, yesterday) in times}):
            expected.append(("day.finished", ranked(played)))
            day_posts += 1
        if number and today.weekday() == 0 and hour == 13:
            finished[today - timedelta(7)] = set(inside)
            expected.append(("week.finished", [row[:2] for row in plain_week(times, today - timedelta(7), present)]))
        posts = list(Post.objects.order_by("pk"))
        assert [(p.type, sorted((row["rank"], row["id"]) for row in p.data["standings"])) for p in posts] == expected
        for post in posts:
            assert f"🥇 {post.data['standings'][0]['name']}" in text_of(post, str)
            post.delete()

        someone = chance.choice(everyone[1:])
        if (roll := chance.random()) < 0.12 and someone.pk not in banned:
            members.leave(club.pk, someone) if someone.pk in inside else members.join(club.pk, someone, club.invite)
            inside ^= {someone.pk}
        elif roll > 0.97:
            banned ^= {someone.pk}
            set_banned(someone, someone.pk in banned)
        for player, zone in zip(everyone, ZONES, strict=True):
            day = today + timedelta((hour + zone) // 24)
            is_quiet = day < MONDAY or day.day in (12, 13)
            if not (is_quiet or player.pk in banned or (player.pk, day) in times) and chance.random() < 0.2:
                times[player.pk, day] = chance.randrange(60, 66)
                play_daily(site, player, day, float(times[player.pk, day]))
        if hour == HOURS[-1]:
            clubs_day = club.day_of(now_ms())
            shown = {key: time for key, time in times.items() if key[1] != clubs_day or (owner.pk, clubs_day) in times}
            for monday, among in [*finished.items(), (today - timedelta(today.weekday()), inside)]:
                assert week(club, owner, monday, "rank", "id", "points", "days") == plain_week(
                    shown, monday, among - banned
                )

    totals = dict.fromkeys(inside - banned, 0)
    for monday, among in finished.items():
        rows = plain_week(times, monday, among - banned)
        for rank, pk, *_figures in rows:
            if pk in totals:
                totals[pk] += 1 + sum(row[0] > rank for row in rows)
    season = get(f"clubs/{club.code}/standings", owner)["items"]
    assert {row["id"]: row["points"] for row in season} == {pk: total for pk, total in totals.items() if total}
    assert (len(finished), 20 < day_posts < 29) == (4, True)
