"""Pages of matches."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.common.links import site_origin
from games.matches import playing, queries
from games.matches.describe import MatchSummary, is_lopsided, match_json, summaries
from games.matches.models import Match
from games.notices.services import note_seen
from games.players.identity import current_player
from games.players.models import Player
from games.rules import VARIANTS

_DEALS_SHOWN, _PAGE = 30, 30


def match_page(request: HttpRequest, code: str) -> HttpResponse:
    found, me = queries.find_match(request, code), current_player(request)
    note_seen(me, found.path)
    context = standing_in(request, found, me)
    names = {"name": context["match"]["players"][0]["label"], "game": _(VARIANTS[found.game].name)}
    is_open = not (found.joiner_id or found.ended_at)
    context |= {
        "join_refusal": None if context["is_playing"] else playing.join_refusal(found, me),
        "live_race": queries.live_races().filter(turn__duel__match=found).first() if context["is_playing"] else None,
        "heading": (_("%(name)s invites you to a match of %(game)s") if is_open else _("A match of %(game)s")) % names,
        "summary": _("You both play the same deals, each whenever you are free. No sign-up."),
    }
    return render(request, "matches/match.html", context)


def own_matches(request: HttpRequest) -> HttpResponse:
    me = current_player(request)
    page = Paginator(queries.in_order_for(me) if me else Match.objects.none(), _PAGE).get_page(request.GET.get("page"))
    invitations = queries.invitations_to(me)[:_PAGE] if me and page.number == 1 else []
    context = {"page": page, "matches": as_seen_by(me, list(page)), "invitations": invitations}
    return render(request, "matches/index.html", context)


def standing_in(request: HttpRequest, match: Match, me: Player | None) -> dict[str, Any]:
    """How a match stands for the viewer: for its page, and for the result of one of its deals."""
    data = match_json(match, me, site_origin(request), _DEALS_SHOWN)
    own_runs = [
        run for deal in data["deals"] if not deal["decided"] for run in deal["runs"] if me and run["id"] == me.pk
    ]
    ahead = sum(bool(run["result"]) for run in own_runs)
    return {
        **_sides(match, data, me),
        "is_playing": match.is_played_by(me),
        "has_begun": len(own_runs) > ahead,
        "ahead": ahead,
        "may_play": not match.ended_at and ahead < playing.MOST_AHEAD,
        "offers_handicap": not (match.handicap or match.ended_at) and is_lopsided(data["deals"]),
    }


def as_seen_by(me: Player | None, matches: list[Match]) -> list[dict[str, Any]]:
    found = summaries(matches, me) if matches else []
    return [_sides(match, summary, me) for match, summary in zip(matches, found, strict=True)]


def _sides(match: Match, summary: MatchSummary, me: Player | None) -> dict[str, Any]:
    """The viewer comes first."""
    own, *others = sorted(summary["players"], key=lambda side: me is None or side["id"] != me.pk)
    rival = others[0] if others else None
    return {"match": summary, "own": own, "rival": rival, "invited": None if rival else match.invited}
