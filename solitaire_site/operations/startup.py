"""What `serve` does before it takes requests."""

import contextlib
import ipaddress
import logging
import os
import socket
import sqlite3
import stat
from pathlib import Path

import ifaddr
import redis
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.utils.crypto import salted_hmac
from filelock import FileLock

from games.deals.models import OwnCatalogue
from solitaire_site.operations import kept_files
from solitaire_site.serving.health import check_redis

logger = logging.getLogger(__name__)

_OLDEST_SQLITE = (3, 33)  # for UPDATE ... FROM
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "tailscale", "zt")


def keep_files_private() -> None:
    """Whoever can read the database or the key can act as any player, so only their owner may."""
    os.umask(0o077)
    for path in exposed_files():
        try:
            path.chmod(stat.S_IMODE(path.stat().st_mode) & 0o700)
        except FileNotFoundError:  # a write-ahead log comes and goes
            pass
        except OSError as error:
            logger.warning("Other users can open %s, and that cannot be changed: %s", path, error.strerror)


def exposed_files() -> list[Path]:
    """The site's own files that other users may open. The folder itself may be shared, so it is left as it is."""
    if os.name != "posix":  # Windows has no such modes, and keeps a user's data folder private
        return []
    paths = {*settings.DATA_DIR.glob("*.sqlite3*"), *settings.DATA_DIR.glob("secret_key*")}
    if connection.vendor == "sqlite":
        paths |= {Path(f"{connection.settings_dict['NAME']}{suffix}") for suffix in ("", "-wal", "-shm", ".lock")}
    exposed = []
    for path in sorted(paths):
        with contextlib.suppress(OSError):
            if path.stat().st_mode & 0o077:
                exposed.append(path)
    return exposed


def check_services() -> None:
    """Fail in one line, naming the setting, if something that the site needs is out of reach or unfit."""
    check_data_folder()
    check_database(starting=True)
    check_redis_setting()


def check_data_folder() -> None:
    if not os.access(settings.DATA_DIR, os.W_OK) or not settings.DATA_DIR.is_dir():
        raise CommandError(f"SOLITAIRE_DATA_DIR: {settings.DATA_DIR} is not a folder that can be written to.")


def check_database(*, starting: bool = False) -> None:
    try:
        if connection.vendor == "postgresql":
            from solitaire_site.operations import postgres_admin

            fault = postgres_admin.fault()
        else:
            fault = _sqlite_fault(starting)
    except (DatabaseError, OSError) as error:
        fault = f"cannot open the database: {_first_line(error)}"
    if fault:
        raise CommandError(f"{'DATABASE_URL' if os.environ.get('DATABASE_URL') else 'SOLITAIRE_DATA_DIR'}: {fault}")


def _sqlite_fault(starting: bool) -> str | None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        oldest, found = (".".join(map(str, version)) for version in (_OLDEST_SQLITE, sqlite3.sqlite_version_info))
        return f"SQLite {oldest} or later is needed, and this Python has {found}. Use a newer one, or PostgreSQL."
    # Two processes that switch a new file to WAL at once can both fail.
    with _startup_lock() if starting else contextlib.nullcontext(), connection.cursor() as cursor:
        (mode,) = cursor.execute("PRAGMA journal_mode").fetchone()
    if not os.access(connection.settings_dict["NAME"], os.W_OK):
        return f"{connection.settings_dict['NAME']} is read-only for this user."
    return None if mode == "wal" else "SQLite cannot keep a write-ahead log there. Use a folder on a local disk."


def check_redis_setting() -> None:
    if settings.REDIS_URL:
        try:
            check_redis()
        except redis.ResponseError as error:
            needs = "It must be one server, not a cluster, whose user may run scripts, publish and subscribe."
            raise CommandError(f"REDIS_URL: Redis refuses what the site needs: {_first_line(error)}. {needs}") from None
        except (redis.RedisError, ValueError, TypeError) as error:
            raise CommandError(f"REDIS_URL: cannot reach Redis: {_first_line(error)}") from None


def prepare_database() -> None:
    with _startup_lock():
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        if not OwnCatalogue.objects.exists():
            call_command("load_catalogue", verbosity=0)
    connection.close()


def join_site() -> None:
    """Loads what all of a site's processes must share: the secret key, translations and the Redis prefix."""
    with _startup_lock():
        kept_files.settle_secret_key()
        kept_files.settle_translations()
    settings.REDIS_NAMESPACE = salted_hmac("redis", _database_identity(), algorithm="sha256").hexdigest()[:16]
    connection.close()


def _database_identity() -> str:
    """Identifies the database, whatever address reaches it. A restored copy has a different identity."""
    if connection.vendor == "sqlite":
        return str(Path(connection.settings_dict["NAME"]).resolve())
    with connection.cursor() as cursor:
        cursor.execute("SELECT oid, datname FROM pg_database WHERE datname = current_database()")
        return repr(cursor.fetchone())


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


def _startup_lock() -> contextlib.AbstractContextManager[object]:
    """Let one of several starting processes migrate while the others wait."""
    if connection.vendor == "postgresql":
        from solitaire_site.operations import postgres_admin

        return postgres_admin.migration_lock()
    return FileLock(f"{connection.settings_dict['NAME']}.lock")


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
