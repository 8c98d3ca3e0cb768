"""“Got a code?”: from whatever was typed or pasted to its race, challenge, event or club."""

import re
from itertools import pairwise
from urllib.parse import unquote

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from games.clubs.lookup import find_club, find_event
from games.clubs.models import CLUB_CODE_LENGTH, EVENT_CODE_LENGTH
from games.common.errors import Refused
from games.matches.models import MATCH_CODE_LENGTH
from games.matches.queries import find_match
from games.races.codes import ALPHABET, CHALLENGE_CODE_LENGTH, RACE_CODE_LENGTH, normalize_code
from games.races.lookup import find_challenge, find_result

_MAX_TYPED = 2000
# Each wrong guess counts against the visitor's network.
_MAX_GUESSES = 4
_ROUTES = {"r": "race", "c": "challenge", "m": "match", "replays": "replay", "e": "event", "clubs": "club"}
_FINDERS = {"match": find_match, "challenge": find_challenge, "event": find_event, "club": find_club}
_ROUTE_BY_LENGTH = {
    MATCH_CODE_LENGTH: "match",
    CHALLENGE_CODE_LENGTH: "challenge",
    EVENT_CODE_LENGTH: "event",
    CLUB_CODE_LENGTH: "club",
}
_INVITE = re.compile(r"\?invite=[a-z0-9]+", re.IGNORECASE | re.ASCII)
_LINK = re.compile(rf"/({'|'.join(_ROUTES)})/([a-z0-9][a-z0-9-]*)", re.IGNORECASE | re.ASCII)


def join(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("code", "").strip()[:_MAX_TYPED]
    if not typed:
        return render(request, "races/join.html")
    refusals = []
    for route, code in _guesses(typed):
        try:
            _FINDERS.get(route, find_result)(request, code)
        except Refused as refusal:
            refusals.append(refusal)
        else:
            # Not the race's own code: a room's code must go on leading to whatever the room plays next.
            invite = _INVITE.search(typed) if route == "club" else None
            return redirect(reverse(route, args=[code]) + (invite[0] if invite else ""))
    told = max(refusals, key=lambda refusal: refusal.status)  # being over the limit matters most
    return render(request, "races/join.html", {"code": typed, "problem": told.message}, status=told.status)


def _guesses(typed: str) -> list[tuple[str, str]]:
    """The routes and codes that the text may lead to, the likeliest first. Never empty."""
    guesses = [
        (_ROUTES[folder.lower()], normalize_code(code))
        for folder, rest in _LINK.findall(unquote(typed))
        for code in (rest, rest.partition("-")[0])
    ]
    if not guesses:
        for code in _codes_among_words(typed) or [normalize_code(typed)]:
            if route := _ROUTE_BY_LENGTH.get(len(code)):
                guesses.append((route, code))
            guesses.append(("race", code))
    return list(dict.fromkeys(guesses))[:_MAX_GUESSES]


def _codes_among_words(typed: str) -> list[str]:
    words = re.findall(r"[^\W_]+", typed)
    halves = [first + second for first, second in pairwise(words) if len(first) == len(second)]
    # Ordinary words can spell a code too, but seldom in capitals or with digits.
    likeliest = sorted(
        [*words, *halves, typed], key=lambda word: not word.isalnum() or (word.isalpha() and not word.isupper())
    )
    codes = map(normalize_code, likeliest)
    return [code for code in codes if RACE_CODE_LENGTH <= len(code) <= MATCH_CODE_LENGTH and set(code) <= set(ALPHABET)]
