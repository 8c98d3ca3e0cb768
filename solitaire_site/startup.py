"""What `serve` does before it takes requests."""

import contextlib
import ipaddress
import os
import socket
from collections.abc import Iterator

import ifaddr
import psycopg
import redis
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from filelock import FileLock

from solitaire_site.health import check_redis

_MIGRATION_LOCK = 0x501174  # any number that nothing else in the database locks
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "tailscale", "zt")


def check_services() -> None:
    """Fail in one line, naming the setting, if something that the site needs is out of reach."""
    if not os.access(settings.DATA_DIR, os.W_OK) or not settings.DATA_DIR.is_dir():
        raise CommandError(f"SOLITAIRE_DATA_DIR: {settings.DATA_DIR} is not a folder that can be written to.")
    try:
        if connection.vendor == "postgresql":
            psycopg.connect(**connection.get_connection_params()).close()  # the pool would hide the reason
        else:
            with _startup_lock():  # two processes that switch a new file to WAL at once can both fail
                connection.ensure_connection()
    except (psycopg.Error, DatabaseError, OSError) as error:
        setting = "DATABASE_URL" if os.environ.get("DATABASE_URL") else "SOLITAIRE_DATA_DIR"
        raise CommandError(f"{setting}: cannot open the database: {_first_line(error)}") from None
    if settings.REDIS_URL:
        try:
            check_redis()
        except (redis.RedisError, ValueError, TypeError) as error:
            raise CommandError(f"REDIS_URL: cannot reach Redis: {_first_line(error)}") from None


def prepare_database() -> None:
    with _startup_lock():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        call_command("load_catalogue", verbosity=0)
    connection.close()


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=host == "::")
    except (OSError, OverflowError, ValueError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise CommandError(f"Cannot listen on {host} port {port}: {reason}. Try another --host or --port.") from None


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, with the likeliest home or office network first."""
    found = []
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            address = ipaddress.ip_address(ip.ip) if isinstance(ip.ip, str) else None
            if address and not address.is_loopback and not address.is_link_local:
                virtual = (
                    adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS) or "virtual" in adapter.nice_name.lower()
                )
                found.append((virtual, not str(address).startswith("192.168."), not address.is_private, str(address)))
    return [address for *_, address in sorted(found)]


def raise_open_file_limit() -> None:
    """Each socket is a file, and the usual soft limit is 1,024."""
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource  # not on Windows

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


@contextlib.contextmanager
def _startup_lock() -> Iterator[None]:
    """Let one of several starting processes migrate while the others wait."""
    if connection.vendor == "postgresql":
        with psycopg.connect(**connection.get_connection_params(), autocommit=True) as holder:
            holder.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
            yield
    else:
        with FileLock(f"{connection.settings_dict['NAME']}.lock"):
            yield


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
