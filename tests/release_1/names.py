"""Public Python names, each written as `module:name` or `module:Class.member`, with its parameters if it has any.

Importing every module installs Twisted's reactor, so this runs as a program, in the checkout that it is to read:
`list` prints the names, and `check` prints those on its input that no longer hold.
"""

import ast
import enum
import functools
import importlib
import inspect
import logging
import os
import sys
from inspect import Parameter
from pathlib import Path
from typing import ParamSpec, TypeVar, TypeVarTuple

import django

POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


def defined_in(body):
    """The public names that these statements define, with the statement of each."""
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names = [node.name]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            parts = [part for target in targets for part in ast.walk(target)]
            names = [part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]
        else:
            if isinstance(node, ast.If):
                yield from defined_in(node.body)
            continue
        yield from ((name, node) for name in names if not name.startswith("_"))


def public_names():
    for path in sorted([*Path("games").rglob("*.py"), *Path("solitaire_site").rglob("*.py")]):
        if "migrations" in path.parts:
            continue
        module = importlib.import_module(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
        nodes = dict.fromkeys(getattr(module, "__all__", ())) | dict(defined_in(ast.parse(path.read_text()).body))
        for name, node in nodes.items():
            if not hasattr(module, name):
                continue
            value = getattr(module, name)
            if isinstance(value, logging.Logger | TypeVar | ParamSpec | TypeVarTuple):
                continue
            yield f"{module.__name__}:{name}{parameters_of(value)}"
            for member in dict(defined_in(node.body)) if isinstance(node, ast.ClassDef) else ():
                if hasattr(value, member):
                    yield f"{module.__name__}:{name}.{member}{parameters_of(getattr(value, member))}"


def parameters_of(value):
    # An enum's parameters are Python's own, and change with its version.
    if isinstance(value, enum.EnumType) or not (inspect.isclass(value) or inspect.isroutine(value)):
        return ""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return ""
    bare = [Parameter(p.name, p.kind, default=p.empty if p.default is p.empty else 0) for p in parameters]
    return str(inspect.Signature(bare)).replace("=0", "=...") + " async" * inspect.iscoroutinefunction(value)


def broken_call(written, value):
    """Why some call that these written parameters took would not mean the same to `value`, or None."""
    if written.endswith(" async") != inspect.iscoroutinefunction(value):
        return "only one of them is async"
    old = inspect.signature(eval(f"lambda {written.removesuffix(' async')[1:-1]}: 0")).parameters.values()
    new = inspect.signature(value)
    for kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
        if any(p.kind == kind for p in old) and not any(p.kind == kind for p in new.parameters.values()):
            return f"it has no {kind.description} parameter"
    every = [p for p in old if p.kind in (*POSITIONAL, Parameter.KEYWORD_ONLY)]
    for given in (every, [p for p in every if p.default is p.empty]):
        for by_position in (POSITIONAL, (Parameter.POSITIONAL_ONLY,)):
            args = [p for p in given if p.kind in by_position]
            try:
                bound = new.bind(*args, **{p.name: p for p in given if p.kind not in by_position})
            except TypeError as error:
                return str(error)
            for name, p in bound.arguments.items():
                if isinstance(p, Parameter) and p.kind != p.POSITIONAL_ONLY and p.name != name:
                    return f"{p.name} would arrive as {name}"
    return None


def fault_of(line):
    name, bracket, rest = line.partition("(")
    module, _, path = name.partition(":")
    try:
        value = functools.reduce(getattr, path.split("."), importlib.import_module(module))
        return broken_call(bracket + rest, value) if bracket else None
    except (ImportError, AttributeError, TypeError) as error:
        return str(error)


if __name__ == "__main__":
    sys.path[0] = str(Path.cwd())
    os.environ["DJANGO_SETTINGS_MODULE"] = "solitaire_site.settings"
    django.setup()
    if sys.argv[1] == "list":
        print(*public_names(), sep="\n")
    else:
        for line in sys.stdin.read().splitlines():
            if fault := fault_of(line):
                print(f"{line}: {fault}")
