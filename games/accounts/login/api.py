import segno
from django.http import HttpRequest
from ninja import Field, Router, Schema

from games.accounts.login import devices
from games.common.links import site_origin
from games.players.api import Me
from games.players.auth import SIGNED_IN, caller, require_csrf
from games.players.models import Player

router = Router(tags=["accounts"])


class DeviceLinkJson(Schema):
    url: str
    code: str
    expires_at: int
    qr: str = Field(description="A picture of the link, as a data URL.")


class Code(Schema):
    code: str = Field(max_length=400)


class LinkUse(Code):
    add_guest: bool | None = Field(default=None, description="Whether this browser's own guest joins the player.")


@router.post("me/device-link", response=DeviceLinkJson, auth=SIGNED_IN)
def make_device_link(request: HttpRequest) -> DeviceLinkJson:
    code, expires_at = devices.issue_link(request, caller(request))
    url = f"{site_origin(request)}/device#{code}"  # browsers do not send what follows the #, so no log holds it
    qr = segno.make_qr(url, error="m").svg_data_uri(light="#fff", omitsize=True)
    return DeviceLinkJson(url=url, code=code, expires_at=expires_at, qr=qr)


@router.post("device-link/check", response=Me)
def check_device_link(request: HttpRequest, asked: Code) -> Player:
    """The player whom the code stands for. Asking does not use the code up."""
    return devices.owner_of(request, asked.code)


@router.post("device-link", response=Me)
def use_device_link(request: HttpRequest, asked: LinkUse) -> Player:
    require_csrf(request)
    return devices.use_link(request, asked.code, asked.add_guest)
