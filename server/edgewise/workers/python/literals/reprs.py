"""Turns an object's `repr` into source for the test's module."""

import ast
import builtins
import enum
import gc
import math
import sys
from typing import Any

from edgewise.workers.python.literals.names import NoSource
from edgewise.workers.python.literals.values import Writer

_DATA = (
    *(ast.Call, ast.keyword, ast.Constant, ast.List, ast.Tuple, ast.Set, ast.Dict),
    *(ast.Load, ast.UnaryOp, ast.USub),
)
_SPECIAL_FLOATS = {"nan": math.nan, "inf": math.inf}
_PARTS_SEARCHED = 1000


def from_repr(value: object, writer: Writer) -> str:
    refusal = NoSource(f"The repr of `{type(value).__name__}` is not source that rebuilds it.")
    module = sys.modules.get(type(value).__module__, builtins)
    package = type(value).__module__.partition(".")[0]
    scope = {**vars(builtins), **_SPECIAL_FLOATS, **sys.modules, **vars(module)}
    scope = {**vars(sys.modules.get(package, builtins)), **scope, **_classes_within(value)}
    try:
        tree = ast.parse(repr(value), mode="eval").body
        return ast.unparse(_Respelling(scope, writer).visit(tree))
    except Exception as error:
        raise refusal from error


class _Respelling(ast.NodeTransformer):
    """A repr may quote generated text carelessly, so only data and constructors are let through."""

    def __init__(self, scope: dict[str, Any], writer: Writer) -> None:
        self._scope = scope
        self._writer = writer

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Name | ast.Attribute):
            return ast.parse(self._source(self._resolve(node)), mode="eval").body
        if not isinstance(node, _DATA):
            raise ValueError(node)
        return super().generic_visit(node)

    def _resolve(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            return getattr(self._resolve(node.value), node.attr)
        if isinstance(node, ast.Name):
            return self._scope[node.id]
        raise ValueError(node)

    def _source(self, value: Any) -> str:
        if isinstance(value, type) or isinstance(getattr(value, "__self__", None), type):
            return self._writer.spell(value)
        if callable(value) and not isinstance(value, enum.Enum):
            raise ValueError(value)
        return self._writer.write(value)


def _classes_within(value: object) -> dict[str, type]:
    """The classes of an object's parts, which its repr names without saying where they live."""
    parts = [value]
    classes: dict[str, type] = {}
    for part in parts:
        classes.setdefault(type(part).__name__, type(part))
        if len(parts) < _PARTS_SEARCHED and not callable(part):
            parts.extend(gc.get_referents(part))
    return classes
