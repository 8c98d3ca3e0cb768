"""Addresses are only judged here. No test connects to one."""

import pytest

from games.common.errors import Refused
from games.outbound.addresses import is_public
from games.outbound.requests import check


@pytest.mark.parametrize("address", ["8.8.8.8", "100.128.0.1", "172.32.0.1", "2606:4700::1111"])
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "224.0.0.1"),
        *("255.255.255.255", "192.0.0.9", "198.18.0.1", "::1", "::", "fe80::1", "fec0::1", "fd00::1", "ff0e::1"),
        *("::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1", "2001:db8::1"),
    ],
)
def test_private_and_special_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "url",
    [
        *("https://127.0.0.1/", "https://localhost/", "https://[::1]/", "https://2130706433/", "https://0x7f.1/"),
        *("http://8.8.8.8/", "ftp://8.8.8.8/", "https://me@8.8.8.8/", "https://8.8.8.8:99999/", "https:///x"),
        *("", "8.8.8.8", "https://8.8.8.8/a b", "https://8.8.8.8/\r\nHost: x", "https://[/", "https://a..b/"),
        "https://8.8.8.8/" + "x" * 2000,
    ],
)
def test_a_forbidden_address_is_refused_when_it_is_added(url):
    with pytest.raises(Refused) as refusal:
        check(url)
    assert refusal.value.status == 422


def test_the_host_can_allow_a_private_address_by_its_port(settings):
    settings.OUTBOUND_ALLOW = {"127.0.0.1:9"}
    check("http://127.0.0.1:9/hook")
    with pytest.raises(Refused):
        check("http://127.0.0.1:10/hook")
