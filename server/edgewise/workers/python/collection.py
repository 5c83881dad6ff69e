"""Which of pytest's items are properties, what they are called and where they stand."""

from __future__ import annotations

import ast
import inspect
import os
import re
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
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    namespace = getattr(function, "__globals__", {})
    found = {name: namespace.get(name) for name in names}
    if any(
        inspect.isfunction(each) and getattr(each, "is_hypothesis_test", 0)
        for each in found.values()
    ):
        return True
    origins = {getattr(each, "__name__", "") for each in found.values() if inspect.isfunction(each)}
    return bool(_STARTERS & (origins | {name for name in names if name not in namespace}))


def property_id(item: pytest.Item, root: str) -> str:
    return f"{os.path.relpath(item.path, root)}::{item.nodeid.partition('::')[2]}"


def is_selected(identity: str, selectors: list[str]) -> bool:
    return any(
        identity == selector
        or identity.startswith((f"{selector}::", f"{selector}[", f"{selector}/"))
        for selector in selectors
    )


def locate(item: pytest.Item, loader: Loader) -> Message:
    """The span of the property's name in the collected file, or else of its class's."""
    path = str(item.path)
    text = loader.source(path)
    body: list[ast.stmt] = ast.parse(text).body
    line, name = 1, ""
    for wanted in item.nodeid.partition("[")[0].split("::")[1:]:
        node = _definition(body, wanted)
        if node is None:
            break
        line, name, body = node.lineno, wanted, getattr(node, "body", [])
    found = re.search(rf"\b{re.escape(name)}\b", text.split("\n")[line - 1])
    start, end = found.span() if found else (0, 0)
    span = {"line": line, "column": start + 1, "end_line": line, "end_column": end + 1}
    return {"path": loader.relative(path), **span}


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
