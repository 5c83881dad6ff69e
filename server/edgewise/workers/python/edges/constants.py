"""The literals in a piece of code: likely inputs for the search to try."""

from __future__ import annotations

import ast
import operator
from collections import deque
from collections.abc import Callable
from typing import Any

from edgewise.workers.python.edges.nodes import evaluated_children
from edgewise.workers.python.edges.sites import Scalar

_MOST_IN_FUNCTION = 200
_MOST_IN_MODULE = 1000
_LONGEST_TEXT = 200
_WIDEST_INTEGER = 512
_DEEPEST_FOLD = 6

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.BitXor: operator.xor,
}


def function_constants(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> list[Scalar]:
    body = node.body if isinstance(node.body, list) else [node.body]
    return _collect([*body, node.args], _MOST_IN_FUNCTION)


def module_constants(tree: ast.Module) -> list[Scalar]:
    return _collect([tree], _MOST_IN_MODULE)


def _collect(roots: list[ast.AST], most: int) -> list[Scalar]:
    """Breadth first, so that a table of data does not crowd out the named constants after it."""
    found: dict[tuple[type, Scalar], Scalar] = {}
    pending = deque(roots)
    while pending and len(found) < most:
        node = pending.popleft()
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue  # A docstring, or a string used as a comment.
        value = _fold(node, _DEEPEST_FOLD)
        if value is None:
            pending.extend(evaluated_children(node))
        elif not isinstance(value, str | bytes) or len(value) <= _LONGEST_TEXT:
            found[type(value), value] = value
    return list(found.values())


def _fold(node: ast.AST, depth: int) -> Scalar | None:
    value: object = None
    if isinstance(node, ast.Constant):
        value = node.value
    elif isinstance(node, ast.UnaryOp) and depth:
        value = _apply(node.op, _fold(node.operand, depth - 1))
    elif isinstance(node, ast.BinOp) and depth:
        value = _apply(node.op, _fold(node.left, depth - 1), _fold(node.right, depth - 1))
    if isinstance(value, int):
        return None if isinstance(value, bool) or value.bit_length() > _WIDEST_INTEGER else value
    return value if isinstance(value, float | str | bytes) else None


def _apply(op: ast.AST, *operands: Any) -> object:
    if type(op) not in _OPERATORS or not all(isinstance(each, int | float) for each in operands):
        return None
    if isinstance(op, ast.Pow | ast.LShift) and operands[1] > _WIDEST_INTEGER:
        return None
    try:
        return _OPERATORS[type(op)](*operands)
    except (ArithmeticError, TypeError, ValueError):
        return None
