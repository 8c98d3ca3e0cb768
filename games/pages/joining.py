"""“Got a code?”: from whatever was typed or pasted to its race or challenge."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from games.errors import Refused
from games.races.lookup import find_race


@require_safe
def join(request: HttpRequest) -> HttpResponse:
    typed = request.GET.get("code", "").strip()
    if not typed:
        return render(request, "races/join.html")
    try:
        # A whole invite link may be pasted in place of its code.
        race = find_race(request, typed.partition("?")[0].rstrip("/").rpartition("/")[2])
    except Refused as refusal:
        context = {"code": typed[:200], "problem": refusal.message}
        return render(request, "races/join.html", context, status=refusal.status)
    return redirect("race", race.code)
