import pytest

from games.common.errors import Refused
from games.common.waits import WAITS
from games.outbound.requests import post
from tests.outbound.stand_in import HANG, StandIn


@pytest.fixture
def service(settings):
    with StandIn() as running:
        settings.OUTBOUND_ALLOW = {running.host}
        yield running


def test_a_redirect_is_not_followed(service):
    service.answers["/a?b=c"] = [(307, {"Location": service.url + "/other"})]
    assert post(service.url + "/a?b=c", b"hello", {}).status == 307
    assert [(each.path, each.body, each.headers["host"]) for each in service.posted] == [
        ("/a?b=c", b"hello", service.host)
    ]


def test_a_service_that_hangs_is_given_up(service, monkeypatch):
    monkeypatch.setattr(WAITS, "outbound", 0.4)
    service.answers["/"] = [HANG]
    with pytest.raises(OSError):  # noqa: PT011
        post(service.url, b"x", {})


def test_the_address_is_judged_again_as_the_connection_is_made(service, settings):
    settings.OUTBOUND_ALLOW = set()
    with pytest.raises(Refused):
        post(f"https://{service.host}/", b"x", {})
    assert service.posted == []
