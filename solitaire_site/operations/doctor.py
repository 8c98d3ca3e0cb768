"""What `solitaire doctor` looks at. Each check yields problems, or raises if it cannot go on."""

import contextlib
import gettext
import http.client
import re
import smtplib
import sqlite3
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.core import mail
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.translation import to_locale

from games.accounts.models import ResetRequest
from games.common.limits import CROWD
from solitaire_site.operations import kept_files, startup

NGINX_FILE = Path("/etc/nginx/nginx.conf")
_MOST_SKEW_S = 0.1
_UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "c29saXRhaXJlIGRvY3Rvcg==",
}


class Unused(Exception):
    """Raised by a check of something that this site does not use."""


def check_settings() -> Iterator[str]:
    startup.check_data_folder()
    for file in startup.exposed_files():
        yield f"Other users can open {file}. Run chmod 600 on it."
    if settings.PUBLIC_URL.startswith("https:") and not settings.BEHIND_PROXY:
        yield "Every player will have the proxy's address, and share its limits. Set SOLITAIRE_BEHIND_PROXY=on."
    if settings.PUBLIC_URL and not settings.RATE_LIMITS:
        yield "SOLITAIRE_RATE_LIMITS is off, which is only for load tests."
    for code, name in settings.LANGUAGES:
        translated = any(gettext.find("django", path, [to_locale(code)]) for path in settings.LOCALE_PATHS)
        if not (translated or code.startswith("en")):
            yield f"SOLITAIRE_LANGUAGES: there is no {name} translation in {settings.LOCALE_PATHS[0]}."


def _require_database() -> None:
    file = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite" and not Path(file).exists():
        raise CommandError(f"There is none at {file}. `solitaire serve` makes it; or is SOLITAIRE_DATA_DIR wrong?")
    startup.check_database()


def check_database() -> Iterator[str]:
    _require_database()
    try:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            yield "It is not up to date. Restart the site, which migrates it."
        elif kept_files.has_other_key():
            yield kept_files.OTHER_KEY
        yield from _check_postgres() if connection.vendor == "postgresql" else _check_sqlite()
    except (DatabaseError, sqlite3.Error) as error:
        yield f"It cannot be read: {error}. If it is damaged, restore a backup."


def _check_postgres() -> Iterator[str]:
    from solitaire_site.operations import postgres_admin

    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit') AND setting = 'off'")
        for (name,) in cursor.fetchall():
            yield f"PostgreSQL has {name} off, so a power cut can lose moves that were acked. Turn it on."
        before = time.time()
        cursor.execute("SELECT extract(epoch FROM clock_timestamp())::float")
        ((theirs,),) = cursor.fetchall()
    if (skew_s := max(before - theirs, theirs - time.time())) > _MOST_SKEW_S:
        yield f"This machine's clock is {skew_s:.1f} s from PostgreSQL's, which can decide a race. Run NTP on both."
    postgres_admin.direct_address()  # or every backup would be refused


def _check_sqlite() -> Iterator[str]:
    with connection.cursor() as cursor:
        (verdict,) = cursor.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        yield f"It is damaged ({' '.join(verdict.split())}). Restore a backup."


def check_redis() -> Iterator[str]:
    if not settings.REDIS_URL:
        raise Unused("REDIS_URL is not set, which is right for one process.")
    startup.check_redis_setting()
    yield from ()


def check_mail() -> Iterator[str]:
    if not settings.SENDS_MAIL:
        raise Unused("EMAIL_URL is not set, so only an admin can reset a password.")
    if not settings.PUBLIC_URL:
        yield "Reset links need an address. Set SOLITAIRE_PUBLIC_URL."
    try:
        with mail.get_connection():  # which logs in, and sends nothing
            pass
    except (OSError, smtplib.SMTPException, ValueError) as error:
        yield f"EMAIL_URL: cannot log in to {settings.EMAIL_HOST} port {settings.EMAIL_PORT}: {error}"
    with contextlib.suppress(DatabaseError, CommandError):  # which the check of the database reports
        _require_database()
        if failures := list(ResetRequest.objects.exclude(failure="").order_by("due_at").values_list("failure")):
            yield f"Reset links that the mail server has not taken: {len(failures)}. It last said: {failures[-1][0]}"


def check_proxy() -> Iterator[str]:
    """Visits the site at its public address, as a player would."""
    if not settings.PUBLIC_URL:
        raise Unused("SOLITAIRE_PUBLIC_URL is not set, which is right for friends on one network.")
    if (status := _status_of("/healthz")) != 200:
        raise CommandError(f"{settings.PUBLIC_URL}/healthz gives {status}. Is the site running, and passed its Host?")
    # The site refuses a socket to this path, and has no page there.
    if _status_of("/ws/", _UPGRADE) != 403:
        yield "Websockets do not get through. Pass on the Upgrade and Connection headers, as deploy/nginx.conf does."
    if _status_of("/metrics") == 200:
        yield "Anyone can read /metrics. Hide it at the proxy, as deploy/nginx.conf does."
    with contextlib.suppress(OSError):  # there may be no nginx
        found = re.search(r"^\s*worker_connections\s+(\d+)", NGINX_FILE.read_text(errors="replace"), re.MULTILINE)
        if settings.BEHIND_PROXY and found and (sockets := int(found[1]) // 2) < 2 * CROWD:
            yield f"An nginx worker holds under {sockets} sockets. Apply deploy/nginx-limits.sed to {NGINX_FILE}."


def _status_of(path: str, headers: dict[str, str] | None = None) -> int:
    address = urlsplit(settings.PUBLIC_URL)
    kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
    try:
        with contextlib.closing(kind(address.netloc, timeout=15)) as visit:
            visit.request("GET", path, headers=headers or {})
            return visit.getresponse().status
    except (OSError, http.client.HTTPException) as error:
        raise CommandError(f"SOLITAIRE_PUBLIC_URL: cannot reach {settings.PUBLIC_URL}: {error}") from None


CHECKS: dict[str, Callable[[], Iterator[str]]] = {
    "Settings": check_settings,
    "Database": check_database,
    "Redis": check_redis,
    "Mail": check_mail,
    "Proxy": check_proxy,
}
