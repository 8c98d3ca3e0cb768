"""Makes the checkout's virtual environment, and runs a command in it. Old Pythons must be able to parse this file."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCK = ROOT / "requirements" / "locked.txt"
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run_in_environment(extras: str, *arguments: str) -> None:
    """Install the project with these extras if need be, then become `python ARGUMENTS`."""
    _install(extras)
    command = [str(PYTHON), *arguments]
    if os.name == "nt":  # where exec leaves the shell behind
        # Ctrl+C reaches both processes. If it interrupted this one, Python would kill the other as it stops.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def _install(extras: str) -> None:
    wanted = hashlib.sha256(str(ROOT).encode() + (ROOT / "pyproject.toml").read_bytes() + LOCK.read_bytes()).hexdigest()
    stamp = VENV / f"installed-{extras or 'site'}"
    installed = [
        {"site", *earlier.name.partition("-")[2].split(",")}
        for earlier in VENV.glob("installed-*")
        if earlier.read_text() == wanted
    ]
    if PYTHON.exists() and any(have.issuperset((extras or "site").split(",")) for have in installed):
        return
    print("Installing into .venv; this takes a minute the first time.", flush=True)
    if not _succeeds(str(PYTHON), "-m", "pip", "--version"):
        made = subprocess.run([_recent_python(), "-m", "venv", "--clear", str(VENV)], check=False)
        if made.returncode:
            sys.exit("Could not make .venv. On Debian and Ubuntu, install python3-venv.")
    project = f"{ROOT}[{extras}]" if extras else str(ROOT)
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", str(LOCK), "-e", project]):
        sys.exit("Installing failed; pip says why above.")
    stamp.write_text(wanted)


def _recent_python() -> str:
    for name in [sys.executable, *(f"python3.{minor}" for minor in range(11, 20))]:
        if shutil.which(name) and _succeeds(name, "-c", "import sys; sys.exit(sys.version_info < (3, 11))"):
            return name
    sys.exit(f"Solitaire Race needs Python 3.11 or later, and this is {sys.version.split()[0]}.")


def _succeeds(*command: str) -> bool:
    try:
        return subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False
