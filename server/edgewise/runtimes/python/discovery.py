"""Finds Hypothesis properties in Python source without importing it.

Whether pytest collects a name depends on the project's configuration, so every property is
reported, and the runner says later why it leaves one out.
"""

import ast
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib.util import decode_source
from pathlib import Path

from edgewise.runtimes.found import FoundProperty, Kind
from edgewise.runtimes.protocol import Span
from edgewise.runtimes.python.names import Names
from edgewise.runtimes.python.scopes import Definition, Function, first_line
from edgewise.source_text import normalised

SUFFIX = ".py"
_ROOT_MARKERS = (
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "tox.ini",
)

_CLUE = re.compile(r"\bgiven\b|\.TestCase\b|\brun_state_machine_as_test\b")
_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")
_DEFINED_NAME = re.compile(r"(?:(?:async\s+)?def\s+|class\s+)?([^\s(\[:=]*)")

Members = dict[str, list[FoundProperty]]
"""Each name that a module or class binds, with the properties at or under that name."""


def read_source(path: Path) -> str:
    try:
        return decode_source(path.read_bytes())
    except (UnicodeError, LookupError) as error:
        raise SyntaxError(str(error)) from error


def is_root(folder: Path) -> bool:
    return any(os.path.exists(folder / marker) for marker in _ROOT_MARKERS)


def is_package(folder: Path) -> bool:
    return os.path.exists(folder / "__init__.py")


def is_foreign(folder: Path) -> bool:
    """Whether the folder is an environment or a cache, and so holds none of the project's tests."""
    return folder.name in ("__pycache__", "site-packages") or any(
        os.path.exists(folder / marker) for marker in ("pyvenv.cfg", "conda-meta")
    )


def may_hold_properties(text: str) -> bool:
    """A cheap test that spares most files the parser."""
    return bool(_CLUE.search(text))


def looks_like_properties(text: str) -> bool:
    return "@given" in text


def parse(path: Path, text: str) -> ast.Module:
    with _as_syntax_error(), warnings.catch_warnings(action="ignore"):
        return ast.parse(text, str(path))


@contextmanager
def _as_syntax_error() -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "the source is nested too deeply") from error


def find_properties(path: Path, text: str) -> list[FoundProperty]:
    text = normalised(text)
    tree = parse(path, text)
    with _as_syntax_error():
        members = _Finder(path, text, tree).members(tree.body)
    return sorted(_flatten(members), key=lambda found: found.span.line)


class _Finder:
    def __init__(self, path: Path, text: str, tree: ast.Module) -> None:
        self._path = path.as_posix()
        self._lines = text.split("\n")
        self._names = Names(_statements(tree.body, into_definitions=True))
        self._classes: dict[str, tuple[ast.ClassDef, Members]] = {}

    def members(self, body: list[ast.stmt]) -> Members:
        """A later definition replaces an earlier one, as it does when the body runs."""
        members: Members = {}
        for node in _statements(body):
            match node:
                case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                    kind = self._function_kind(node)
                    members[name] = [self._found(name, node, kind)] if kind else []
                case ast.ClassDef(name, bases):
                    members[name] = self._class_properties(node)
                    for base in map(self._names.resolve, bases):
                        if self._is_mixin(base):
                            members[base] = []
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                    if value and self._is_machine_case(value):
                        members[name] = [self._machine(name, node, value, members)]
                    elif isinstance(value, ast.Call) and self._is_given(value.func, name):
                        members[name] = [self._found(name, node, "given")]
        return members

    def _function_kind(self, node: Function) -> Kind | None:
        if any(self._is_given(decorator, node.name) for decorator in node.decorator_list):
            return "given"
        if node.name.startswith("test"):
            for call in ast.walk(node):
                if not isinstance(call, ast.Call):
                    continue
                if self._names.resolve(call.func).endswith("run_state_machine_as_test"):
                    return "state-machine"
                if self._names.resolve(call) == "hypothesis.given()":
                    return "inner"
        return None

    def _class_properties(self, node: ast.ClassDef) -> list[FoundProperty]:
        members: Members = {}
        for base in reversed(node.bases):
            if self._is_machine_case(base):
                members["runTest"] = [self._found("runTest", node, "state-machine")]
            elif known := self._classes.get(self._names.resolve(base)):
                members |= known[1]
        members |= self.members(node.body)
        self._classes[node.name] = node, members
        return [_inside(node.name, found) for found in _flatten(members)]

    def _machine(self, name: str, node: ast.stmt, case: ast.expr, seen: Members) -> FoundProperty:
        found = _inside(name, self._found("runTest", node, "state-machine"))
        machine = self._classes.get(self._names.resolve(case).removesuffix(".TestCase"))
        # The rules are the property, so a cursor in them counts, unless another test lies between.
        if machine and all(other.last_line < machine[0].lineno for other in _flatten(seen)):
            return replace(found, first_line=first_line(machine[0]))
        return found

    def _is_given(self, decorator: ast.expr, name: str) -> bool:
        """Projects re-export `given`, but BDD libraries have one too, for steps and not tests."""
        meaning = self._names.resolve(decorator)
        if meaning.rpartition(".")[2] != "given()":
            return False
        return meaning.startswith("hypothesis.") or name.startswith("test")

    def _is_machine_case(self, node: ast.expr) -> bool:
        """Whether it is `Machine.TestCase`. A capital tells a class from a module like unittest."""
        *owner, attribute = self._names.resolve(node).split(".")
        return (
            attribute == "TestCase"
            and bool(owner)
            and (owner[-1] in self._classes or owner[-1].lstrip("_")[:1].isupper())
        )

    def _is_mixin(self, name: str) -> bool:
        """Whether a base class in this file runs its tests only through its subclasses."""
        return name in self._classes and not name.startswith("Test") and not self._is_case(name)

    def _is_case(self, name: str, seen: tuple[str, ...] = ()) -> bool:
        if name not in self._classes or name in seen:
            return name.endswith("TestCase")
        bases = map(self._names.resolve, self._classes[name][0].bases)
        return any(self._is_case(base, (*seen, name)) for base in bases)

    def _found(self, name: str, node: ast.stmt, kind: Kind) -> FoundProperty:
        line = self._lines[node.lineno - 1]
        start = len(line.encode()[: node.col_offset].decode())
        written = _DEFINED_NAME.match(line, start)
        assert written, "the pattern matches the empty string"
        span = Span(
            path=self._path,
            line=node.lineno,
            column=written.start(1) + 1,
            end_line=node.lineno,
            end_column=written.end(1) + 1,
        )
        last_line = node.end_lineno or node.lineno
        return FoundProperty(name, name, span, first_line(node), last_line, kind)


def _inside(owner: str, found: FoundProperty) -> FoundProperty:
    is_machine_case = found.kind == "state-machine" and found.name == "runTest"
    name = owner if is_machine_case else f"{owner}::{found.name}"
    return replace(found, name=name, selector_name=f"{owner}::{found.selector_name}")


def _flatten(members: Members) -> list[FoundProperty]:
    return [found for group in members.values() for found in group]


def _statements(nodes: Iterable[ast.AST], into_definitions: bool = False) -> Iterator[ast.stmt]:
    """In source order, including those under `if`, `try` and the like."""
    for node in nodes:
        if isinstance(node, ast.stmt):
            yield node
        if into_definitions or not isinstance(node, Definition):
            for field in _blocks_of(node._fields):
                yield from _statements(getattr(node, field), into_definitions)


@cache
def _blocks_of(fields: tuple[str, ...]) -> list[str]:
    return [field for field in _BLOCKS if field in fields]
