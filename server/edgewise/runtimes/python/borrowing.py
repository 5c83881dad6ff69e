"""Finds test files whose properties come from a decorator or a base class in another file."""

import ast
import re
from collections.abc import Iterable, Set
from pathlib import Path

from edgewise.runtimes.found import LARGEST_SOURCE
from edgewise.runtimes.python.discovery import parse, read_source
from edgewise.runtimes.python.scopes import Definition

_GIVEN_CALL = re.compile(r"\bgiven\(")
_TEST_FILE = re.compile(r"test_.*\.py|.*_test\.py")


def lent_names(paths: Iterable[Path]) -> set[str]:
    """The top-level classes and functions that apply `given` to something inside them."""
    return {
        node.name
        for path in paths
        for node in _statements(path, _GIVEN_CALL)
        if isinstance(node, Definition)
        and not node.name.startswith("test")
        and any(map(_applies_given, node.body))
    }


def borrows(path: Path, names: Set[str]) -> bool:
    if not names or not _TEST_FILE.fullmatch(path.name):
        return False
    clue = re.compile("|".join(map(re.escape, names)))
    return any(
        _last_name(used) in names
        for statement in _statements(path, clue)
        for node in ast.walk(statement)
        if isinstance(node, Definition)
        for used in (*node.decorator_list, *getattr(node, "bases", ()))
    )


def _statements(path: Path, clue: re.Pattern[str]) -> list[ast.stmt]:
    try:
        text = read_source(path)
        return parse(path, text).body if len(text) <= LARGEST_SOURCE and clue.search(text) else []
    except (OSError, SyntaxError):
        return []


def _applies_given(node: ast.AST) -> bool:
    calls = (each for each in ast.walk(node) if isinstance(each, ast.Call))
    return any(_last_name(call) == "given" for call in calls)


def _last_name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Call(inner) | ast.Subscript(inner):
            return _last_name(inner)
    return ""
