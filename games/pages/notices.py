"""A player's notices, the choice of which are pushed, and continuing on another device."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie

from games.notices import services
from games.notices.api import notice_json
from games.notices.models import Notice
from games.notices.push.queue import PUSHES_A_DAY
from games.notices.wording import KIND_NAMES
from games.players.identity import current_player

_PAGE = 30


def notices_page(request: HttpRequest) -> HttpResponse:
    me = current_player(request)
    page = Paginator(services.notices_of(me) if me else Notice.objects.none(), _PAGE).get_page(request.GET.get("page"))
    shown, muted = [notice_json(notice, "") for notice in page], {mute.kind for mute in me.mutes.all()} if me else set()
    if me and any(not notice.read for notice in shown):
        services.read_up_to(me, shown[0].id)
    kinds = [(kind, name, kind not in muted) for kind, name in KIND_NAMES.items()]
    return render(request, "notices/index.html", {"page": page, "notices": shown, "kinds": kinds, "most": PUSHES_A_DAY})


@ensure_csrf_cookie
def device_page(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/device.html")
