"""Reads the host's settings from the environment. A bad value gives one line that names the setting."""

import hashlib
import ipaddress
import os
import secrets
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, quote, unquote, urlsplit

import django
import environ
import idna
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.validators import URLValidator, validate_email

from games.common.waits import WAITS

SQLITE_LOG_BYTES = 4 * 1024 * 1024
SQLITE_PRAGMAS = "; ".join(
    [
        "PRAGMA journal_mode=WAL",
        # An ack must outlive a power cut. In WAL mode only FULL syncs each commit, and on macOS only fullfsync.
        "PRAGMA synchronous=FULL",
        "PRAGMA fullfsync=ON",
        # See checkpoints.py.
        "PRAGMA wal_autocheckpoint=0",
        f"PRAGMA journal_size_limit={SQLITE_LOG_BYTES}",
    ]
)
_LONGEST_NAME = 40
_SWITCH = {"on": True, "true": True, "yes": True, "1": True, "off": False, "false": False, "no": False, "0": False}


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def switch(name: str, *, default: bool) -> bool:
    value = text(name).lower()
    if value and value not in _SWITCH:
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return _SWITCH.get(value, default)


def url(name: str, schemes: tuple[str, ...], example: str) -> SplitResult | None:
    if not text(name):
        return None
    try:
        parts = urlsplit(text(name))
        if parts.scheme in schemes and parts.port != 0:  # reading the port checks it
            return parts
    except ValueError:
        pass
    # The value is left out: it may hold a password.
    raise ImproperlyConfigured(f"{name} is not a valid address. It should look like {example}")


def public_url() -> str:
    example = "https://solitaire.example.org"
    parts = url("SOLITAIRE_PUBLIC_URL", ("http", "https"), example)
    if parts is None:
        return ""
    if not parts.hostname or parts.path.strip("/") or parts.query or parts.username:
        raise ImproperlyConfigured(f"SOLITAIRE_PUBLIC_URL must be a scheme and a host with no path, like {example}")
    try:
        host = _as_browsers_send(parts.hostname)
    except ValueError:
        raise ImproperlyConfigured(f"SOLITAIRE_PUBLIC_URL: {parts.hostname!r} is not a host's name.") from None
    port = "" if parts.port in (None, 443 if parts.scheme == "https" else 80) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}"


def _as_browsers_send(host: str) -> str:
    if ":" in host:
        return f"[{ipaddress.IPv6Address(host)}]"
    return host if host.isascii() else idna.encode(host, uts46=True).decode()


def redis_url() -> str:
    parts = url("REDIS_URL", ("redis", "rediss", "unix"), "redis://localhost:6379/0")
    return text("REDIS_URL") if parts else ""


def direct_database_url() -> str:
    name = "SOLITAIRE_DIRECT_DATABASE_URL"
    return text(name) if url(name, ("postgres", "postgresql"), "postgres://user:password@localhost/solitaire") else ""


def check_solver_niceness() -> None:
    """The solver's processes read it themselves, where a bad value would only make every hint fail."""
    niceness = text("SOLITAIRE_SOLVER_NICENESS")
    if niceness and not (niceness.isdecimal() and int(niceness) <= 19):
        raise ImproperlyConfigured(f"SOLITAIRE_SOLVER_NICENESS must be a whole number from 0 to 19, not {niceness!r}.")


def site_name() -> str:
    name = text("SOLITAIRE_SITE_NAME")
    if len(name) > _LONGEST_NAME or len(name.splitlines()) > 1:
        raise ImproperlyConfigured(f"SOLITAIRE_SITE_NAME must be one line of {_LONGEST_NAME} characters at most.")
    return name or "Solitaire Race"


def contact_url() -> str:
    contact = text("SOLITAIRE_CONTACT")
    is_page = "://" in contact
    try:
        if contact:
            (URLValidator(["http", "https"]) if is_page else validate_email)(contact)
    except ValidationError:
        raise ImproperlyConfigured("SOLITAIRE_CONTACT must be an email address or a web page's address.") from None
    return contact if is_page or not contact else f"mailto:{quote(contact, safe='@+')}"


