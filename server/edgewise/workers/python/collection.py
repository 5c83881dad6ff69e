"""Which of pytest's items are properties, what they are called and where they stand."""

from __future__ import annotations

import ast
import inspect
import os
import re
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import TYPE_CHECKING, Any

import pytest

from edgewise.workers.python.channel import Message

if TYPE_CHECKING:
    from edgewise.workers.python.loader import Loader

_STARTERS = {"given", "run_state_machine_as_test"}


def is_property(item: pytest.Item) -> bool:
    """Also a plain test that defines a `@given` function, or runs a state machine, and calls it."""
    function = getattr(item, "obj", None)
    if getattr(function, "is_hypothesis_test", False):
        return True
    function = inspect.unwrap(function) if callable(function) else None
    names = set(_names_in(getattr(function, "__code__", None)))
    namespace = getattr(function, "__globals__", {})
    found = {name: namespace.get(name) for name in names}
    if any(
        inspect.isfunction(each) and getattr(each, "is_hypothesis_test", 0)
        for each in found.values()
    ):
        return True
    origins = {getattr(each, "__name__", "") for each in found.values() if inspect.isfunction(each)}
    return bool(_STARTERS & (origins | {name for name in names if name not in namespace}))


def _names_in(code: object) -> Iterator[str]:
    if isinstance(code, CodeType):
        yield from code.co_names
        for constant in code.co_consts:
            yield from _names_in(constant)


def inner_properties(item: pytest.Item, loader: Loader) -> int:
    """How many `@given` functions and state machines the test's own body sets up."""
    *_, node = _definitions(item, ast.parse(loader.source(str(item.path))))
    if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return 0
    calls = (each for part in node.body for each in ast.walk(part) if isinstance(each, ast.Call))
    return sum(ast.unparse(call.func).rpartition(".")[2] in _STARTERS for call in calls)


def relative(path: Path, root: str) -> str:
    return os.path.relpath(path, root).replace(os.sep, "/")


def property_id(item: pytest.Item, root: str) -> str:
    return f"{relative(item.path, root)}::{item.nodeid.partition('::')[2]}"


def files_of(selectors: list[str]) -> list[str]:
    return list(dict.fromkeys(each.partition("::")[0] for each in selectors))


def is_selected(identity: str, selectors: list[str]) -> bool:
    return any(
        identity == selector
        or identity.startswith((f"{selector}::", f"{selector}[", f"{selector}/"))
        for selector in selectors
    )


def is_ignored(session: pytest.Session, file: Path) -> bool:
    """Whether pytest would pass the file by, as for `--ignore` or `collect_ignore`."""
    config = session.config
    return any(
        session.gethookproxy(path.parent).pytest_ignore_collect(collection_path=path, config=config)
        for path in (file, *file.parents)
        if config.rootpath in path.parents
    )


def renamed(selectors: list[str], identities: list[str]) -> list[str]:
    """The selectors whose test is there, but not with those parameters."""
    tests = {identity.partition("[")[0] for identity in identities}
    return [
        selector
        for selector in selectors
        if "[" in selector and selector not in identities and selector.partition("[")[0] in tests
    ]


def locate(item: pytest.Item, loader: Loader) -> Message:
    """The span of the property's name in the collected file, or else of its class's."""
    path = str(item.path)
    text = loader.source(path)
    _, *nodes = _definitions(item, ast.parse(text))
    line, name = (nodes[-1].lineno, _path_in_file(item)[len(nodes) - 1]) if nodes else (1, "")
    found = re.search(rf"\b{re.escape(name)}\b", text.split("\n")[line - 1])
    start, end = found.span() if found else (0, 0)
    span = {"line": line, "column": start + 1, "end_line": line, "end_column": end + 1}
    return {"path": loader.relative(path), **span}


def _path_in_file(item: pytest.Item) -> list[str]:
    return item.nodeid.partition("::")[2].partition("[")[0].split("::")


def _definitions(item: pytest.Item, node: Any) -> Iterator[Any]:
    """The module, and then each definition on the way to the item, as far as the file has them."""
    yield node
    for wanted in _path_in_file(item):
        node = _definition(getattr(node, "body", []), wanted)
        if node is None:
            return
        yield node


def _definition(body: list[ast.stmt], name: str) -> Any:
    for node in reversed(body):
        targets = getattr(node, "targets", ())
        if getattr(node, "name", None) == name or any(
            getattr(each, "id", 0) == name for each in targets
        ):
            return node
        if isinstance(node, (ast.If, ast.Try, ast.With)):
            found = _definition([*node.body, *getattr(node, "orelse", ())], name)
            if found:
                return found
    return None
