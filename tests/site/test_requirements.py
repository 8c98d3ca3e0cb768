"""requirements/ is in step with pyproject.toml; `scripts/lock` makes it so."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.server import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}
ARM_WINDOWS = {"sys_platform": "win32", "platform_machine": "ARM64"}


def on_machine(lines, machine=None):
    """The requirements that apply there; by default, here."""
    return [need for need in map(Requirement, lines) if not need.marker or need.marker.evaluate(machine)]


NEEDS = on_machine(PROJECT["dependencies"])


def pins(file, machine=None):
    """Any line but a plain pin, such as an index or a path, fails here."""
    pinned = {}
    for pin in on_machine((ROOT / "requirements" / file).read_text().splitlines(), machine):
        (only,) = pin.specifier
        assert (only.operator, pin.url) == ("==", None)
        pinned[pin.name] = Version(only.version)
    return pinned


def test_every_dependency_is_locked_at_a_version_that_is_allowed():
    locked = pins("locked.txt")
    extras = [Requirement(line) for lines in PROJECT["optional-dependencies"].values() for line in lines]
    extras = [need for need in extras if need.name != PROJECT["name"]]
    assert [str(need) for need in NEEDS + extras if locked.get(need.name, "0") not in need.specifier] == []


def test_the_lock_leaves_out_what_is_not_built_for_a_machine():
    assert pins("locked.txt", INTEL_MAC)["cryptography"] < Version("49")
    assert "psycopg-binary" not in pins("locked.txt", ARM_WINDOWS)


def test_the_lowest_versions_are_the_lowest_that_are_allowed():
    floors = {need.name: Version(bound.version) for need in NEEDS for bound in need.specifier if bound.operator == ">="}
    lowest = pins("lowest.txt")
    assert {need.name: lowest.get(need.name) for need in NEEDS} == floors


def test_every_library_that_the_site_imports_is_declared():
    imported = set()
    for file in [*ROOT.glob("games/**/*.py"), *ROOT.glob("solitaire_site/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                imported.update(name.partition(".")[0] for name in names)
    libraries, declared = (
        imported - sys.stdlib_module_names - {"games", "solitaire_site"},
        {need.name for need in NEEDS + on_machine(PROJECT["optional-dependencies"]["fast"])},
    )
    homes = packages_distributions()
    assert "django" in libraries
    assert [name for name in libraries if declared.isdisjoint(map(canonicalize_name, homes[name]))] == []