def outbound_allow() -> frozenset[str]:
    """Hosts, or hosts and ports, to which pushes may go even if they are private or take plain HTTP."""
    listed = text("SOLITAIRE_OUTBOUND_ALLOW").lower().replace(",", " ").split()
    if any("/" in each for each in listed):
        raise ImproperlyConfigured("SOLITAIRE_OUTBOUND_ALLOW takes hosts, as in push.internal,10.0.0.5:8080.")
    return frozenset(each.replace("[", "").replace("]", "") for each in listed)


SHIPPED_LANGUAGES = ("en", "es", "fr", "de", "zh-hans")


def languages() -> list[tuple[str, str]]:
    """The first is for a browser that asks for none of them."""
    asked = text("SOLITAIRE_LANGUAGES").lower().replace("_", "-").replace(",", " ").split()
    codes = dict.fromkeys(asked or SHIPPED_LANGUAGES)
    known = dict(global_settings.LANGUAGES)
    if unknown := [code for code in codes if code not in known]:
        raise ImproperlyConfigured(f"SOLITAIRE_LANGUAGES has no language {unknown[0]!r}. It should look like de,en")
    return [(code, known[code]) for code in codes]


def mail_server() -> dict[str, Any]:
    """Django's EMAIL_ settings. Only SMTP is taken: the console and file backends would log reset links."""
    ports = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}
    example = "smtp+tls://user:password@mail.example.org:587"
    parts = url("EMAIL_URL", tuple(ports), example)
    if parts is None:
        return {}
    if not parts.hostname:
        raise ImproperlyConfigured(f"EMAIL_URL names no server. It should look like {example}")
    return {**environ.Env.email_url_config(text("EMAIL_URL")), "EMAIL_PORT": parts.port or ports[parts.scheme]}


def mail_sender(public_url: str) -> str:
    sender = text("SOLITAIRE_MAIL_FROM")
    if sender and ("@" not in sender or not sender.isprintable()):
        raise ImproperlyConfigured("SOLITAIRE_MAIL_FROM should look like solitaire@example.org")
    return sender or f"solitaire@{urlsplit(public_url).hostname or 'localhost'}"


def database(data_dir: Path) -> dict[str, Any]:
    example = "postgres://user:password@localhost:5432/solitaire"
    settings: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": data_dir / "solitaire.sqlite3"}
    if url("DATABASE_URL", ("postgres", "postgresql", "sqlite"), example):
        settings = environ.Env.db_url_config(text("DATABASE_URL"))
        settings["HOST"] = unquote(settings.get("HOST", ""))  # a socket's folder is written %2Frun%2Fpostgresql
        if not settings.get("NAME") or settings["NAME"] == ":memory:":
            raise ImproperlyConfigured(f"DATABASE_URL names no database. It should look like {example}")
    if settings["ENGINE"].endswith("sqlite3"):
        settings["CONN_MAX_AGE"] = None  # opening it costs more than most requests' queries
        options: dict[str, Any] = {
            # A deferred transaction that later writes fails at once instead of waiting for the lock.
            "transaction_mode": "IMMEDIATE",
            "timeout": WAITS.database,
            "init_command": SQLITE_PRAGMAS,
        }
    else:
        # A cursor that outlives its transaction would be lost behind PgBouncer.
        settings |= {"ENGINE": "games.postgres", "DISABLE_SERVER_SIDE_CURSORS": True}
        options = {
            # Each request has its own thread, so without a pool each would open its own connection.
            "pool": {"min_size": 2, "max_size": 16, "timeout": WAITS.database, "reconnect_timeout": 4},
            "connect_timeout": 5,
            "tcp_user_timeout": 15_000,
        }
    return {**settings, "OPTIONS": options | settings.get("OPTIONS", {}), "CONN_HEALTH_CHECKS": True}


@cache
def stored_secret_key(data_dir: Path) -> str:
    path = data_dir / "secret_key"
    if not path.exists():
        # Linking a finished file into place lets only one of two starting processes win.
        draft = data_dir / f"secret_key.{secrets.token_hex(8)}"
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
            file.write(secrets.token_urlsafe(50))
            file.flush()
            os.fsync(file.fileno())
        try:
            os.link(draft, path)
        except FileExistsError:
            pass
        except OSError:  # a file system with no hard links
            draft.replace(path)
        draft.unlink(missing_ok=True)
    return path.read_text().strip()


def fingerprint(*folders: Path) -> str:
    """Changes when any file under the folders does, and with Django, whose admin's files share the static address."""
    digest = hashlib.sha256(django.get_version().encode())
    for folder in folders:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:10]
