import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from games.replays.file import MAX_FILE_BYTES, ReplayError
from games.replays.verify import printable, read_checked


class Command(BaseCommand):
    help = "Check a replay file or a FreeCell solution against the rules. Needs no server or database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="the replay file or solution, or - for standard input")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            with sys.stdin.buffer if file == "-" else Path(file).open("rb") as source:
                replay = read_checked(source.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except ReplayError as error:
            raise CommandError(str(error)) from None
        self.stdout.write(
            f"The replay is valid: {replay.game} {f'deal {replay.deal}' if replay.deal else 'with no deal number'}."
        )
        for player in sorted(replay.players, key=lambda player: player.place):
            has_time = player.result == "won" and player.kind != "solution"
            time = f" in {player.times_ms[-1] / 1000:.3f} s" if has_time else ""
            line = f"{player.place}. {printable(player.name)}: {player.result}{time}, {len(player.moves)} moves"
            # A console that cannot show a name must not fail a valid file.
            self.stdout.write(line.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
