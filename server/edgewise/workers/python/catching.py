"""Whether the code that calls a `@given` test is waiting for it to fail."""

from __future__ import annotations

import ast
import inspect
import re
from typing import TYPE_CHECKING

from edgewise.workers.python.adapter.given_test import is_wrapper

if TYPE_CHECKING:
    from edgewise.workers.python.loader import Loader

_CATCHER = re.compile(r"raises|suppress", re.IGNORECASE)
_CALLING_FORMS = {("_pytest", "raises"), ("unittest", "handle")}
"""Where `pytest.raises` and `assertRaises` call a function that they were given."""


def failure_would_be_caught(loader: Loader) -> bool:
    """Whether a frame of the project's would stop an exception raised here from reaching pytest."""
    frame = inspect.currentframe()
    while frame is not None:
        path, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "")
        if loader.under_test(path) and not is_wrapper(frame):
            first, line = frame.f_code.co_firstlineno, frame.f_lineno
            nodes = ast.walk(ast.parse(loader.source(path)))
            if any(_catches(node, first, line) for node in nodes):
                return True
        if (module.partition(".")[0], frame.f_code.co_name) in _CALLING_FORMS:
            return True
        frame = frame.f_back
    return False


def _catches(node: ast.AST, function_line: int, line: int) -> bool:
    if not isinstance(node, (ast.With, ast.Try)) or node.lineno < function_line:
        return False
    if not node.body[0].lineno <= line <= (node.body[-1].end_lineno or 0):
        return False
    if isinstance(node, ast.Try):
        return any(not isinstance(handler.body[-1], ast.Raise) for handler in node.handlers)
    managers = (getattr(item.context_expr, "func", item.context_expr) for item in node.items)
    return any(_CATCHER.search(ast.unparse(each)) for each in managers)
