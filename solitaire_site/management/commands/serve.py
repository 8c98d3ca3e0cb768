from argparse import SUPPRESS, ArgumentParser
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.urls import get_resolver

from solitaire_site.operations import startup


class Command(BaseCommand):
    help = "Bring the database up to date, then serve the site."
    requires_system_checks = []  # Django's checks look only at the code, which CI has checked

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets others on your network join")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--server", choices=["daphne", "uvicorn"], default="daphne", help="uvicorn is faster")
        parser.add_argument("--skip-checks", action="store_true", help=SUPPRESS)  # still accepted

    def handle(self, *args: Any, host: str, port: int, server: str, **options: Any) -> None:
        try:
            serve = import_module(f"solitaire_site.serving.{server}_server").serve
        except ModuleNotFoundError as error:
            raise CommandError(f"--server {server} needs {error.name}. Install solitaire-race[fast].") from None
        startup.keep_files_private()
        startup.check_services()
        startup.prepare_database()
        startup.join_site()
        startup.raise_open_file_limit()
        listener = startup.listen(host, port)
        lines = self._announce(host, listener.getsockname()[1])

        from solitaire_site.asgi import application  # only now, when the key and the translations are settled

        get_resolver().url_patterns  # noqa: B018  (imports every view now, so that no race waits for that)
        serve(application, listener, lambda: print(*lines, sep="\n", flush=True))

    def _announce(self, host: str, port: int) -> list[str]:
        everywhere = host in ("0.0.0.0", "::")
        local = "127.0.0.1" if everywhere else f"[{host}]" if ":" in host else host
        lines = [f"Solitaire Race is running at http://{local}:{port}/ (Ctrl+C stops it)"]
        if settings.PUBLIC_URL:
            lines.append(f"Its public address is {settings.PUBLIC_URL}/")
        elif everywhere and settings.LAN_LINKS and (addresses := startup.network_addresses()):
            settings.LAN_URL = f"http://{addresses[0]}:{port}"
            lines.append("Friends on your network open " + " or ".join(f"http://{ip}:{port}/" for ip in addresses))
        return lines
