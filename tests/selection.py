"""Marks the tests that need a server or a browser as `served`. `--quick` leaves them out."""

import inspect

import pytest

_FIXTURES = {"server", "servers", "cluster", "postgres", "redis", "own_server", "own_postgres", "browser"}
_CLASSES = {"Server", "Redis", "Postgres"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the tests that need no server or browser")


def pytest_configure(config):
    config.addinivalue_line("markers", "served: needs a server or a browser")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        own_fixtures = [getattr(item.module, name, None) for name in item.fixturenames]
        if _FIXTURES & set(item.fixturenames) or _names_a_server([item.function, *own_fixtures]):
            item.add_marker("served")
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("served")])
        items[:] = [item for item in items if not item.get_closest_marker("served")]


def _names_a_server(functions):
    """Whether these functions, or the helpers that they call, refer to a class or a fixture that starts a server."""
    seen = set()
    while functions:
        found = inspect.unwrap(functions.pop())
        if inspect.isclass(found) and found.__module__.startswith("tests."):
            if _CLASSES & {base.__name__ for base in found.__mro__}:
                return True
        elif inspect.isfunction(found) and found.__module__.startswith("tests.") and found not in seen:
            if "getfixturevalue" in found.__code__.co_names and _FIXTURES & set(found.__code__.co_consts):
                return True
            seen.add(found)
            functions += [found.__globals__.get(name) for name in _global_names(found.__code__)]
    return False


def _global_names(code):
    inner = [each for each in code.co_consts if inspect.iscode(each)]  # of lambdas and comprehensions
    return [*code.co_names, *(name for each in inner for name in _global_names(each))]
