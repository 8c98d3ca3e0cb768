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
NEEDS = [Requirement(line) for line in PROJECT["dependencies"]]


def pins(file):
    """Any line but a plain pin, such as an index or a path, fails here."""
    pinned = {}
    for pin in map(Requirement, (ROOT / "requirements" / file).read_text().splitlines()):
        (only,) = pin.specifier
        assert (only.operator, pin.url) == ("==", None)
        pinned[pin.name] = Version(only.version)
    return pinned


def test_every_dependency_is_locked_at_a_version_that_is_allowed():
    locked = pins("locked.txt")
    extras = [Requirement(line) for lines in PROJECT["optional-dependencies"].values() for line in lines]
    assert [str(need) for need in NEEDS + extras if locked.get(need.name, "0") not in need.specifier] == []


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
        {need.name for need in NEEDS},
    )
    homes = packages_distributions()
    assert "django" in libraries
    assert [name for name in libraries if declared.isdisjoint(map(canonicalize_name, homes[name]))] == []
